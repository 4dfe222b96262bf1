"""Finds who wrote a page."""

import re
from collections.abc import Iterator
from typing import Any

from selectolax.lexbor import LexborNode

from extractors._html.metadata.dates import text_after
from extractors._html.metadata.declared import Declarations, is_a, text_of
from extractors._html.metadata.values import MAX_FIELD, letters, unescaped
from extractors._html.parsing.index import ElementIndex
from extractors._html.parsing.tree import ancestors, attribute
from extractors._patterns import lazy_pattern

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
_NOT_AUTHOR_CLASS = lazy_pattern(
    r"comment|review|testimonial|quote|bio|avatar|image|img|photo|desc|title|date|role|label|authori[sztf]"
)
_BY = r"""
    (?: (?: written | posted | words | story | published | reviewed | authored | started | article | view[ ]all[ ]posts
          | artikel | erstellt | eingestellt | geschrieben | (?: zeige[ ] )? alle[ ]beiträge
          | écrit | publié | escrito ) [ ] )?
    (?: by | von | par | por | door ) \b
    | aut (?: h?or | eur ) (?: in | s )? \b
    | автор \b | 作者
"""
_BYLINE = lazy_pattern(rf"^ (?i:{_BY}) :? \s+ (?P<name> [A-ZÀ-Þ] [^\n]{{2,60}} )", re.MULTILINE | re.VERBOSE)
_BEFORE_NAME = lazy_pattern(rf"^ \W* (?: (?: about[ ]the[ ] )? (?:{_BY}) [:：]? \s* )?", re.IGNORECASE | re.VERBOSE)
_AFTER_NAME = lazy_pattern(
    r"""
    \s*
    (?: [|·•»(/] | [ ][-–—][ ]                                             # a separator
      | \b (?: on | am | in | updated | published | posted | last | is | under ) (?: [ ] | $ )  # the rest of a sentence
      | (?<=[ ]) \d                                                        # a date
      | \b (?: jan | feb | mar | apr | may | jun | jul | aug | sep | oct | nov | dec ) [a-z]* \.? [ ] \d
    )
    .*
    """,
    re.IGNORECASE | re.VERBOSE,
)
_ELSEWHERE = lazy_pattern(r"comment|review|testimonial|quote|related|log-?in|sign-?in")
_MENU = lazy_pattern(r"(?<![a-z])(?:menu|nav|navbar|navigation|breadcrumbs?|dropdown)(?![a-z])")
_NOT_A_NAME = lazy_pattern(
    r"""
      .* [?$] .*  # a question or a price
    | undefined | unknown | null | none | home | menu | more | .* profil .* | search | login | register | index | page
    | (?: sign | log ) [ ] (?: in | up | out ) | (?: about | contact ) (?: [ ] us )? | (?: my | your ) [ ] account
    | (?: \w+ [ ] ){1,2} (?: authors? | autoren | auteurs | autores ) | .* \b (?: password | username ) \b .*
    | guidelines | resources | services | information | instructions | list | archives?
    """,
    re.IGNORECASE | re.VERBOSE,
)


def find_author(
    declared: Declarations, body: LexborNode, index: ElementIndex, headline: LexborNode | None, site: str
) -> str | None:
    """Many sites declare themselves as the author of every page, so a byline outranks that."""
    publisher = None
    for name in filter(None, map(_name, _declared_authors(declared))):
        if letters(name) != letters(site):
            return name
        publisher = name
    shown = _shown_authors(body, index, headline, bylines_only=publisher is not None)
    return next(filter(None, map(_name, shown)), publisher)


def _declared_authors(declared: Declarations) -> Iterator[str]:
    """Texts that may name the author, the most trusted first."""
    by_id = {item["@id"]: item for item in declared.items if isinstance(item.get("@id"), str) and "name" in item}
    for item in declared.items:
        if "author" in item and not is_a(item, "Product", "Comment", "Answer", "Book", "Application", "ImageObject"):
            yield _people(item["author"], by_id)
    yield from (declared.meta.get(name, "") for name in _AUTHOR_NAMES)
    if declared.meta.get("twitter:label1") == "Written by":
        yield declared.first("twitter:data1")


def _shown_authors(
    body: LexborNode, index: ElementIndex, headline: LexborNode | None, *, bylines_only: bool
) -> Iterator[str]:
    if headline is not None and (found := _BYLINE.search(text_after(headline))):
        yield found["name"]
    if bylines_only:
        return
    for node in filter(_may_name_the_author, _marked(body, index)):
        for part in node.css(":is([itemprop=name], [class*=name], .fn, a)")[:3]:
            yield attribute(part, "content") or _leading_text(part)
        yield _leading_text(node)


def _marked(body: LexborNode, index: ElementIndex) -> Iterator[LexborNode]:
    # The index is quicker to ask than the tree, but also lists what is in the head or was removed.
    values = (attribute(node, name) for name in ("rel", "itemprop") for node in index.with_attribute(name))
    if "author" in map(str.lower, values):
        yield from body.css("[rel=author], [itemprop=author]")[:4]
    yield from index.with_class_like(*_AUTHOR_CLASSES)[:12]


def _may_name_the_author(node: LexborNode) -> bool:
    if node.tag in ("body", "html", "article") or _NOT_AUTHOR_CLASS.search(attribute(node, "class").lower()):
        return False
    around = [each for each in (node, *ancestors(node, 5)) if each.tag not in ("body", "html")]
    names = [f"{attribute(each, 'class')[:200]} {attribute(each, 'role')}".lower() for each in around]
    if any(each.tag == "nav" for each in around) or _MENU.search(" ".join(names[:3])):
        return False
    return not _ELSEWHERE.search(" ".join(names[:3])) and node.css_first("input") is None


def _leading_text(node: LexborNode) -> str:
    """A full name, without the job title or the date that the next element holds."""
    first, _, _ = (text := node.text(separator="\n", strip=True).strip()).partition("\n")
    is_full_name = len(_BEFORE_NAME.sub("", first).split()) > 1 and first.istitle() and not re.search(",|&| and ", text)
    return first if is_full_name else text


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
    name = _AFTER_NAME.sub("", _BEFORE_NAME.sub("", unescaped(text))).strip(" ,;:-")
    if _NOT_A_NAME.fullmatch(name):
        return None
    longest = max(len(part.split()) for part in re.split(r"[,;&]| and ", name))
    return name if longest <= 6 and len(name) > 1 and any(map(str.isalpha, name)) else None
