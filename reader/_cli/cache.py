"""`reader cache`."""

from typing import Any

import click

from reader._cache import PageCache
from reader._cli.common import emit, flags, take_settings
from reader._declared import describe
from reader._pipeline.stores import open_store
from reader._result import json_line
from reader._settings import Settings, load_settings
from reader._urls import parse_url


@click.command("cache")
@click.argument("action", type=click.Choice(["show", "clear"]), default="show")
@click.argument("urls", nargs=-1, metavar="[URL]...")
@click.option("--format", "-f", type=click.Choice(["text", "json"]), default="text", help="Output format.")
@flags([describe(Settings)["cache_dir"]])
def command(action: str, urls: tuple[str, ...], format: str, **arguments: Any) -> None:
    """Show the cache's size, or clear it: wholly, or for some addresses."""
    if urls and action != "clear":
        raise click.UsageError("Only `reader cache clear` takes addresses.")
    settings = load_settings(take_settings(arguments))
    cache = PageCache(open_store(settings), settings.cache_ttl)
    if action == "clear":
        removed = sum(cache.clear(parse_url(url).href) for url in urls) if urls else cache.clear()
        emit(json_line({"removed": removed}) if format == "json" else f"Removed {_pages(removed)}.")
        return
    place, pages, size = cache.store.location, cache.count(), cache.store.size()
    summary = f"{_pages(pages)}, {size / 1e6:.1f} MB of {settings.cache_size / 1e6:g} MB, in {place}"
    emit(json_line({"location": place, "pages": pages, "bytes": size}) if format == "json" else summary)


def _pages(count: int) -> str:
    return f"{count} page{'' if count == 1 else 's'}"
