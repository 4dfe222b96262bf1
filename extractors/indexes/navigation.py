"""Any site's own links and headings: they show its root and, where it publishes no list, its pages."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain

from selectolax.lexbor import LexborNode

from extractors._errors import NoContent
from extractors._html.parsing.tree import ancestors, attribute, previous_element
from extractors._refresh import raise_for_refresh
from extractors.indexes._files import File, Files
from extractors.indexes._model import VERSION, MapEntry, Site, SiteListing, collected, page_identity, split_anchor
from extractors.indexes._page import HtmlPage, text_of

_PAGES_BY_ROUND = (1, 7, 8, 8)
"""The root comes first, alone, since it names the pages that are best worth reading."""
_USUAL_SHARE = 0.8
_FEWEST_LINKS = 3
_LINKS = "a[href], frame[src], link[rel=contents], link[rel=index], link[rel=home], link[rel=top], link[rel=start]"
_DOCS_FOLDER = re.compile(r"docs?|documentation|manual|handbook", re.IGNORECASE)
_LIST_OF_PAGES = re.compile(
    r"""
    (?:\S+[ ]){0,2}
    (?: (?P<whole_site> index | contents | site[ ]?map ) | reference | commands | api | functions | modules )
    """,
    re.IGNORECASE | re.VERBOSE,
)
_STEP = re.compile(r"\W*(?:prev(?:ious)?|next|up|home|top|back|here|more|\d*)\W*", re.IGNORECASE)
_ONE_PAGE_EDITION = re.compile(r"/(?:all|print|single|singlehtml)\.html$")
_FEWEST_NEW = 0.05
"""The crawl ends when a round adds less than this share of pages to those that are known."""
_LONGEST_TERM = 80


def parse_start(file: File) -> HtmlPage:
    page = HtmlPage(file)
    # Javadoc forwards with a script, and keeps the `meta` element for browsers that run none.
    hidden = [HtmlPage(file._replace(body=node.text().encode())) for node in page.tree.css("head noscript")[:3]]
    for holder in (page, *hidden):
        if refresh := holder.attribute('meta[http-equiv="refresh" i]', "content"):
            words = len(page.tree.body.text().split()) if page.tree.body else 0
            if holder is page or "location.replace" in page.scripts:
                raise_for_refresh(refresh, page.url, words, page.base)
    return page


def find(page: HtmlPage) -> Site:
    """The deepest of: the folder of its version, that of the manual, and the one that most links stay in."""
    path = page.url.partition("?")[0]
    linked = {split_anchor(url)[0] for url, _ in page.links(_LINKS) if url.startswith(page.resolve("/"))}
    # `/docs` is a folder if anything lies under it, and `/docs/intro` is otherwise a page in one.
    if any(url.startswith(f"{path}/") for url in linked):
        path += "/"
    folders = [path[: slash.end()] for slash in re.finditer("/", path)][2:]
    named = named_folder(folders[0], path)
    linked = {url for url in linked if url.startswith(named)} - {page.url}
    if len(linked) < _FEWEST_LINKS:
        around = (folder for folder in reversed(folders) if all(url.startswith(folder) for url in linked))
        return Site(next(around) if linked or named == folders[0] else named, may_hold_versions=True)
    # A folder's own page links mostly to what is in the folder, so one link to a page above it outweighs them.
    homes = [url for url, node in page.links(_LINKS) if url in linked and _leads_home(node)]
    usual = (
        folder
        for folder in reversed(folders)
        if sum(url.startswith(folder) for url in linked) >= _USUAL_SHARE * len(linked)
        and all(url.startswith(folder) for url in homes)
    )
    return Site(max(next(usual), named, key=len), may_hold_versions=True)


def named_folder(base: str, url: str) -> str:
    """The folder of `url`, under `base`, that its name shows to be one version of a manual, or a manual."""
    names = url[len(base) :].split("/")[:-1]
    manuals = [at for at, name in enumerate(names) if _DOCS_FOLDER.fullmatch(name)][:1]
    versions = [
        at for at, name in enumerate(names) if VERSION.fullmatch(name) or (name.isdecimal() and at - 1 in manuals)
    ]
    depth = max(versions[:1] + manuals, default=-1) + 1
    return base + "".join(f"{name}/" for name in names[:depth])


def translations(page: HtmlPage, site: Site) -> tuple[str, ...]:
    folders = set(site.translations)
    for url, node in page.links("link[hreflang], a[hreflang]"):
        name, language = url.removeprefix(site.root).partition("/")[0], attribute(node, "hreflang")
        if url.startswith(site.root) and re.split("[-_]", name.lower())[0] == language.lower().partition("-")[0]:
            folders.add(f"{site.root}{name}/")
    return tuple(sorted(folder for folder in folders if not f"{page.url}/".startswith(folder)))[:200]


def read(site: Site, start: HtmlPage, files: Files, crawl: bool) -> SiteListing:
    pages, unread = _crawl(site, start, files) if crawl else ([start], 0)
    entries = [MapEntry(page.url, page.title) for page in pages]
    for page in pages:
        entries += collected(chain(links_of(page), _headings(page)))
    listing = SiteListing(entries, [f"links on {len(pages)} of its pages" if crawl else "navigation"])
    if unread:
        listing.notes.append(
            f"The site publishes no list of its pages. The links of {len(pages)} were followed, and those of "
            f"{unread:,} more were not, so pages may be missing."
        )
    return listing


def read_details(site: Site, file: File) -> list[MapEntry]:
    page = HtmlPage(file)
    return [MapEntry(page.url, page.title), *collected(_headings(page))]


def links_of(page: HtmlPage, selector: str = _LINKS) -> Iterator[MapEntry]:
    for url, node in page.links(selector):
        title = text_of(node)
        if _STEP.fullmatch(title):
            title = attribute(node, "title")
        if term := _index_term(node):
            yield MapEntry(url, term, "section")
        yield MapEntry(url, title, "section" if split_anchor(url)[1] else "page")


def _crawl(site: Site, start: HtmlPage, files: Files) -> tuple[list[HtmlPage], int]:
    """The pages that were read, lists of pages first and then the nearest, and how many more are known."""
    pages, seen = [start], {page_identity(start.url)}
    waiting = {page_identity(site.root): (-1, site.root)}
    fresh = [start]
    for count in (*_PAGES_BY_ROUND, 0):
        known = len(waiting)
        for page in fresh:
            for url, node in page.links(_LINKS):
                if site.contains(url) and not _ONE_PAGE_EDITION.search(split_anchor(url)[0]):
                    offer = (_rank(url, node), split_anchor(url)[0])
                    waiting[page_identity(url)] = min(offer, waiting.get(page_identity(url), offer))
        unread = sorted((name for name in waiting if name not in seen), key=lambda name: waiting[name][0])
        if len(fresh) > 1 and len(waiting) < known * (1 + _FEWEST_NEW):
            break
        chosen = unread[:count]
        seen.update(chosen)
        fresh = []
        for file in filter(None, files.get(waiting[name][1] for name in chosen)):
            with suppress(NoContent):
                if "html" in file.content_type and site.contains(file.url):
                    fresh.append(HtmlPage(file))
        pages += fresh
    return pages, len(unread)


def _rank(url: str, link: LexborNode) -> int:
    if "?" in url:
        return 3
    listed = _LIST_OF_PAGES.fullmatch(text_of(link) or attribute(link, "rel"))
    return 2 if not listed else 0 if listed["whole_site"] else 1


def _leads_home(link: LexborNode) -> bool:
    is_crumb = any("breadcrumb" in attribute(node, "class").lower() for node in ancestors(link, 4))
    return link.tag == "link" or is_crumb or attribute(link, "accesskey") == "h"


def _index_term(link: LexborNode) -> str:
    """In a book's index, the term stands before links that are named after chapters."""
    holder = link.parent
    if not holder or holder.tag not in ("dt", "li") or not (first := holder.child) or first.tag != "-text":
        return ""
    term = first.text().strip()
    return term.rstrip(",:") if term.endswith((",", ":")) and len(term) < _LONGEST_TERM else ""


def _headings(page: HtmlPage) -> Iterator[MapEntry]:
    for node in page.tree.css("h2, h3, h4, h5, h6, dt"):
        if (anchor := _anchor_of(node)) and (title := text_of(node)):
            yield MapEntry(f"{page.url}#{anchor}", title, "section")


def _anchor_of(heading: LexborNode) -> str:
    inner = heading.css_first("[id], a[name]")
    if inner:
        return attribute(inner, "id") or attribute(inner, "name")
    before = previous_element(heading)
    if before:
        return attribute(before, "id") or attribute(before, "name") if before.tag == "a" else ""
    # A heading that opens a section may stand in a few wrappers of its own.
    for parent in ancestors(heading, 5) if heading.tag != "dt" else ():
        if attribute(parent, "id") or previous_element(parent):
            return attribute(parent, "id")
    return ""
