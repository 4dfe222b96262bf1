"""`reader summarize`."""

from typing import Any

import click

from reader._cli.answering import answer
from reader._cli.common import flags, settings_flags
from reader._declared import describe
from reader._search.options import SummaryOptions
from reader._search.summary import summarize


@click.command("summarize")
@click.argument("url")
@click.argument("words", nargs=-1, metavar="[PROMPT]")
@flags(describe(SummaryOptions).values())
@settings_flags
def command(url: str, words: tuple[str, ...], **arguments: Any) -> None:
    """Have a model summarize a page, or answer a prompt about it."""
    answer(summarize, url, SummaryOptions, {**arguments, "prompt": arguments["prompt"] or " ".join(words) or None})
