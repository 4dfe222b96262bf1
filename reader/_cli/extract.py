"""`reader extract`."""

import sys
import time
from dataclasses import asdict
from typing import Any, BinaryIO

import click

import extractors
from extractors import sniff, type_of_name
from reader._cli.common import emit, flags, note, report, stop_on_interrupt, warn, written
from reader._codec import digest_of
from reader._declared import describe
from reader._errors import ReaderError, TooLarge, translating
from reader._options import ReadOptions
from reader._page import Page
from reader._result import Result, printable
from reader._settings import Settings, load_settings
from reader._urls import parse_url, without_credentials
from reader._views import Viewer

_PDF_SECONDS_PER_MEGABYTE = 20


@click.command("extract")
@click.argument("file", type=click.File("rb"))
@click.option("--url", help="The page's address, against which links are made absolute.")
@click.option("--content-type", help="Its media type and charset, if the bytes do not tell.")
@click.option("--explain", is_flag=True, help="Write an HTML page that shows the kept and dropped blocks.")
@flags(field for field in describe(ReadOptions).values() if field.marks.get("view"))
def command(file: BinaryIO, url: str | None, content_type: str | None, explain: bool, **arguments: Any) -> None:
    """Read a saved file, or standard input (-), with no network."""
    stop_on_interrupt()
    settings = load_settings()
    warn(settings)
    options = settings.options(arguments | {"max_chars": arguments["max_chars"] or 0}, ReadOptions)
    name = str(getattr(file, "name", "-"))
    try:
        with translating(without_credentials(url) if url else name):
            address = parse_url(url) if url else None
            href = address.href if address else ""
            body, content_type = _body(file, settings), content_type or type_of_name(name)
            if explain:
                emit(printable(extractors.explain(body, href, content_type, options.extraction())))
                return
            document = _extract(body, href, content_type, options)
            page = Page(
                url=url or name,
                final_url=href or name,
                status=200,
                document=document,
                digest=digest_of(document.markdown),
                fetched_at=time.time(),
                fragment=address.fragment if address else "",
            )
            result = _viewer(settings, options).show(page, options)
    except ReaderError as error:
        report(error, as_json=options.format == "json")
        sys.exit(1)
    _write(result, options.format)


def _body(file: BinaryIO, settings: Settings) -> bytes:
    body = file.read(settings.max_bytes + 1)
    if len(body) > settings.max_bytes:
        raise TooLarge(f"The file is larger than {settings.max_bytes:,} bytes. Raise max_bytes to read it.")
    return body


def _extract(body: bytes, href: str, content_type: str, options: ReadOptions) -> extractors.Document:
    if sniff(body, content_type, href) != "pdf":
        return extractors.extract(body, url=href, content_type=content_type, **asdict(options.extraction()))
    # One page of a small PDF can take gigabytes or hours, and only a process can be stopped in the middle of it.
    import asyncio
    from contextlib import aclosing

    from reader._deadline import Deadline
    from reader._net.messages import Response
    from reader._workers.pool import Workers

    async def in_worker() -> extractors.Document:
        deadline = Deadline(options.timeout + _PDF_SECONDS_PER_MEGABYTE * len(body) // 1_000_000)
        async with aclosing(Workers(isolated=True)) as workers, deadline.enforce("the PDF"):
            response = Response(href, 200, {"content-type": content_type}, body)
            return await workers.extract(response, options.extraction(), deadline)

    return asyncio.run(in_worker())


def _viewer(settings: Settings, options: ReadOptions) -> Viewer:
    if not (settings.semantic and options.query):
        return Viewer()
    from reader._pipeline.stores import open_store
    from reader._ranking.semantic import Embedder

    return Viewer(Embedder(settings.semantic_model, open_store(settings)))


def _write(result: Result, format: str) -> None:
    """A whole document comes alone, ready to be saved; a part of one comes with the lines that place it."""
    if format == "json" or result.view != "slice" or (result.offset, result.end) != (0, result.total_chars):
        emit(written(result, format))
        return
    for sentence in result.notes:
        note(f"Note: {sentence}")
    emit(printable(result.content))
