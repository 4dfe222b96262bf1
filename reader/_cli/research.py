"""`reader research`."""

from typing import Any

import click

from reader._cli.answering import answer
from reader._cli.common import flags, settings_flags
from reader._declared import describe
from reader._search.options import ResearchOptions
from reader._search.researcher import research


@click.command("research")
@click.argument("words", nargs=-1, required=True, metavar="QUESTION")
@flags(describe(ResearchOptions).values())
@settings_flags
def command(words: tuple[str, ...], **arguments: Any) -> None:
    """Quote the passages that answer a question, with sources."""
    answer(research, " ".join(words), ResearchOptions, arguments)
