"""Finds the tags and comments in a Markdown text. In prose, only what CommonMark takes for HTML is HTML."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from extractors._formats.masking import INLINE_ATTRIBUTES
from extractors.markdown import MarkdownBlock

# `{/*` opens a comment in MDX, but `{/*.js,/*.ts}` is a pattern of file names.
_COMMENT_START = r"(?P<comment> <!-- | \{/\*(?![./,]|\*/) )"
_TAG_START = r"< (?P<slash>/?) (?P<name>[a-zA-Z][a-zA-Z0-9-]*+)"
_IN_PROSE = re.compile(rf"\\. | {_COMMENT_START} | {_TAG_START} (?P<attributes>{INLINE_ATTRIBUTES}) >", re.VERBOSE)
_IN_HTML = re.compile(
    rf"""
      {_COMMENT_START}
    | {_TAG_START} (?=[\s/>])
      (?P<attributes> (?>(?: [^<>"']++ | "[^"]{{0,2000}}+" | '[^']{{0,2000}}+' | ["'] ){{0,999}}) ) >
    """,
    re.VERBOSE,
)
_COMMENT_ENDS = {"<!--": "-->", "{/*": "*/}"}


class Tag(NamedTuple):
    name: str
    """As written. Empty for a comment."""
    start: int
    end: int
    attributes: str
    is_closing: bool
    block: MarkdownBlock


def find_tags(text: str, masked: str, blocks: list[MarkdownBlock], *, may_be_mdx: bool) -> list[Tag]:
    is_mdx = may_be_mdx and any(block.kind == "component" for block in blocks)
    return list(_TagFinder(text, masked, may_be_mdx=may_be_mdx, is_mdx=is_mdx).find(blocks))


def sub_tags(rewrite: Callable[[re.Match[str]], str], html: str) -> str:
    return _IN_HTML.sub(rewrite, html)


def element_ends(tags: Iterable[Tag]) -> dict[int, Tag]:
    """The closing tag of each element that has one, by the start of its opening tag."""
    opened: dict[str, list[int]] = {}
    ends = {}
    for tag in tags:
        starts = opened.setdefault(tag.name.lower(), [])
        if not tag.is_closing:
            starts.append(tag.start)
        elif starts:
            ends[starts.pop()] = tag
    return ends


class _TagFinder:
    def __init__(self, text: str, masked: str, *, may_be_mdx: bool, is_mdx: bool) -> None:
        self._text, self._masked = text, masked
        self._may_be_mdx, self._is_mdx = may_be_mdx, is_mdx
        self._closers: dict[tuple[str, bool], int] = {}

    def find(self, blocks: list[MarkdownBlock]) -> Iterator[Tag]:
        position = 0
        for block in blocks:
            pattern = _IN_HTML if block.kind in ("html", "component") else _IN_PROSE
            position = max(position, block.content)
            while found := pattern.search(self._masked, position, block.end):
                position = found.end()
                if found["name"]:
                    yield Tag(found["name"], *found.span(), found["attributes"], bool(found["slash"]), block)
                elif found["comment"] and (end := self._comment_end(found, block)):
                    position = end
                    yield Tag("", found.start(), end, "", False, block)

    def _comment_end(self, opener: re.Match[str], block: MarkdownBlock) -> int | None:
        """A comment in prose ends within its paragraph. One that opens a block may hold anything, code included."""
        opens_block = opener.start() == block.content
        if opener[0] == "{/*" and not (self._is_mdx or (self._may_be_mdx and opens_block)):
            return None
        closer = _COMMENT_ENDS[opener[0]]
        at = self._next(closer, opener.start() + 2, in_code_too=True)
        if at + len(closer) > block.end and not opens_block:
            if block.kind != "html":
                return None
            at = self._next(closer, opener.start() + 2, in_code_too=False)
        return at + len(closer) if at < len(self._text) else None

    def _next(self, closer: str, position: int, *, in_code_too: bool) -> int:
        """Remembered, or each of many openers would search the whole text."""
        key, text = (closer, in_code_too), self._text if in_code_too else self._masked
        if self._closers.get(key, -1) < position:
            at = text.find(closer, position)
            self._closers[key] = len(text) if at < 0 else at
        return self._closers[key]
