"""`reader cache`."""

from typing import Any

import click

from reader._cache import PageCache
from reader._cli.common import emit, flags, take_settings
from reader._declared import describe
from reader._errors import CacheError
from reader._net.host_headers import HostHeaders
from reader._pipeline.kept import KeptLookup
from reader._pipeline.stores import open_store
from reader._result import json_line, printable
from reader._settings import Settings, load_settings
from reader._site.kept.inventory import ListedSite, list_sites, remove_sites
from reader._urls import parse_url


@click.command("cache")
@click.argument("action", type=click.Choice(["show", "clear"]), default="show")
@click.argument("urls", nargs=-1, metavar="[URL]...")
@click.option("--format", "-f", type=click.Choice(["text", "json"]), default="text", help="Output format.")
@click.option(
    "--sites", "with_sites", is_flag=True, help="With clear: remove the kept sites at these addresses, or all."
)
@flags([describe(Settings)["cache_dir"]])
def command(action: str, urls: tuple[str, ...], format: str, with_sites: bool, **arguments: Any) -> None:
    """Show the cache and the kept sites, or clear the cache. A kept site goes only by its id or --sites."""
    if (urls or with_sites) and action != "clear":
        raise click.UsageError("Only `reader cache clear` takes addresses or --sites.")
    settings = load_settings(take_settings(arguments))
    cache = PageCache(open_store(settings), settings.cache_ttl)
    kept = KeptLookup(settings, HostHeaders(settings.network().host_headers))
    try:
        lines, fields = _clear(cache, kept, urls, with_sites) if action == "clear" else _show(cache, kept, settings)
    except CacheError:
        # On a full disk, these are what the operator can remove.
        if action == "show" and format == "text" and (sites := list_sites(kept)):
            emit(printable("\n".join(_site_lines(kept, sites))))
        raise
    emit(json_line(fields) if format == "json" else printable("\n".join(lines)))


def _site_lines(kept: KeptLookup, sites: list[ListedSite]) -> list[str]:
    return [f"Kept sites, in {kept.sites.folder}:", *(f"  {site.render()}" for site in sites)]


def _show(cache: PageCache, kept: KeptLookup, settings: Settings) -> tuple[list[str], dict[str, object]]:
    place, pages, size = cache.store.location, cache.count(), cache.store.size()
    lines = [f"{_pages(pages)}, {size / 1e6:.1f} MB of {settings.cache_size / 1e6:g} MB, in {place}"]
    fields: dict[str, object] = {"location": place, "pages": pages, "bytes": size}
    if sites := list_sites(kept):
        lines += _site_lines(kept, sites)
        fields["sites"] = [site._asdict() for site in sites]
    return lines, fields


def _clear(
    cache: PageCache, kept: KeptLookup, names: tuple[str, ...], with_sites: bool
) -> tuple[list[str], dict[str, object]]:
    ids = [site.path.name for site in kept.sites.folders()]
    urls = [parse_url(name) for name in names if name not in ids]
    # An address alone names one cached page, even if it is a kept site's root.
    sites = remove_sites(kept, ids if with_sites and not names else names, urls if with_sites else [])
    removed = sum(cache.clear(url.href) for url in urls) if names else cache.clear()
    lines = [f"Removed the kept site {site.site}, with {_pages(site.pages)}." for site in sites]
    lines += [f"Removed {_pages(removed)}."] if removed or not sites else []
    if any(kept.page(url, any_spelling=True) for url in urls) if names else kept.sites.folders():
        lines.append("Kept sites stay. `reader cache` lists them, and `reader cache clear ID` removes one.")
    return lines, {"removed": removed} | ({"sites": [site._asdict() for site in sites]} if sites else {})


def _pages(count: int) -> str:
    return f"{count} page{'' if count == 1 else 's'}"
