"""Finds a page's own title among the names of its site and its section."""

import re
from functools import lru_cache
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from extractors._html.metadata.declared import Declarations, text_of
from extractors._html.metadata.values import letters, shown, unescaped, words
from extractors._html.parsing.tree import ancestors, attribute

_SEPARATOR = re.compile(
    r"""
      [ ] (?: [-–—·•»«›/~>] | ::? | -- ) [ ]
    | [ ]? [|｜] [ ]?
    | (?<=[\u4e00-\u9fff？！]) (?: _ | -{1,2} ) (?=[\u4e00-\u9fff【])  # Chinese sites leave out the spaces
    """,
    re.VERBOSE,
)
_BRACKETS = ("<>", "()", "[]", "“”", "《》")
_LOGO = re.compile(r"logo|brand|masthead|(?:site|blog)[-_]?(?:title|name)", re.IGNORECASE)
_HOME_PAGE = re.compile(r"(?:https?://[^/]+/?|/)(?:index\.\w+)?")
_PERMALINK_SIGNS = ("#", "¶", "§", "🔗")


class Title(NamedTuple):
    text: str
    heading: LexborNode | None
    """The heading that shows it, under which a byline would stand."""
    site: str
    """The site's name, if the `title` element has it."""


class _Heading(NamedTuple):
    node: LexborNode
    text: str


class _SiteName:
    def __init__(self, declared: str, url: str) -> None:
        host = url.partition("//")[2].partition("/")[0]
        self._declared, self._host = letters(declared), letters(host)
        self._labels = {letters(label) for label in host.split(".")[:-1] if len(label) > 3}

    def is_exactly(self, text: str) -> bool:
        key = letters(text)
        return key == self._declared or key == self._host.removeprefix("www") or key in self._labels

    def is_like(self, text: str) -> bool:
        key = letters(text)
        return self.is_exactly(text) or (len(key) > 2 and key in self._host)

    def is_in(self, text: str) -> bool:
        """`Django documentation`, which is no more a page's title than `Django` is."""
        key = letters(text)
        names = filter(None, (self._declared, *self._labels))
        return self.is_like(text) or (len(text.split()) < 5 and len(key) < 30 and any(name in key for name in names))


def find_title(declared: Declarations, body: LexborNode, site: str, url: str) -> Title:
    name, element = _SiteName(site, url), unescaped(declared.title)
    if _HOME_PAGE.fullmatch(url) and not any(_separators(element)) and not declared.headlines:
        # A home page is rightly named for its site.
        return Title(unescaped(declared.first("og:title")) or element, None, "")
    headline = next((text_of(item, "headline") for item in declared.items if "headline" in item), "")
    stated = (unescaped(declared.first("og:title", "twitter:title")), element, unescaped(headline))
    titles = [title for title in dict.fromkeys(stated) if letters(title) and not name.is_exactly(title)]
    headings = [_Heading(node, text) for node in declared.headlines[:12] if letters(text := _heading_text(node))]
    own = [each for each in headings if not (name.is_like(each.text) or _is_logo(each.node))]
    logos = frozenset(letters(each.text) for each in headings if each not in own)
    titles = [title for title in titles if letters(title) not in logos] if own else titles
    best = _agreeing(own, titles, element)
    if titles and (best is None or _is_only_a_part(best.text, titles)):
        best = _lesser_heading(body, titles, name, best) or best
    if best is not None:
        text = _without_site(best.text, name, guess=False) if best.text == element else _stated_start(best, titles)
    elif titles:
        text = _without_site(titles[0], name, guess=titles[0] == element, logos=logos)
    else:
        text = next(filter(None, stated), "")
    heading = best or next(iter(own), None)
    return Title(text, heading.node if heading else None, _site_in(element, text, name))


def _stated_start(heading: _Heading, titles: list[str]) -> str:
    """The heading, less the controls that follow its text, if a declared title shows where that ends."""
    start = shown(heading.node.first_child.text()) if heading.node.first_child is not None else ""
    is_stated = len(start) > len(heading.text) / 2 and any(start == _parts(title)[0] for title in titles)
    return (
        start if is_stated and heading.node.css_first("a, div, button") and heading.text not in titles else heading.text
    )


@lru_cache(maxsize=8)
def _separators(title: str) -> list[re.Match[str]]:
    """Those outside brackets, since `Solver< T, P > Reference` is one name."""
    return [found for found in _SEPARATOR.finditer(title) if not _is_in_brackets(title, found.start())]


def _is_in_brackets(title: str, at: int) -> bool:
    before, after = title[:at], title[at:]
    return any(
        before.count(opening) > before.count(closing) and closing in after for opening, closing in map(tuple, _BRACKETS)
    )


@lru_cache(maxsize=8)
def _parts(title: str) -> list[str]:
    cuts = _separators(title)
    starts, ends = [0, *(cut.end() for cut in cuts)], [*(cut.start() for cut in cuts), len(title)]
    return [title[start:end] for start, end in zip(starts, ends, strict=True) if start < end]


