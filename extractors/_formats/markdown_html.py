"""The edits that HTML inside Markdown needs: what a person could not see goes, and its links become absolute."""

import re
from collections.abc import Iterator
from html import escape, unescape

from extractors._document import ExtractOptions
from extractors._formats.links import Edit, LinkBase, is_dead
from extractors._formats.markdown_tags import Tag, element_ends, sub_tags
from extractors._formats.masking import MASK, text_end
from extractors._formats.writing import Draft, fence

_ADDRESS = re.compile(
    r"""
    (?P<start> \s (?P<name>href|src) \s*+=\s*+ )
    (?: "(?P<double_quoted>[^"]*+)" | '(?P<single_quoted>[^']*+)' | (?P<bare>[^\s>]++) )
    """,
    re.IGNORECASE | re.VERBOSE,
)
_NAME = re.compile(r"""\s(?:id|name)\s*+=\s*+["']?([^\s"'>]++)""", re.IGNORECASE)
_ATTRIBUTE = re.compile(r"""(?P<name>[^\s=]++)(?:\s*+=\s*+(?P<value>"[^"]*+"|'[^']*+'|\S*+))?""")
# GitHub Flavored Markdown's "disallowed raw HTML", which it shows as text.
_SHOWN_AS_TEXT = ("iframe", "noembed", "noframes", "plaintext", "script", "style", "textarea", "title", "xmp")
_NEVER_SHOWN = ("script", "style", "template")
_VOID = ("img", "br", "hr", "input", "source", "wbr")
_PROBES_AT_ONCE = 500
_PROBE = re.compile(r"Probe (\d++)")


def hidden_edits(text: str, tags: list[Tag]) -> Iterator[Edit]:
    """Comments, and elements that a page would not show. Either may run over several blocks."""
    ends, position = element_ends(tags), 0
    stylings = {tag.attributes: _styling(tag.attributes) for tag in tags}
    hiding = _hiding(sorted(set(stylings.values()) - {""}))
    for tag in tags:
        if tag.start < position or tag.is_closing:
            continue
        closing = ends.get(tag.start)
        if not tag.name:
            position = tag.end
        elif tag.name in _NEVER_SHOWN and closing and (tag.block.kind == "html" or closing.block is tag.block):
            position = closing.end
        elif stylings[tag.attributes] in hiding:
            if tag.name.lower() in _VOID or tag.attributes.endswith("/"):
                position = tag.end
            else:
                position = closing.end if closing else text_end(text, tag.block)
        else:
            continue
        yield Edit(tag.start, position)


def github_edits(text: str, tags: list[Tag]) -> Iterator[Edit]:
    """Make text of the tags that GitHub shows as text. A block that is one such element becomes a listing."""
    for tag in tags:
        if tag.name.lower() not in _SHOWN_AS_TEXT:
            continue
        block = tag.block
        if block.mark.startswith("<") and tag.start == block.content and not block.nesting.containers:
            end = text_end(text, block)
            yield Edit(block.start, end, fence(text[block.start : end], "html"))
        else:
            yield Edit(tag.start, tag.start + 1, "&lt;" if block.kind == "html" else "\\<")


def tag_edits(masked: str, tags: list[Tag], link_base: LinkBase, options: ExtractOptions) -> Iterator[Edit]:
    for tag in tags:
        name, written = tag.name.lower(), masked[tag.start : tag.end]
        if name == "a" or tag.name in ("span", "div", "p", "h1", "h2", "h3", "h4", "h5", "h6"):
            # An empty anchor has no other use.
            end = tag.end + len("</a>") if name == "a" and masked.startswith("</a>", tag.end) else tag.start
            yield from (Edit(tag.start, end, anchor=found[1]) for found in _NAME.finditer(tag.attributes))
        if (name == "a" and options.remove_links) or (name in ("img", "source", "picture") and options.remove_images):
            yield Edit(tag.start, tag.end)
        elif name and MASK not in written and (rewritten := with_absolute_addresses(written, link_base)) != written:
            yield Edit(tag.start, tag.end, rewritten)


def with_absolute_addresses(html: str, link_base: LinkBase) -> str:
    def rewrite(found: re.Match[str]) -> str:
        target = found["double_quoted"] or found["single_quoted"] or found["bare"] or ""
        if target.startswith("{"):
            return found[0]
        resolved = "" if is_dead(target) else link_base.resolve(target, image=found["name"].lower() == "src")
        return found[0] if resolved == target else found["start"] + f'"{resolved}"'

    return sub_tags(lambda tag: _ADDRESS.sub(rewrite, tag[0]), html)


def _styling(attributes: str) -> str:
    """Those that can hide an element, safely quoted. A value in braces is an MDX expression."""
    written = []
    for name, value in _ATTRIBUTE.findall(attributes.removesuffix("/")):
        if name.lower() in ("hidden", "style", "class") and not value.startswith("{"):
            bare = value[1:-1] if value.startswith(('"', "'")) else value
            written.append(f'{name}="{escape(unescape(bare))}"')
    return " ".join(written)


def _hiding(stylings: list[str]) -> set[str]:
    """Those that hide. The HTML engine is asked, so that one set of rules decides for pages and for Markdown."""
    hiding: set[str] = set()
    for first in range(0, len(stylings), _PROBES_AT_ONCE):
        batch = stylings[first : first + _PROBES_AT_ONCE]
        page = "".join(
            f"<section><p>Some text before it.</p><div {styling}>Probe {number} is a sentence of words.</div></section>"
            for number, styling in enumerate(batch)
        )
        shown = set(map(int, _PROBE.findall(Draft(ExtractOptions()).from_html(page, ""))))
        hiding.update(styling for number, styling in enumerate(batch) if number not in shown)
    return hiding
