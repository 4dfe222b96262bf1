"""A Wikipedia article, through MediaWiki's `action=parse`, which gives the article without the skin around it."""

from dataclasses import replace
from html import escape
from urllib.parse import unquote, urlencode

from extractors._document import Document
from extractors._formats import read_as
from extractors._markup import plain
from extractors.sites._registry import SOURCES
from extractors.sites._rule import DocumentSteps, SourceRequest, Target

# Navigation boxes, maintenance banners, edit links and the back links of references.
_CLUTTER = (
    ":is(.navbox, .navbox-styles, .vertical-navbox, .sidebar, .sistersitebox, .portalbox, .ambox, .metadata, .noprint, "
    ".navigation-not-searchable:not(.hatnote), .mw-editsection, .mw-cite-backlink, .shortdescription, .toc)"
)

# The parameters that ask MediaWiki for something other than the article. It ignores those that it does not know.
_OTHER_VIEWS = {"action", "veaction", "diff", "direction", "curid", "redirect", "search", "section", "variant"}


def read(target: Target) -> DocumentSteps | None:
    language = target.host.partition(".")[0]
    if language == "www" or not _OTHER_VIEWS.isdisjoint(target.query):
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


def _read_article(target: Target, language: str, which: dict[str, str]) -> DocumentSteps:
    source = SOURCES["wikipedia"]._replace(base=f"https://{language}.wikipedia.org")
    flags = dict.fromkeys(("redirects", "disableeditsection", "disabletoc", "disablelimitreport"), "1")
    query = urlencode({"action": "parse", "format": "json", "formatversion": "2", "prop": "text", **which, **flags})
    article = (yield SourceRequest(source, f"w/api.php?{query}")).json().get("parse")
    # The members of a category, and a file itself, are not part of the page's text.
    if not article or article["title"].startswith(("Category:", "File:")):
        return None
    # Other languages have their own names for those namespaces. An article's colon has a space after it.
    if language != "en" and article["title"].partition(":")[2][:1].strip():
        return None
    return _article(target, language, plain(article["title"]), article["text"])


def _article(target: Target, language: str, title: str, html: str) -> Document:
    from extractors._html.parsing.tree import detach, parse

    tree = parse(f"<h1>{escape(title)}</h1>{html}")
    for node in tree.css(_CLUTTER):
        detach(node)
    whole = replace(target.options, whole_page=True)
    document = read_as("html", (tree.html or "").encode(), target.url, "text/html; charset=utf-8", whole)
    return replace(document, title=title, site="Wikipedia", language=language, source="wikipedia", author=None)
