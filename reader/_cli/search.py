"""`reader search`."""

from typing import Any

import click

from reader._cli.answering import answer
from reader._cli.common import flags, settings_flags
from reader._declared import describe
from reader._search.options import SearchOptions
from reader._search.web import search


@click.command("search")
@click.argument("words", nargs=-1, required=True, metavar="QUERY")
@flags(describe(SearchOptions).values())
@settings_flags
def command(words: tuple[str, ...], **arguments: Any) -> None:
    """Search the web, with no key needed."""
    answer(search, " ".join(words), SearchOptions, arguments)
