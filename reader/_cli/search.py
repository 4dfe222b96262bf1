"""`reader search`, and the shape that it shares with `research` and `summarize`."""

import shutil
import sys
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from typing import Any

import click

from reader._cli.common import emit, flags, report, run, settings_flags, take_settings
from reader._declared import describe
from reader._errors import ReaderError, UsageError
from reader._reader import Reader
from reader._result import json_line, one_line
from reader._search import Research, SearchOptions, SearchResult, Summary, search

Ask = Callable[..., Awaitable[SearchResult | Research | Summary]]


@click.command("search")
@click.argument("words", nargs=-1, required=True, metavar="QUERY")
@flags(describe(SearchOptions).values())
@settings_flags
def command(words: tuple[str, ...], **arguments: Any) -> None:
    """Search the web, with no key needed."""
    answer(search, " ".join(words), SearchOptions, arguments)


def answer(ask: Ask, subject: str, kind: type[Any], arguments: dict[str, Any]) -> None:
    """Write the outcome of `ask`, and exit."""

    async def job(reader: Reader) -> int:
        options = reader.options(arguments, kind)
        try:
            with _status_line() as progress:
                result = await ask(reader.pipeline, subject, options, progress, by_operator=True)
        except UsageError:
            raise
        except ReaderError as error:
            if options.format == "json" and not error.url:
                emit(json_line({"query": subject, **error.to_dict()}))
            else:
                report(error, as_json=options.format == "json")
            return 1
        emit(result.to_json() if options.format == "json" else result.render())
        return 0

    sys.exit(run(take_settings(arguments), job))


@contextmanager
def _status_line() -> Iterator[Callable[[str], None] | None]:
    """On a terminal, one line that shows the latest news, or the end of an answer as it is written."""

    def show(news: str) -> None:
        width = shutil.get_terminal_size().columns - 1
        click.echo(f"\r\x1b[K{one_line(news[-width:], width)}", err=True, nl=False)

    try:
        yield show if sys.stderr.isatty() else None
    finally:
        if sys.stderr.isatty():
            show("")
