"""A kept site's map: what the site published when it was crawled, with the pages that only the crawl found."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from extractors import Document
from extractors.indexes import MapEntry, page_identity
from reader._cache.kept_sites import KeptSite, PageLabel, page_name
from reader._cache.site_indexes import MAP_FILE, SiteIndex, kept_map
from reader._markdown.blocks import Structure
from reader._markdown.titles import anchors_of, callable_name
from reader._pipeline.pipeline import Pipeline
from reader._ranking.name_index import NameIndex, pack
from reader._result import one_line
from reader._site.kept.finding import describe_age, find_kept_site
from reader._urls import URL, parse_url


def keep_map(site: KeptSite, published: SiteIndex, pages: Sequence[PageLabel]) -> None:
    names, listed = published.names, {page_identity(page.url) for page in published.pages()}
    found = {page_identity(page.url): MapEntry(page.url, one_line(page.title, 200)) for page in pages}
    unlisted = [entry for identity, entry in found.items() if identity not in listed]
    # An index that gives its pages' words is the generator's full list, and those words cannot be unpacked again.
    if unlisted and not any(names.text_sizes):
        names = NameIndex(pack([*map(names.entry, range(len(names))), *unlisted]))
    listing = published.listing
    notes = [] if listing.needs_crawl else listing.notes
    listing = replace(listing, sources=[*listing.sources, "kept pages"], notes=notes, needs_crawl=False)
    site.attach(MAP_FILE, replace(published, names=names, listing=listing).to_bytes())


def keep_details(site: KeptSite, url: str, names: NameIndex) -> None:
    site.attach(_details_file(url), names.data)


class KeptMap:
    def __init__(self, pipeline: Pipeline, site: KeptSite, index: SiteIndex) -> None:
        self._pipeline = pipeline
        self._site = site
        self.index = index

    def details(self, url: str) -> NameIndex | None:
        """What one of the site's files or pages holds."""
        if data := self._site.attached(_details_file(url)):
            return NameIndex(data)
        kept = self._pipeline.kept.page(parse_url(url), any_spelling=True)
        if not kept or not self._pipeline.is_open_to_us(kept.snapshot):
            return None
        page = self.index.names.page_at(url) or MapEntry(url, kept.snapshot.document.title or "")
        return NameIndex(pack([page, *_entries_in(kept.snapshot.document, page)]))


def find_kept_map(pipeline: Pipeline, url: URL) -> KeptMap | None:
    """Blocking. Its note says how old it is."""
    if not (found := find_kept_site(pipeline, url)):
        return None
    index = kept_map(found.site)
    if not index or not pipeline.site_indexes.is_open_to_us(index.trail):
        return None
    note = f"From the kept copy of the site, crawled {describe_age(index.fetched_at)}."
    return KeptMap(pipeline, found.site, index.noting(note))


def _entries_in(document: Document, page: MapEntry) -> Iterator[MapEntry]:
    structure = Structure(document.markdown, document.verbatim, document.notation)
    sign = "?id=" if "#/" in page.url else "#"
    joint = "::" if "::" in page.title else "."
    for part, anchor in anchors_of(structure, document.anchors).items():
        url = f"{page.url}{sign}{anchor}"
        # A member's heading is its name or its signature, and its page is named after its type.
        name = callable_name(part) or part.title
        if part.level > 1 and name.isidentifier() and " " not in page.title:
            yield MapEntry(url, f"{page.title}{joint}{name}", "symbol")
        else:
            yield MapEntry(url, part.title, "section")


def _details_file(url: str) -> str:
    return f"{MAP_FILE}-{page_name(url)}"
