"""Turns each corpus's kind of truth into a label and a weight for every block of a page."""

import re
import zlib
from collections import defaultdict
from dataclasses import dataclass
from urllib.parse import urlsplit

import numpy as np
from selectolax.lexbor import LexborHTMLParser, LexborNode

from extractors import NoContent
from extractors._html.prepare import prepare
from extractors._html.selection.blocks import Blocks
from extractors._html.selection.layout import Array, Layout, LayoutTooLarge, Role
from tools.corpora import Page, letters, words

SHINGLE = 4
_NAMING_ATTRIBUTE = re.compile(
    r"""
    [ ] (?: class | id | role | itemprop | itemtype | aria-[a-z]+ | data-[a-z-]+ )
    = "[^"]*"
    """,
    re.VERBOSE,
)
_LANDMARK_TAG = re.compile(r"<(?P<slash>/?)(?:article|aside|footer|header|main|nav|section)\b")


@dataclass
class Example:
    page: Page
    blocks: Blocks
    label: Array
    """The share of each block that is content."""
    weight: Array
    bare: bool


def site_number(page: Page) -> int:
    """The same number for all hosts of one site, so that no fold sees another's templates."""
    parts = (urlsplit(page.url).hostname or "").split(".")
    shared_suffix = len(parts) > 2 and parts[-2] in ("co", "com", "org", "ac", "gov", "net")
    return zlib.crc32(".".join(parts[-3 if shared_suffix else -2 :]).encode())


def label_all(pages: list[Page]) -> list[Example]:
    """An example for each usable page, and a bare copy of some, so that the model can do without class names."""
    examples = [example for page in pages if (example := _label(page, bare=False))]
    small = [example.page for example in examples if example.blocks.count < 250 and "main" not in example.page.truth]
    return examples + [example for page in small[::3] if (example := _label(page, bare=True))]


def _label(page: Page, *, bare: bool) -> Example | None:
    """None for a page that teaches nothing. A `bare` page has lost its class names and landmarks."""
    try:
        prepared = prepare(page.body, page.url, page.content_type)
        layout = Layout(_strip_hints(prepared.body) if bare else prepared.body)
    except (NoContent, LayoutTooLarge):
        return None
    if not layout.texts:
        return None
    blocks = Blocks(layout, page.url, prepared.title)
    if "main" in page.truth:
        labelled = _by_container(blocks, page)
    elif "main_content" in page.truth:
        labelled = _by_text(blocks, page)
    else:
        labelled = _by_snippets(blocks, page)
    # The tree is most of an example's memory.
    layout.elements, layout.text_nodes = [], []
    return Example(page, blocks, *labelled, bare) if labelled else None


def _strip_hints(body: LexborNode) -> LexborNode:
    """The page as it would have been written before HTML5, or by a tool that hashes its class names."""
    html = _LANDMARK_TAG.sub(r"<\g<slash>div", _NAMING_ATTRIBUTE.sub("", body.html or ""))
    return LexborHTMLParser(html).body or body


def _weigh(blocks: Blocks, label: Array) -> Array:
    """A block weighs what it can cost its page's F1, with a little more for short ones."""
    size = blocks.size**0.8
    return size / ((size * label).sum() + 0.1 * size.sum())


