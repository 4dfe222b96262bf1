"""Pages a second for a batch over eight loopback hosts with 50 ms of latency, beside two peers.

    python -m tools.benchmark_batch WCXB

Each peer is curl_cffi feeding a process for each core, at the same concurrency. Ours is the `reader fetch`
command, which also guards, caches and prints each page. All times are of the whole process.
"""

import argparse
import asyncio
import os
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from tools.loopback import serving
from tools.processes import measure

PEERS = ("rs-trafilatura", "trafilatura")


def peer_markdown(peer: str, body: bytes, url: str) -> str:
    if peer == "trafilatura":
        import trafilatura

        return trafilatura.extract(body, url=url, output_format="markdown", include_links=True) or ""
    import rs_trafilatura

    return rs_trafilatura.extract_bytes(body, url=url, output_markdown=True, include_links=True).content_markdown or ""


async def peer_batch(peer: str, urls: list[str], concurrency: int) -> None:
    from curl_cffi import AsyncSession

    lanes, loop = asyncio.Semaphore(concurrency), asyncio.get_running_loop()
    with ProcessPoolExecutor() as pool:
        async with AsyncSession(impersonate="chrome", max_clients=concurrency, trust_env=False) as session:

            async def read(url: str) -> None:
                async with lanes:
                    body = (await session.get(url)).content
                    print(await loop.run_in_executor(pool, peer_markdown, peer, body, url))

            await asyncio.gather(*map(read, urls))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--pages", type=int, default=1000)
    parser.add_argument("--concurrency", type=int, default=32)
    parser.add_argument("--peers", nargs="*", choices=PEERS, default=PEERS)
    parser.add_argument("--as-peer", choices=PEERS, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.as_peer:
        asyncio.run(peer_batch(arguments.as_peer, arguments.corpus.read_text().split(), arguments.concurrency))
        return
    with serving(arguments.corpus / "html", hosts=8, latency=0.05) as bases, tempfile.TemporaryDirectory() as folder:
        listing = Path(folder, "urls.txt")
        listing.write_text("\n".join(f"{bases[number % len(bases)]}/{number}" for number in range(arguments.pages)))
        environment = os.environ | {"READER_ALLOW_HOSTS": "127.0.0.1", "READER_CACHE_DIR": folder}
        ours = ["reader", "fetch", "--input", str(listing), "--max-chars=0", "--render=never"]
        commands = {"reader": ours, "reader, cached": ours}
        commands |= {peer: ["tools.benchmark_batch", str(listing), f"--as-peer={peer}"] for peer in arguments.peers}
        for name, command in commands.items():
            run = measure([sys.executable, "-m", *command, f"--concurrency={arguments.concurrency}"], environment)
            rate, cpu = arguments.pages / run.seconds, 1000 * run.cpu_seconds / arguments.pages
            print(f"{name:16} {rate:6.0f} pages/s {cpu:6.1f} ms of CPU each {run.megabytes:6.0f} MB", flush=True)


if __name__ == "__main__":
    main()
