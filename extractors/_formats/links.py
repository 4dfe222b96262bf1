"""The edits that make a Markdown text's links absolute, or remove them. They work on text whose code is masked."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from extractors._document import ExtractOptions
from extractors._formats.masking import MASK
from extractors._urls import has_scheme, resolve
from extractors.markdown import MarkdownBlock
from extractors.text import LINK_END, LINK_TITLE

_DEAD_SCHEMES = ("data:", "javascript:", "vbscript:", "attachment:")
_BRACKET = re.compile(rf"\\.|!\[|\[|{LINK_END}|\]")
_LINK = re.compile(rf"(?<!!)\[(?P<text>[^\[\]\n]*+){LINK_END}")
_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])")
_PARENTHESIS = re.compile(r"[()]")
_LABEL = re.compile(r"\[([^\[\]\n]{0,999}+)\]")
_DEFINITION = re.compile(
    rf"""
    ^[ >]{{0,12}} \[ (?!\^) (?P<label>[^\[\]\n]{{1,999}}+) \]: [ \t]*+
    (?P<target> <[^<>\n]*+> | \S++ )
    (?: [ \t]++ {LINK_TITLE} )? [ \t]*+ (?:\n|\Z)
    """,
    re.MULTILINE | re.VERBOSE,
)


class Edit(NamedTuple):
    start: int
    end: int
    text: str = ""
    anchor: str = ""


class LinkBase(NamedTuple):
    """Where a file's relative links lead."""

    url: str
    root: str = ""
    """What a leading slash stands for, if not the host: a repository's top folder."""
    raw: tuple[str, str] | None = None
    """The prefix of a repository's pages, and the one under which its images are served."""
    to_page: Callable[[str], str] | None = None
    """For a site that draws its Markdown in the browser: the page that a link leads to, or nothing for a file."""

    def resolve(self, target: str, *, image: bool) -> str:
        if self.to_page and not image and (page := self.to_page(target)):
            return page
        if not self.url or not target or target.startswith("#"):
            return target
        from_root = self.root and target.startswith("/") and not target.startswith("//")
        found = resolve(self.url, self.root + target if from_root else target)
        if image and self.raw and not has_scheme(target) and found.startswith(self.raw[0]):
            return self.raw[1] + found.removeprefix(self.raw[0])
        return found or target


def is_dead(target: str) -> bool:
    """Whether a target is of no use to a reader, and may be enormous."""
    return target[:12].lower().lstrip("<").startswith(_DEAD_SCHEMES)


def listed_links(markdown: str) -> dict[str, str]:
    links = ((_ESCAPE.sub(r"\1", link["target"].strip("<>")), link["text"]) for link in _LINK.finditer(markdown))
    return {target: text for target, text in links if target.startswith(("https://", "http://"))}


def link_edits(
    masked: str, blocks: list[MarkdownBlock], link_base: LinkBase, options: ExtractOptions
) -> Iterator[Edit]:
    definitions = list(_definitions(masked, blocks)) if "]:" in masked else []
    targets = {found["label"].lower(): found["target"] for found in definitions}
    defined_at = {found.start("label") - 1 for found in definitions}
    images: set[str] = set()
    opened: list[re.Match[str]] = []
    skip_to, removed_image = 0, (0, 0)
    for mark in _brackets(masked, blocks):
        if mark is None:
            opened.clear()
        elif mark.start() < skip_to or mark[0][0] == "\\":
            continue
        elif mark[0][0] != "]":
            opened.append(mark)
        elif opened and (opener := opened.pop()).start() not in defined_at:
            image, target, end = opener[0] == "![", mark["target"], mark.end()
            if target is None:
                label, end = _reference(masked, opener.end(), mark.start())
                if label not in targets:
                    continue
                target, skip_to = targets[label], end
                if image:
                    images.add(label)
            if (image and options.remove_images) or (opener.end(), mark.start()) == removed_image:
                removed_image = (opener.start(), end)
                yield Edit(*removed_image)
            elif is_dead(target) or (options.remove_links and not image):
                yield from (Edit(*opener.span()), Edit(mark.start(), end))
            elif mark["target"]:
                yield from _retarget(mark, link_base, image)
    for found in definitions:
        image = found["label"].lower() in images
        # `[//]: # (text)` is the usual way to write a comment.
        unwanted = options.remove_images if image else options.remove_links
        if unwanted or found["target"] in ("#", "<>") or is_dead(found["target"]):
            yield Edit(*found.span())
        else:
            yield from _retarget(found, link_base, image)


def _brackets(masked: str, blocks: list[MarkdownBlock]) -> Iterator[re.Match[str] | None]:
    """The brackets in each block that may hold links, with None after each such block."""
    for block in blocks:
        # `<pre>` and its kin hold no Markdown.
        if masked.find("]", block.start, block.end) >= 0 and block.mark not in ("<pre", "<script", "<textarea"):
            yield from _BRACKET.finditer(masked, block.start, block.end)
            yield None


def _definitions(masked: str, blocks: list[MarkdownBlock]) -> Iterator[re.Match[str]]:
    """A definition opens a paragraph or follows another. After a line of prose it is prose."""
    for block in blocks:
        position = block.start
        while block.kind == "paragraph" and (found := _DEFINITION.match(masked, position, block.end)):
            yield found
            position = found.end()


def _reference(masked: str, start: int, bracket: int) -> tuple[str, int]:
    """The label of `[text][label]`, `[label][]` or `[label]`, and where it ends."""
    second = _LABEL.match(masked, bracket + 1)
    label = second[1] if second and second[1] else masked[start : min(bracket, start + 1000)]
    return label.lower(), second.end() if second else bracket + 1


def _retarget(found: re.Match[str], link_base: LinkBase, image: bool) -> Iterator[Edit]:
    start, end = found.span("target")
    if found["target"].startswith("<"):
        start, end = start + 1, end - 1
    written = found.string[start:end]
    if MASK in written:
        return
    target = _ESCAPE.sub(r"\1", written) if "\\" in written else written
    if (resolved := link_base.resolve(target, image=image)) != target:
        yield Edit(start, end, resolved if target == written else _PARENTHESIS.sub(r"\\\g<0>", resolved))
