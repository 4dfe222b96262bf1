"""Chooses a page's title, author, date, site and language from what it declares and what it shows."""

import html
import re
from collections.abc import Callable, Iterator
from operator import itemgetter
from typing import Any, NamedTuple

from selectolax.lexbor import LexborNode

from extractors._html.metadata.dates import find_published, text_after
from extractors._html.metadata.declared import Declarations, is_a, text_of
from extractors._html.parsing.tree import ElementIndex, ancestors, attribute
from extractors._urls import resolve_page
from extractors.text import one_line

MAX_FIELD = 300
MAX_LINKS = 100_000

_SEPARATOR = re.compile(r" (?:[-|–—·•»«›/~]|::?|--|>) | ?[|｜] ?")
_NOT_WORD = re.compile(r"\W+")
_AUTHOR_NAMES = (
    "citation_author",
    "author",
    "article:author",
    "parsely-author",
    "sailthru.author",
    "dc.creator",
    "byl",
)
_AUTHOR_CLASSES = ("uthor", "autor", "yline", "username", "user-details", "creator")
_NOT_AUTHOR_CLASS = re.compile(
    r"comment|review|testimonial|quote|bio|avatar|image|img|photo|desc|title|date|role|label"
)
_BY = r"""
    (?: (?: written | posted | words | story | published | reviewed | authored | started ) [ ] )?
    (?: by | von | par | por | door ) \b
    | aut (?: h?or | eur ) (?: in | s )? \b
    | 作者
"""
_BYLINE = re.compile(rf"^ (?i:{_BY}) :? \s+ (?P<name> [A-ZÀ-Þ] [^\n]{{2,60}} )", re.MULTILINE | re.VERBOSE)
_BEFORE_NAME = re.compile(rf"^ \W* (?: (?: about[ ]the[ ] )? (?:{_BY}) [:：]? \s* )?", re.IGNORECASE | re.VERBOSE)
_AFTER_NAME = re.compile(
    r"""
    \s*
    (?: [|·•»(/] | [ ][-–—][ ]                                             # a separator
      | \b (?: on | am | in | updated | published | posted | last | is ) \b [ ]  # the rest of a sentence
      | (?<=[ ]) \d                                                        # a date
      | \b (?: jan | feb | mar | apr | may | jun | jul | aug | sep | oct | nov | dec ) [a-z]* \.? [ ] \d
    )
    .*
    """,
    re.IGNORECASE | re.VERBOSE,
)


class Metadata(NamedTuple):
    title: str | None
    author: str | None
    published: str | None
    site: str | None
    language: str | None


def read_metadata(declared: Declarations, body: LexborNode, index: ElementIndex, url: str, text: str) -> Metadata:
    """`body` must be clean already, so that hidden text reaches no field."""
    site = _field(declared.first("og:site_name", "application-name") or _declared_site(declared))
    title, headline, suffix = _title(declared, site, url)
    language = declared.language or declared.first("content-language", "og:locale", "dc.language")
    tag = re.match(r"[a-zA-Z]{2,3}(?:[-_][a-zA-Z0-9]{2,8}){0,2}\b", language.strip())
    return Metadata(
        title=title or None,
        author=next(filter(None, map(_name, _authors(declared, body, index, headline))), None),
        published=find_published(declared, index, headline, url, text),
        site=site or suffix or None,
        language=tag[0].replace("_", "-") if tag else None,
    )


def list_links(body: LexborNode, base_url: str) -> dict[str, str]:
    links: dict[str, str] = {}
    for node in body.css("a[href]")[:MAX_LINKS]:
        reference = attribute(node, "href").strip()
        if reference[:1] not in ("", "#") and (target := resolve_page(base_url, reference)) and not links.get(target):
            image = node.css_first("img[alt]")
            links[target] = _shown(node.text()) or _shown(attribute(image, "alt") if image else "")
    return links


def _shown(text: str) -> str:
    return one_line(text.strip()[: 8 * MAX_FIELD])[:MAX_FIELD]


def _field(text: str) -> str:
    """Generators often escape a declared value twice, and the parser never unescapes JSON-LD."""
    return _shown(html.unescape(text.strip()[: 8 * MAX_FIELD]))


def _key(text: str) -> str:
    return _NOT_WORD.sub("", text).lower()


def _declared_site(declared: Declarations) -> str:
    return next((text_of(item, "name") for item in declared.items if is_a(item, "WebSite")), "")


