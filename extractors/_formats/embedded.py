"""The edits that HTML inside Markdown needs: what a person could not see goes, and its links become absolute."""

import re
from collections.abc import Iterator
from functools import lru_cache

from extractors._document import ExtractOptions
from extractors._formats.links import Edit, LinkBase, is_dead
from extractors._formats.writing import Draft

# `{/*` opens a comment in MDX, but `{/*.js,/*.ts}` is a pattern of file names.
_MARKUP = re.compile(
    r"""
      \\<
    | <!--
    | \{/\*(?![./,]|\*/)
    | < (?P<slash>/?) (?P<name>[a-zA-Z][\w-]*+)
      (?P<attributes> (?>(?: [^<>"']++ | "[^"]{0,2000}+" | '[^']{0,2000}+' | ["'] ){0,999}) ) >
    """,
    re.VERBOSE,
)
_ADDRESS = re.compile(
    r"""
    (?P<start> \s (?P<name>href|src) \s*+=\s*+ )
    (?: "(?P<double_quoted>[^"]*+)" | '(?P<single_quoted>[^']*+)' | (?P<bare>[^\s>]++) )
    """,
    re.IGNORECASE | re.VERBOSE,
)
_NAME = re.compile(r"""\s(?:id|name)\s*+=\s*+["']?([^\s"'>]++)""", re.IGNORECASE)
_ATTRIBUTE = re.compile(r"""(?P<name>[^\s=]++)(?:\s*+=\s*+(?P<value>"[^"]*+"|'[^']*+'|\S*+))?""")
_COMMENT_ENDS = {"<!--": "-->", "{/*": "*/}"}
_NEVER_SHOWN = ("script", "style", "template")
_VOID = ("img", "br", "hr", "input", "source", "wbr")
MAX_STYLES = 1_000
STYLES_NOTE = f"The Markdown's HTML has over {MAX_STYLES:,} different styles. Elements with further ones were left out."


def hidden_edits(text: str, masked: str, notes: list[str]) -> Iterator[Edit]:
    """Comments, and elements that a page would not show. Either may run over several blocks."""
    marks = list(_MARKUP.finditer(masked))
    ends, unclosed, position = _element_ends(marks), set(), 0
    probed: set[str] = set()
    for mark in marks:
        if mark.start() < position or mark["slash"] or mark[0] in unclosed:
            continue
        if closer := _COMMENT_ENDS.get(mark[0]):
            if (end := text.find(closer, mark.start() + 2)) < 0:
                unclosed.add(mark[0])
                continue
            position = end + len(closer)
        elif mark["name"] in _NEVER_SHOWN and mark.start() in ends:
            position = ends[mark.start()]
        elif mark["name"] and (styling := _styling(mark["attributes"])):
            if len(probed) < MAX_STYLES:
                probed.add(styling)
            # No real file has so many different styles, so the rest are not given the benefit of the doubt.
            if styling not in probed:
                notes.append(STYLES_NOTE)
            elif not _hides(styling):
                continue
            if mark["name"].lower() in _VOID or mark["attributes"].endswith("/"):
                position = mark.end()
            else:
                position = ends.get(mark.start()) or _paragraph_end(masked, mark.end())
        else:
            continue
        yield Edit(mark.start(), position)


def tag_edits(masked: str, link_base: LinkBase, options: ExtractOptions) -> Iterator[Edit]:
    for tag in _MARKUP.finditer(masked):
        name = (tag["name"] or "").lower()
        if name == "a" or tag["name"] in ("span", "div", "p", "h1", "h2", "h3", "h4", "h5", "h6"):
            # An empty anchor has no other use.
            end = tag.end() + 4 if name == "a" and masked.startswith("</a>", tag.end()) else tag.start()
            yield from (Edit(tag.start(), end, anchor=found[1]) for found in _NAME.finditer(tag["attributes"]))
        if (name == "a" and options.remove_links) or (name in ("img", "source", "picture") and options.remove_images):
            yield Edit(*tag.span())
        elif name and "\0" not in tag[0] and (rewritten := with_absolute_addresses(tag[0], link_base)) != tag[0]:
            yield Edit(*tag.span(), rewritten)


def with_absolute_addresses(html: str, link_base: LinkBase) -> str:
    def rewrite(found: re.Match[str]) -> str:
        target = found["double_quoted"] or found["single_quoted"] or found["bare"] or ""
        if target.startswith("{"):
            return found[0]
        resolved = "" if is_dead(target) else link_base.resolve(target, image=found["name"].lower() == "src")
        return found[0] if resolved == target else found["start"] + f'"{resolved}"'

    return _MARKUP.sub(lambda tag: _ADDRESS.sub(rewrite, tag[0]), html)


def _element_ends(marks: list[re.Match[str]]) -> dict[int, int]:
    opened: dict[str, list[int]] = {}
    ends = {}
    for mark in marks:
        starts = opened.setdefault((mark["name"] or "").lower(), [])
        if not mark["slash"]:
            starts.append(mark.start())
        elif starts:
            ends[starts.pop()] = mark.end()
    return ends


def _paragraph_end(text: str, position: int) -> int:
    found = text.find("\n\n", position)
    return len(text) if found < 0 else found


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
