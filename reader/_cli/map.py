"""`reader map`."""

from typing import Any

import click

from reader._cli.answering import answer
from reader._cli.common import flags, settings_flags
from reader._declared import describe
from reader._site.lookup import site_map
from reader._site.options import MapOptions


@click.command("map")
@click.argument("url")
@flags(describe(MapOptions).values())
@settings_flags
def command(url: str, **arguments: Any) -> None:
    """List a site's pages, or find a symbol or topic in it."""
    answer(site_map, url, MapOptions, arguments)
