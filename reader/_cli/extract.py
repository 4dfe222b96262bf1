"""`reader extract`."""

import asyncio
import sys
from contextlib import aclosing
from dataclasses import replace
from typing import Any, BinaryIO

import click

import extractors
from reader._cli.common import emit, flags, note, report, stop_on_interrupt, warn, written
from reader._declared import describe
from reader._errors import ReaderError, TooLarge, translating
from reader._options import ReadOptions
from reader._pipeline.pipeline import Pipeline
from reader._pipeline.runtime import Runtime
from reader._pipeline.saved_file import SavedFile
from reader._result import Result, list_of_links, printable
from reader._settings import Settings, load_settings


@click.command("extract")
@click.argument("file", type=click.File("rb"))
@click.option("--url", help="The page's address, against which links are made absolute.")
@click.option("--content-type", help="Its media type and charset, if the bytes do not tell.")
@click.option("--explain", is_flag=True, help="Write an HTML page that shows the kept and dropped blocks.")
@flags(field for field in describe(ReadOptions).values() if field.marks.get("view"))
def command(file: BinaryIO, url: str | None, content_type: str | None, explain: bool, **arguments: Any) -> None:
    """Read a saved file, or standard input (-), with no network."""
    stop_on_interrupt()
    # Redis is on the network too.
    settings = replace(load_settings(), redis_url=None)
    warn(settings)
    options = settings.options(arguments | {"max_chars": arguments["max_chars"] or 0}, ReadOptions)
    name = str(getattr(file, "name", "-"))
    try:
        with translating(name):
            saved = SavedFile(name, _body(file, settings), content_type or extractors.type_of_name(name), url)
        asyncio.run(_read(saved, settings, options, explain))
    except ReaderError as error:
        report(error, as_json=options.format == "json")
        sys.exit(1)


async def _read(file: SavedFile, settings: Settings, options: ReadOptions, explain: bool) -> None:
    async with aclosing(Runtime(isolated=False)) as runtime, aclosing(Pipeline(settings, runtime)) as pipeline:
        if explain:
            emit(printable(await pipeline.explain_file(file, options)))
        else:
            page = await pipeline.load_file(file, options)
            _write(await pipeline.view(page, options), options.format)


def _body(file: BinaryIO, settings: Settings) -> bytes:
    body = file.read(settings.max_bytes + 1)
    if len(body) > settings.max_bytes:
        raise TooLarge(f"The file is larger than {settings.max_bytes:,} bytes. Raise max_bytes to read it.")
    return body


def _write(result: Result, format: str) -> None:
    """A whole document comes alone, ready to be saved; a part of one comes with the lines that place it."""
    is_whole = result.view == "slice" and (result.offset, result.end) == (0, result.total_chars) and not result.partial
    if format == "json" or not is_whole:
        emit(written(result, format))
        return
    for sentence in result.notes:
        note(f"Note: {sentence}")
    emit(printable(result.content))
    if result.links:
        (note if format == "html" else emit)(printable(f"\n{list_of_links(result.links)}"))
