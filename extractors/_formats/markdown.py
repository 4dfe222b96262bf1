"""Markdown keeps its own text. Only its links, underlined headings, front matter and embedded HTML are edited."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice

from extractors._document import Document, ExtractOptions
from extractors._errors import NoContent
from extractors._formats.links import Edit, LinkBase, link_edits, listed_links
from extractors._formats.markdown_html import (
    github_edits,
    hidden_edits,
    tag_edits,
    with_absolute_addresses,
)
from extractors._formats.markdown_tags import Tag, find_tags
from extractors._formats.masking import mask_code, text_end
from extractors._formats.verbatim import INVISIBLE_NOTE, as_verbatim, decode_file, file_name
from extractors._formats.writing import Draft, fence
from extractors._markup import day, plain, whole_characters
from extractors.markdown import MarkdownBlock, scan_blocks
from extractors.text import LINK_END, count_words, has_invisible, smuggles_text, strip_invisible

HIDDEN_NOTE = "Comments or hidden text in the Markdown were removed."

_MOST_CONVERSIONS = 1_000  # Later blocks stay HTML, which is valid Markdown too.

_GITHUB = ("https://github.com/", "https://gist.github.com/")

MAX_MARKS = 2_000_000
"""Lines, brackets, tags and backticks, each of which takes a step in Python."""

_FRONT_MATTER = re.compile(
    r"""
    (?P<fence>---|\+\+\+) [ \t]*+\n
    (?P<fields> (?:
        (?: (?: [\w$@.-]++ (?:[ ][\w-]++){0,2} | "[^"\n]*+" | '[^'\n]*+' ) [ \t]*+ [:=]     # a key, and no prose
          | [ \t\#\[\]}] | -[ ]                                                             # more of a value
          | (?=\n)
        ) [^\n]*+ \n
    ){1,300}? )
    (?P=fence) [ \t]*+ (?:\n|\Z)
    """,
    re.VERBOSE,
)
_FIELD = re.compile(
    r"""
    ^(?P<name>[\w-]++) [ \t]*+ [:=]
    (?: [ \t]*+ [>|][-+]?$ )?                           # YAML's sign for a value of several lines
    (?P<value> [^\n]*+ (?>(?:\n(?:[ \t]|-[ ])[^\n]*+)*) )
    """,
    re.MULTILINE | re.VERBOSE,
)
_NOT_CONTENT = re.compile(
    r"""
      (?:page_)?title | authors? | date | published | pubdate | lang
    | layout | template | theme | mode | id | uid | slug | permalink | url | aliases | redirects?(?:_from)? | weight
    | order | section | menu | toc\w*+ | icon | images? | draft | comments | tags | categories | keywords
    | (?:sidebar|nav|hide|show|pagination|custom_edit|link)[\w-]*+
    """,
    re.IGNORECASE | re.VERBOSE,
)
_HTML_BLOCK = re.compile(
    r"\s*+</?(?:p|div|h[1-6]|table|tr|td|a|img|picture|center|[uod]l|pre|blockquote|figure|details|summary|br)[\s/>]"
)
_NOT_ONLY_HTML = re.compile(
    r"""
      \0 | \][(\[] | \*\* | ^[ ]*+(?:\#|[-*][ ])        # code, a link, bold, a heading or an item
    | =\{ | <[A-Z][a-z]                                 # MDX
    """,
    re.MULTILINE | re.VERBOSE,
)
_DECORATION = re.compile(
    rf"""
      (?:!\[[^\[\]]*+)? {LINK_END}      # an image, or a link's target
    | <[^<>]*+>
    | \{{\#[^{{}}]*+\}}                 # an explicit id
    | [\[`*\\]
    """,
    re.VERBOSE,
)


def read_markdown(body: bytes, url: str, content_type: str, options: ExtractOptions) -> Document:
    text = decode_file(body, content_type)
    if sum(map(text.count, "\n[<`")) > MAX_MARKS:
        document = as_verbatim(text, url, "text")
        note = f"This Markdown has more than {MAX_MARKS:,} lines and marks, so it is shown as it came."
        return replace(document, notes=(*document.notes, note))
    return markdown_document(text, LinkBase(url), options)


def markdown_document(text: str, link_base: LinkBase, options: ExtractOptions) -> Document:
    text = _unix_lines(text)
    front = _FRONT_MATTER.match(text.lstrip("\n"))
    fields = {name.lower(): _value(value) for name, value in _FIELD.findall(front["fields"])} if front else {}
    if front and fields:
        text = _with_other_fields(front["fields"], front["fence"], front.string[front.end() :])
    document = clean_markdown(text, link_base, options)
    if not document.markdown.strip():
        if not fields or not front:
            raise NoContent("The Markdown file has no text. Check the address.")
        document = clean_markdown(f"````\n{front['fields']}````", link_base, options)
    return replace(
        document,
        title=fields.get("title") or document.title or file_name(link_base.url),
        author=fields.get("author") or fields.get("authors") or None,
        published=day(fields.get("date") or fields.get("published") or fields.get("pubdate")),
        language=fields.get("lang") or None,
        word_count=count_words(document.markdown),
        links=listed_links(document.markdown) if options.list_links else {},
        dropped=strip_invisible(front["fields"]) if front and fields else "",
    )


def _with_other_fields(fields: str, delimiter: str, text: str) -> str:
    """Front matter that is neither metadata nor layout, such as a description or a status, is content."""
    others = _FIELD.sub(lambda found: "" if _NOT_CONTENT.fullmatch(found["name"]) else found[0], fields)
    if not (others := "\n".join(line for line in others.split("\n") if line.strip())):
        return text
    return fence(others, "toml" if delimiter == "+++" else "yaml") + "\n\n" + text.lstrip("\n")


def clean_markdown(text: str, link_base: LinkBase, options: ExtractOptions, *, below: int = 0) -> Document:
    """`below` is for text that goes inside another document: its headings move down by that many levels."""
    notes = [INVISIBLE_NOTE] if has_invisible(text) and smuggles_text(text) else []
    text = strip_invisible(_unix_lines(whole_characters(text))).lstrip("\n")
    is_on_github = link_base.url.startswith(_GITHUB)
    blocks, masked, tags = _scan(text, may_be_mdx=not is_on_github)
    if is_on_github and (shown := list(github_edits(text, tags))):
        text = _apply(text, shown)[0]
        blocks, masked, tags = _scan(text, may_be_mdx=False)
    hidden = list(hidden_edits(text, tags))
    if any(len(text[edit.start : edit.end].split()) > 8 for edit in hidden):
        notes.append(HIDDEN_NOTE)
    edits = [*hidden, *_block_edits(text, blocks, below), *link_edits(masked, blocks, link_base, options)]
    if tags:
        edits += _html_edits(masked, blocks, link_base, Draft(options), below, notes)
        edits += tag_edits(masked, tags, link_base, options)
    markdown, anchors = _apply(text, edits)
    title = _title(markdown)
    return Document(
        markdown=markdown,
        title=title,
        anchors=anchors,
        notes=tuple(dict.fromkeys(notes)),
        source="markdown",
    )


def _scan(text: str, *, may_be_mdx: bool) -> tuple[list[MarkdownBlock], str, list[Tag]]:
    blocks = list(scan_blocks(text))
    masked = mask_code(text, blocks)
    has_tags = "<" in masked or "{/*" in masked
    return blocks, masked, find_tags(text, masked, blocks, may_be_mdx=may_be_mdx) if has_tags else []


def _unix_lines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _value(text: str) -> str:
    return plain(re.sub(r"\n[ \t]*+- ", ", ", text)).strip(",[] ").strip("\"'")[:300]


def _block_edits(text: str, blocks: list[MarkdownBlock], below: int) -> Iterator[Edit]:
    """Write every heading with `#`, and close a fence that would swallow whatever is added after the text."""
    for block in blocks:
        if block.nesting.containers or block.kind == "paragraph":
            continue
        start, end, mark = block.start, text_end(text, block), block.mark
        if block.kind == "unclosed code":
            yield Edit(end, end, f"\n{mark}")
        elif block.kind == "underlined heading":
            level, underline = 1 if mark[0] == "=" else 2, text.rindex("\n", start, end)
            yield from (Edit(start, start, "#" * (below + level) + " "), Edit(underline, end))
            yield from (Edit(at, at + 1, " ") for at in range(start, underline) if text[at] == "\n")
        elif block.kind == "heading" and below:
            yield Edit(start, block.content + len(mark), "#" * min(len(mark) + below, 6))


def _html_edits(
    masked: str, blocks: list[MarkdownBlock], link_base: LinkBase, draft: Draft, below: int, notes: list[str]
) -> Iterator[Edit]:
    """Blocks of plain HTML, such as the centred title of a README, become Markdown."""
    outermost = (block for block in blocks if block.kind == "html" and not block.nesting.containers)
    found = ((block, masked[block.start : text_end(masked, block)]) for block in outermost)
    pure = ((block, html) for block, html in found if _HTML_BLOCK.match(html) and not _NOT_ONLY_HTML.search(html))
    for block, html in islice(pure, _MOST_CONVERSIONS):
        markdown = draft.from_html(with_absolute_addresses(html, link_base), link_base.url, below=below)
        yield Edit(block.start, block.start + len(html), markdown.strip("\n"))
    if next(pure, None):
        notes.append(f"Blocks of HTML after the first {_MOST_CONVERSIONS:,} are shown as HTML.")


def _title(markdown: str) -> str | None:
    opening = markdown[:10_000]
    for block in scan_blocks(opening):
        if block.mark == "#" and not block.nesting.containers:
            return plain(_DECORATION.sub("", opening[block.content : block.end].strip("# \n"))) or None
    return None


def _apply(text: str, edits: Iterable[Edit]) -> tuple[str, dict[str, int]]:
    """Of two edits that overlap, the outer wins, but a removal is always carried through to its end."""
    pieces: list[str] = []
    marks: dict[str, int] = {}
    position = length = latest = 0
    for start, end, replacement, anchor in sorted(edits, key=lambda e: (e.start, e.end > e.start, -e.end, len(e.text))):
        if start < position:
            position = position if replacement else max(position, end)
        else:
            kept = text[position:start]
            latest = length + len(kept)
            pieces += kept, replacement
            position, length = end, latest + len(replacement)
            # A block that goes takes its blank lines with it.
            starts_block = not latest or text.endswith("\n\n", 0, start)
            if not replacement and end > start and starts_block and text.startswith("\n\n", end):
                position += 2
        if anchor:
            marks.setdefault(anchor, latest)
    whole = "".join([*pieces, text[position:]])
    markdown = whole.lstrip("\n")
    cut = len(whole) - len(markdown)
    starts = [line.start() for line in re.finditer(r"^.", markdown, re.M)] if marks else []
    places = {name: at - cut + whole.startswith("\n\n", at - 1) for name, at in marks.items() if starts}
    return markdown, {name: starts[max(bisect_right(starts, at) - 1, 0)] for name, at in places.items()}
