"""A Wikipedia article, through MediaWiki's `action=parse`, which gives the article without the skin around it."""

from dataclasses import replace
from html import escape
from urllib.parse import unquote, urlencode

from extractors._formats import read_as
from extractors._formats.writing import plain
from extractors.sites._rule import Reading, Request, Source, Target

# Navigation boxes, maintenance banners, edit links and the back links of references.
_CLUTTER = (
    ":is(.navbox, .navbox-styles, .vertical-navbox, .sidebar, .sistersitebox, .portalbox, .ambox, .metadata, .noprint, "
    ".navigation-not-searchable:not(.hatnote), .mw-editsection, .mw-cite-backlink, .shortdescription, .toc)"
)


def read(target: Target) -> Reading | None:
    language = target.host.partition(".")[0]
    if language == "www" or not target.query.keys() <= {"oldid", "title", "wprov", "useskin"}:
        return None
    if target.parts[:1] == ("wiki",):
        title = unquote("/".join(target.parts[1:]))
    elif target.parts == ("w", "index.php"):
        title = target.query.get("title", "")
    else:
        return None
    if "oldid" in target.query:
        return _read_article(target, language, {"oldid": target.query["oldid"]})
    return _read_article(target, language, {"page": title}) if title and not title.startswith("Special:") else None


def _read_article(target: Target, language: str, which: dict[str, str]) -> Reading:
    from extractors._html.parsing.tree import detach, parse

    source = Source("wikipedia", f"https://{language}.wikipedia.org", "Wikipedia's API")
    flags = dict.fromkeys(("redirects", "disableeditsection", "disabletoc", "disablelimitreport"), "1")
    query = urlencode({"action": "parse", "format": "json", "formatversion": "2", "prop": "text", **which, **flags})
    article = (yield Request(source, f"w/api.php?{query}")).json().get("parse")
    # The members of a category, and a file itself, are not part of the page's text.
    if not article or article["title"].startswith(("Category:", "File:")):
        return None
    # Other languages have their own names for those namespaces. An article's colon has a space after it.
    if language != "en" and article["title"].partition(":")[2][:1].strip():
        return None
    title = plain(article["title"])
    tree = parse(f"<h1>{escape(title)}</h1>{article['text']}")
    for node in tree.css(_CLUTTER):
        detach(node)
    whole = replace(target.options, whole_page=True)
    document = read_as("html", (tree.html or "").encode(), target.url, "text/html; charset=utf-8", whole)
    return replace(document, title=title, site="Wikipedia", language=language, source="wikipedia", author=None)