def _by_text(blocks: Blocks, page: Page) -> tuple[Array, Array] | None:
    truth = page.truth["main_content"] or ""
    wanted = words(truth)
    split = [words(text) for text in blocks.layout.texts]
    counts = np.array([len(block) for block in split])
    stream = [word for block in split for word in block]
    shingles = {tuple(wanted[at : at + SHINGLE]) for at in range(len(wanted))}
    covered = np.zeros(len(stream))
    for at in range(len(stream)):
        if tuple(stream[at : at + SHINGLE]) in shingles:
            covered[at : at + SHINGLE] = 1
    label = np.bincount(blocks.index.repeat(counts), covered, blocks.count) / np.maximum(counts, 1)
    before, after = blocks.around(np.array([label * counts, counts]), 4)
    support = (before[0] + after[0]) / (before[1] + after[1] + 1)
    lines = {" ".join(words(line)) for line in truth.split("\n")}
    joined = f" {' '.join(wanted)} "
    copies = defaultdict(list)
    for index, block in enumerate(split):
        copies[" ".join(block)].append(index)
    for text, indices in copies.items():
        occurrences = joined.count(f" {text} ") if text else 0
        if occurrences:
            label[indices] = np.maximum(label[indices], (support[indices] > 0.5) | (text in lines))
        # A page often says a thing more times than its label does: credit the copies that stand in content.
        ranked = sorted(indices, key=lambda index: -label[index] - support[index])
        label[ranked[max(occurrences, 1) :]] = 0
    label = np.clip((label - 0.2) / 0.6, 0, 1)
    # A label that the page does not hold was made from another version of it.
    if not wanted or (label * counts).sum() < 0.4 * len(wanted):
        return None
    doubted = _cut_short(blocks, label, copies) if page.kind in ("article", "documentation", "forum") else False
    weight = _weigh(blocks, label) * (counts > 0) * np.logical_not(doubted)
    return label, weight / max(1, weight.sum() / 2)


def _cut_short(blocks: Blocks, label: Array, copies: dict[str, list[int]]) -> Array:
    """The blocks that a label left out only because it stops early or skips code. They teach nothing."""
    is_first = np.isin(blocks.index, [indices[0] for indices in copies.values()])
    goes_on = (blocks.among_peers(label * blocks.size) > 300) & (blocks.index > blocks.last(label > 0.5)[-1])
    cut = (label < 0.5) & is_first & (goes_on | (blocks.within & Role.PRE > 0))
    if (cut * blocks.size).sum() <= 0.15 * (label * blocks.size).sum():
        return np.zeros_like(cut)
    return (label < 0.5) & (blocks.index >= blocks.next(cut)[0]) & (blocks.index <= blocks.last(cut)[-1])


def _by_container(blocks: Blocks, page: Page) -> tuple[Array, Array] | None:
    layout = blocks.layout
    body = layout.elements[0]
    numbers = np.array([element.mem_id for element in layout.elements])
    inside, ignored = (
        layout.inherit(np.logical_or, np.isin(numbers, [node.mem_id for node in body.css(page.truth[key])]))
        for key in ("main", "ignore")
    )
    label = np.maximum.reduceat((inside & ~ignored)[layout.holder], layout.block_start).astype(float)
    return (label, _weigh(blocks, label)) if label.any() else None


def _by_snippets(blocks: Blocks, page: Page) -> tuple[Array, Array] | None:
    """Only a few blocks are known. Running text that stands between wanted ones, and looks like them, is inferred."""
    texts = [letters(text) for text in blocks.layout.texts]
    ends = np.cumsum([len(text) for text in texts])
    joined = "".join(texts)
    label, weight = np.zeros(blocks.count), np.zeros(blocks.count)
    for side in ("without", "with"):
        for snippet in filter(None, map(letters, page.truth[side])):
            places = [at for at in (joined.find(snippet), joined.rfind(snippet)) if at >= 0]
            if not places or (side == "with" and places[0] != places[1]):
                continue
            for at in places:
                first, last = ends.searchsorted([at, at + len(snippet) - 1], side="right")
                label[first : last + 1] = side == "with"
                weight[first : last + 1] = 0.12 / (last + 1 - first)
    wanted = np.flatnonzero(label)
    if not len(wanted):
        return None
    unknown = weight == 0
    between = (blocks.index > wanted[0]) & (blocks.index < wanted[-1])
    alike = unknown & between & np.isin(blocks.peers, blocks.peers[wanted])
    label[alike] = 1
    weight[alike] = 0.3 * blocks.size[alike] / (blocks.size[alike].sum() + 1000)
    unwanted = np.flatnonzero(~unknown & (label == 0))
    unlike = unknown & ~between & np.isin(blocks.peers, np.setdiff1d(blocks.peers[unwanted], blocks.peers[wanted]))
    weight[unlike] = 0.2 * blocks.size[unlike] / (blocks.size[unlike].sum() + 1000)
    return label, weight
