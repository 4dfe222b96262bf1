"""The edits that HTML inside Markdown needs: what a person could not see goes, and its links become absolute."""

import re
from collections.abc import Iterator
from functools import lru_cache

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
MAX_STYLES = 1_000
STYLES_NOTE = f"The Markdown's HTML has over {MAX_STYLES:,} different styles. Elements with further ones were left out."


def hidden_edits(text: str, tags: list[Tag], notes: list[str]) -> Iterator[Edit]:
    """Comments, and elements that a page would not show. Either may run over several blocks."""
    ends, position = element_ends(tags), 0
    probed: set[str] = set()
    for tag in tags:
        if tag.start < position or tag.is_closing:
            continue
        closing = ends.get(tag.start)
        if not tag.name:
            position = tag.end
        elif tag.name in _NEVER_SHOWN and closing and (tag.block.kind == "html" or closing.block is tag.block):
            position = closing.end
        elif styling := _styling(tag.attributes):
            if len(probed) < MAX_STYLES:
                probed.add(styling)
            # No real file has so many different styles, so the rest are not given the benefit of the doubt.
            if styling not in probed:
                notes.append(STYLES_NOTE)
            elif not _hides(styling):
                continue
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
    """Those that can hide an element. A value in braces is an MDX expression."""
    return " ".join(
        found[0]
        for found in _ATTRIBUTE.finditer(attributes)
        if found["name"].lower() in ("hidden", "style", "class") and not (found["value"] or "").startswith("{")
    )


@lru_cache(maxsize=MAX_STYLES)
def _hides(attributes: str) -> bool:
    """Ask the HTML engine, so that one set of rules decides for pages and for Markdown."""
    html = f"<p>Some text before it.</p><div {attributes}>The probe is a sentence of several words.</div>"
    return "probe" not in Draft(ExtractOptions()).from_html(html, "")
