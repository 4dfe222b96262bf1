"""Time each format but HTML at a usual size and at ten times that, or time the files that are named.

    python -m tools.benchmark_formats [FILE...]

A time is that of the processor, from bytes to a document with its sections. A growth near 10 means a linear cost.
For a PDF that is named, the time that PDFium alone takes to give its raw text stands beside ours.
"""

import sys
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

import pypdfium2

import extractors
from extractors._formats import type_of_name
from reader._markdown.blocks import Structure
from tools.sample_files import SAMPLES

USUAL_COUNT = 500


def cpu_time(work: Callable[[], object]) -> float:
    """The best of three runs, or one run if it is slow."""
    times: list[float] = []
    while len(times) < 3 and sum(times) < 2:
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return max(min(times), 1e-6)


def raw_text(body: bytes) -> list[str]:
    with closing(pypdfium2.PdfDocument(body)) as document:
        return [page.get_textpage().get_text_range() for page in document]


def read(name: str, body: bytes) -> Structure:
    document = extractors.extract(body, url=f"https://a.example/{name}", content_type=type_of_name(name))
    return Structure(document.markdown, document.verbatim, document.notation)


def milliseconds(name: str, body: bytes) -> float:
    return 1e3 * cpu_time(lambda: read(name, body))


def report_sample(name: str) -> None:
    files = (SAMPLES[name](count) for count in (USUAL_COUNT, 10 * USUAL_COUNT))
    bodies = [file.encode() if isinstance(file, str) else file for file in files]
    usual, large = (milliseconds(name, body) for body in bodies)
    size = len(bodies[0]) / 1e3
    print(
        f"{name:14} {size:6,.0f} kB {usual:8,.1f} ms; tenfold {large:8,.0f} ms; growth {large / usual:5.1f}", flush=True
    )


def report_file(path: Path) -> None:
    body = path.read_bytes()
    line = f"{path.name:32} {len(body) / 1e3:9,.0f} kB {milliseconds(path.name, body):9,.1f} ms"
    if path.suffix == ".pdf":
        line += f"  {len(raw_text(body))} pages; PDFium alone {cpu_time(lambda: raw_text(body)) * 1e3:,.0f} ms"
    print(line, flush=True)


if __name__ == "__main__":
    if paths := sys.argv[1:]:
        for path in paths:
            report_file(Path(path))
    else:
        for name in SAMPLES:
            report_sample(name)