def _title(declared: Declarations, site: str, url: str) -> tuple[str, LexborNode | None, str]:
    """The title, the heading that shows it, and the site's name if the declared title ends in it."""
    stated = [declared.first("og:title", "twitter:title"), declared.title]
    stated += [text_of(item, "headline") for item in declared.items if "headline" in item][:1]
    titles = [title for title in map(_field, dict.fromkeys(stated)) if title]
    parts = _SEPARATOR.split(_field(declared.title))
    host = _key(url.partition("//")[2].partition("/")[0])

    def is_site(text: str) -> bool:
        key = _key(text)
        return key == _key(site) or (len(key) > 2 and key in host)

    suffix = parts[-1] if len(parts) > 1 and len(parts[-1]) < 50 else ""
    headings = [(node, text) for node in declared.headlines[:12] if (text := _heading_text(node))]
    headings = [(node, text) for node, text in headings if not is_site(text) and text != suffix]
    words = set(_NOT_WORD.split(" ".join(titles).lower()))
    title_keys = {_key(part) for title in titles for part in (title, *_SEPARATOR.split(title))}

    def agreement(heading: tuple[LexborNode, str]) -> float:
        # A component names its own title, where the page's may be only the site's slogan.
        if attribute(heading[0], "slot") == "title":
            return 1
        own = set(_NOT_WORD.split(heading[1].lower())) - {""}
        if len(headings) > 1 and _key(heading[1]) in title_keys:
            return 2 + len(own) / 100
        return len(own & words) / (len(own) + 1)

    score, best = max(((agreement(each), each) for each in headings), key=itemgetter(0), default=(0, None))
    if best and (score > 0.2 or not titles):
        return best[1], best[0], suffix
    if not titles:
        return "", None, suffix
    return _without_site(titles[0], is_site, whole=titles[0] == _field(declared.title)), best and best[0], suffix


def _heading_text(node: LexborNode) -> str:
    text = _shown(node.text(separator=" " if node.css_first("br, div, p") else ""))
    for control in node.css("button, a")[:8]:
        label = _shown(control.text())
        if label != text and (control.tag == "button" or label in ("#", "¶", "§", "🔗")):
            text = text.removesuffix(label).removeprefix(label).strip()
    return text


def _without_site(title: str, is_site: Callable[[str], bool], *, whole: bool) -> str:
    """Cut the site's name from either end. In a `title` element, a short last part is taken for it too."""
    cuts = list(_SEPARATOR.finditer(title))
    if not cuts:
        return title
    head, tail = title[: cuts[-1].start()], title[cuts[-1].end() :]
    if is_site(title[: cuts[0].start()]) and not is_site(tail):
        return title[cuts[0].end() :] or title
    if head and (is_site(tail) or (whole and len(tail) < len(head) and len(tail) < 35)):
        return head.partition(" | ")[0]
    return title


def _authors(
    declared: Declarations, body: LexborNode, index: ElementIndex, headline: LexborNode | None
) -> Iterator[str]:
    """Texts that may name the author, the most trusted first."""
    by_id = {item["@id"]: item for item in declared.items if isinstance(item.get("@id"), str) and "name" in item}
    for item in declared.items:
        if "author" in item and not is_a(item, "Product", "Comment", "Answer", "Book", "Application", "ImageObject"):
            yield _people(item["author"], by_id)
    yield from (declared.meta.get(name, "") for name in _AUTHOR_NAMES)
    if declared.meta.get("twitter:label1") == "Written by":
        yield declared.first("twitter:data1")
    if headline is not None and (found := _BYLINE.search(text_after(headline))):
        yield found["name"]
    marked = body.css("[rel=author], [itemprop=author]")[:4] + index.with_class_like(*_AUTHOR_CLASSES)[:12]
    for node in marked:
        names = " ".join(attribute(up, "class") for up in (node, *ancestors(node, 2)) if up.tag != "body")
        if node.tag in ("body", "html", "article") or _NOT_AUTHOR_CLASS.search(attribute(node, "class").lower()):
            continue
        if not re.search(r"comment|review|testimonial|quote|related", names.lower()):
            for part in node.css(":is([itemprop=name], [class*=name], .fn, a)")[:3]:
                yield attribute(part, "content") or part.text()
            yield node.text(separator=" ")


def _people(value: Any, by_id: dict[str, dict[str, Any]]) -> str:
    names: dict[str, None] = {}
    for person in value[:10] if isinstance(value, list) else [value]:
        if isinstance(person, dict):
            person = text_of(person, "name") or text_of(by_id.get(text_of(person, "@id"), {}), "name")
        if isinstance(person, str) and (name := _name(person)):
            names[name] = None
    return ", ".join(names)


def _name(text: str) -> str | None:
    if not text or len(text.strip()) > MAX_FIELD or re.search(r"://|\w@\w|[{<]", text):
        return None
    name = _AFTER_NAME.sub("", _BEFORE_NAME.sub("", _field(text))).strip(" ,;:-")
    longest = max(len(part.split()) for part in re.split(r"[,;&]| and ", name))
    return name if longest <= 6 and len(name) > 1 and any(map(str.isalpha, name)) else None