def _agreeing(headings: list[_Heading], titles: list[str], element: str) -> _Heading | None:
    """The `h1` that has most in common with a declared title."""
    if not titles:
        return next(iter(headings), None)
    parts = _parts(element)
    # What ends the `title` element names the site, unless the element starts with that.
    tail = parts[-1] if len(parts) > 1 and len(parts[-1]) < 50 and parts[-1] not in titles else ""
    stated_words = words(" ".join(titles))
    stated_parts = {letters(part) for title in titles for part in (title, *_parts(title))}

    def agreement(heading: _Heading) -> float:
        own = words(heading.text)
        # A component names its own title, where the page's may be only the site's slogan.
        if attribute(heading.node, "slot") == "title":
            return 1
        if heading.text == tail:
            return 0
        if letters(heading.text) in stated_parts:
            return 2 + len(heading.text) / 1000
        return len(own & stated_words) / (len(own) + 1)

    best = max(headings, key=agreement, default=None)
    return best if best is not None and agreement(best) > 0.2 else None


def _is_only_a_part(text: str, titles: list[str]) -> bool:
    """Whether a declared title has a longer part beside `text`, which may then be the name of a section."""
    shortest = len(text) + 5 if len(text.split()) < 4 and len(text) < 20 else 2 * len(text)
    return any(len(part) > shortest and text not in part for title in titles for part in _parts(title))


def _lesser_heading(body: LexborNode, titles: list[str], name: _SiteName, best: _Heading | None) -> _Heading | None:
    """The `h2` or `h3` that shows the title, on a page that keeps its `h1` for the site or the section."""
    parts = [part for title in titles for part in (title, *_parts(title), title.partition(": ")[2])]
    if best is not None and letters(best.text) not in map(letters, parts):
        return None
    wanted = {
        letters(part) for part in parts if not name.is_in(part) and len(part) > len(best.text if best else "1234")
    }
    longest = max((len(letters(part)) for title in titles for part in _parts(title) if not name.is_in(part)), default=0)
    for node in body.css("h2, h3")[:12] if wanted else ():
        key = letters(node.text()[:400])
        if key in wanted and 2 * len(key) > longest and not _is_logo(node):
            return _Heading(node, _heading_text(node))
    return None


def _is_logo(heading: LexborNode) -> bool:
    names = " ".join(f"{attribute(node, 'class')} {node.id}" for node in (heading, *ancestors(heading, 1)))
    if _LOGO.search(names[:300]) and len(heading.text().split()) < 7 and "product" not in names:
        return True
    parent = heading.parent
    link = parent if parent is not None and parent.tag == "a" else heading.css_first("a[href]")
    if link is None or not _HOME_PAGE.fullmatch(attribute(link, "href")):
        return False
    return letters(link.text()[:400]) == letters(heading.text()[:400])


def _heading_text(node: LexborNode) -> str:
    if (child := node.first_child) is None or (child.next is None and child.is_text_node):
        return shown(node.text())
    text = shown(node.text(separator=" " if node.css_first("br, div, p") else ""))
    for control in node.css("button, a, [class*=editsection]")[:8]:
        label = shown(control.text())
        if label != text and (control.tag != "a" or label in _PERMALINK_SIGNS):
            text = text.removesuffix(label).removeprefix(label).strip()
    return text


def _without_site(title: str, name: _SiteName, *, guess: bool, logos: frozenset[str] = frozenset()) -> str:
    """Cut the site's name from either end. With `guess`, a short last part is taken for it too."""

    def is_site(text: str) -> bool:
        return name.is_like(text) or letters(text) in logos

    cuts = _separators(title)
    if not cuts:
        head, _, tail = title.partition(": ")
        return tail if guess and tail and (name.is_exactly(head) or letters(head) in logos) else title
    head, tail = title[: cuts[-1].start()], title[cuts[-1].end() :]
    if is_site(title[: cuts[0].start()]) and not is_site(tail):
        # What follows the site leads down through its sections.
        return tail if len(tail) > cuts[-1].start() - cuts[0].end() else title[cuts[0].end() :] or title
    if head and (is_site(tail) or (guess and ((len(tail) < len(head) and len(tail) < 35) or name.is_in(tail)))):
        bare = _without_sections(head)
        # Where no bar sets off the site, one near the start may be the title's own, as in `A | B in sets - Manual`.
        return bare if "|" in cuts[-1][0] or head.startswith(bare) else head
    return title


def _without_sections(title: str) -> str:
    """A bar sets off a section, at either end. A dash may well be the title's own."""
    parts = [part for part in title.split(" | ") if part]
    longest = max(parts, key=len, default=title)
    return longest if not parts or len(longest) > 2.5 * len(parts[0]) else parts[0]


def _site_in(element: str, title: str, name: _SiteName) -> str:
    parts = _parts(element)
    if len(parts) < 2:
        return ""
    ends = [part for part in (parts[-1], parts[0]) if len(part) < 50 and part not in title]
    return next(filter(name.is_like, ends), parts[-1] if parts[-1] in ends else "")
