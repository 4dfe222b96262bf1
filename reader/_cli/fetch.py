"""`reader fetch`."""

import sys
from collections.abc import Awaitable, Callable
from contextlib import aclosing, nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import click

from reader._cli.common import emit, flags, note, report, run, settings_flags, take_settings, written
from reader._declared import describe
from reader._errors import ReaderError, translating
from reader._options import ReadOptions
from reader._pipeline.batch import in_order
from reader._pipeline.folder import Folder
from reader._reader import Reader
from reader._result import json_line, one_line, printable
from reader._urls import without_credentials
from reader._workers.tuning import schedule_as_batch

_PARTS = ("query", "section", "find", "outline", "offset", "max_chars", "diff", "compare")
_ERASE_LINE = "\r\x1b[K"


@click.command("fetch")
@click.argument("urls", nargs=-1, metavar="URL...")
@click.option("--input", "-i", "listing", type=click.File("rb"), help="A file of addresses; - is standard input.")
@click.option("--output", "-o", type=click.Path(file_okay=False, path_type=Path), help="Save whole pages here.")
@click.option("--explain", is_flag=True, help="Write an HTML page that shows the kept and dropped blocks.")
@flags(describe(ReadOptions).values())
@settings_flags
def command(
    urls: tuple[str, ...], listing: BinaryIO | None, output: Path | None, explain: bool, **arguments: Any
) -> None:
    """Read web pages as Markdown."""
    addresses = [url for url in urls if url != "-"]
    if listing or "-" in urls or not (urls or sys.stdin is None or sys.stdin.isatty()):
        from reader._cli.url_list import read_urls

        addresses += read_urls(listing or sys.stdin.buffer)
    if not addresses:
        raise click.UsageError("Give a URL, or a list with at least one in --input or on standard input.")
    if explain and (len(addresses) > 1 or output):
        raise click.UsageError("--explain takes one URL, and writes to standard output.")
    if output and (parts := [name for name in _PARTS if arguments[name]]):
        raise click.UsageError(f"--output saves whole pages, so leave out --{parts[0].replace('_', '-')}.")
    if len(addresses) > 1:
        schedule_as_batch()

    async def job(reader: Reader) -> int:
        options = reader.options(arguments, ReadOptions)
        if explain:
            emit(printable(await reader.pipeline.explain(addresses[0], options)))
            return 0
        work = _saving(reader, options, Folder(output, options)) if output else _printing(reader, options)
        return await _report_each(reader, addresses, work, as_json=options.format == "json", spaced=not output)

    sys.exit(run(take_settings(arguments), job))


class _Report(NamedTuple):
    text: str
    shortfall: str = ""
    """Why a page that was saved is not complete."""


_Work = Callable[[str], Awaitable[_Report]]


def _printing(reader: Reader, options: ReadOptions) -> _Work:
    async def work(url: str) -> _Report:
        return _Report(written(await reader.pipeline.show(url, options), options.format))

    return work


def _saving(reader: Reader, options: ReadOptions, folder: Folder) -> _Work:
    def naming(url: str, file: Path, *, skipped: bool, partial: bool) -> str:
        if options.format == "json":
            return json_line({"url": url, "file": str(file), "skipped": skipped, "partial": partial})
        return str(file)

    async def work(url: str) -> _Report:
        with translating(without_credentials(url)):
            if not options.refresh and (file := folder.finished_file(url)):
                return _Report(naming(url, file, skipped=True, partial=False))
            page = replace(await reader.pipeline.load(url, options, to_save=True), fragment="", previous=None)
            result = await reader.pipeline.view(page, replace(options, max_chars=0))
            file = folder.save(
                url, written(replace(result, shorten_links=None), options.format), is_partial=result.partial
            )
        shortfall = one_line(f"{file} is not the whole page. {' '.join(result.notes)}", 1000) if result.partial else ""
        return _Report(naming(url, file, skipped=False, partial=result.partial), shortfall)

    return work


async def _report_each(reader: Reader, urls: list[str], work: _Work, *, as_json: bool, spaced: bool) -> int:
    """Write each outcome as it arrives, and return the exit status."""
    failed, partial, batch = 0, 0, len(urls) > 1
    show_bar = batch and sys.stderr.isatty()
    outcomes = in_order(urls, work, reader.settings.concurrency, reader.settings.per_host)
    with click.progressbar(length=len(urls), file=sys.stderr, show_pos=True) if show_bar else nullcontext() as bar:
        async with aclosing(outcomes):
            async for outcome in outcomes:
                if bar:
                    click.echo(_ERASE_LINE, err=True, nl=False)
                if isinstance(outcome, ReaderError):
                    failed += 1
                    report(outcome, as_json=as_json)
                else:
                    emit(outcome.text.rstrip("\n") + "\n\n" if batch and spaced and not as_json else outcome.text)
                    if outcome.shortfall:
                        partial += 1
                        note(f"Partial: {outcome.shortfall}")
                if bar:
                    bar.update(1)
    if batch:
        shortfalls = [f"; {count} {word}" for count, word in ((partial, "partial"), (failed, "failed")) if count]
        note(f"Read {len(urls) - failed - partial} of {len(urls)}{''.join(shortfalls)}.")
    return 1 if failed or partial else 0
