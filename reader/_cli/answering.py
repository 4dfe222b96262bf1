"""The shape that `search`, `research`, `summarize` and `map` share: one subject in, one result out."""

import shutil
import sys
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from typing import Any

import click

from reader._cli.common import emit, report, run, take_settings
from reader._errors import ReaderError, UsageError
from reader._reader import Reader
from reader._result import json_line, one_line

Ask = Callable[..., Awaitable[Any]]
"""Gives a result that has `to_json` and `render`."""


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
