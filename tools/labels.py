"""Turns each corpus's kind of truth into a label and a weight for every block of a page."""

import re
import string
import zlib
from collections import defaultdict
from dataclasses import dataclass
from urllib.parse import urlsplit

import numpy as np
from selectolax.lexbor import LexborHTMLParser, LexborNode

from extractors import NoContent
from extractors._html.prepare import prepare
from extractors._html.selection.blocks import Blocks
from extractors._html.selection.hints import Hints, read_hints
from extractors._html.selection.layout import Array, Layout, LayoutTooLarge, Role
from extractors._html.selection.pruning import prune
from tools.corpora import Page, letters

SHINGLE = 4
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
_TOKEN = re.compile(rf"[{_UNSPACED}]|[^\W{_UNSPACED}]+")
"""A word, or a character of Chinese or Japanese, whose labels break runs of characters at other places than we do."""
_CYRILLIC = "абцдефгхийклмнопярстувшжыз"
_TO_CYRILLIC = str.maketrans(string.ascii_letters, _CYRILLIC + _CYRILLIC.upper())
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
    is_copy: bool


def site_number(page: Page) -> int:
    """The same number for all hosts of one site, so that no fold sees another's templates."""
    parts = (urlsplit(page.url).hostname or "").split(".")
    shared_suffix = len(parts) > 2 and parts[-2] in ("co", "com", "org", "ac", "gov", "net")
    return zlib.crc32(".".join(parts[-3 if shared_suffix else -2 :]).encode())


def label_all(pages: list[Page]) -> list[Example]:
    """An example for each usable page, and altered copies of some, for sites unlike those of the corpora."""
    examples = [example for page in pages if (example := _label(page))]
    small = [example.page for example in examples if example.blocks.count < 250 and "main" not in example.page.truth]
    articles = [
        example.page
        for example in examples
        if example.page.kind == "article" and "main_content" in example.page.truth and example.blocks.count < 600
    ]
    copies = [_label(page, bare=True) for page in small[::5]]
    copies += [_label(page, foreign=True) for page in small[1::5]]
    copies += [_label(page, bare=True, foreign=True) for page in small[2::10]]
    copies += [
        _label(page, paragraphs=1 + number % 3, bare=number % 4 == 0, foreign=number % 2 == 0)
        for number, page in enumerate(articles[::3])
    ]
    copies += [
        _label(page, paragraphs=2 + number % 5, bare=number % 3 > 0, foreign=number % 2 == 0, is_thinned=True)
        for number, page in enumerate(articles[1::3] + articles[2::3])
    ]
    return examples + [copy for copy in copies if copy]


def _label(
    page: Page, *, bare: bool = False, foreign: bool = False, paragraphs: int | None = None, is_thinned: bool = False
) -> Example | None:
    """None for a page that teaches nothing.

    A `bare` page has lost its class names, landmarks and declarations. A `foreign` one has no word that is known.
    With `paragraphs`, the article is cut to so many: a brief among long lists of teasers, as news portals have.
    One that `is_thinned` also loses most of its furniture, like a small page that was written by hand.
    """
    try:
        prepared = prepare(page.body, page.url, page.content_type)
        body = _strip_hints(prepared.body) if bare else prepared.body
        layout = Layout(body)
    except (NoContent, LayoutTooLarge):
        return None
    if not layout.texts:
        return None
    hints = Hints(page.url, prepared.title) if bare else read_hints(prepared, page.url)
    blocks = Blocks(layout, hints)
    if "main" in page.truth:
        labelled = _by_container(blocks, page)
    elif "main_content" in page.truth:
        labelled = _by_text(blocks, page)
    else:
        labelled = _by_snippets(blocks, page)
    if not labelled:
        return None
    label, weight = labelled
    if paragraphs:
        stays = _opening(blocks, label, paragraphs)
        if is_thinned:
            stays &= _thinned(blocks, label * stays)
        prune(layout, stays)
        layout = Layout(body)
        if len(layout.texts) != stays.sum():
            return None
        blocks, label = Blocks(layout, hints), label[stays]
        weight = _weigh(blocks, label) * (weight[stays] > 0)
    # The tree is most of an example's memory.
    layout.elements, layout.text_nodes = [], []
    if foreign:
        blocks = _transliterated(layout, hints)
    return Example(page, blocks, label, weight, is_copy=bare or foreign or paragraphs is not None)


def _opening(blocks: Blocks, label: Array, paragraphs: int) -> Array:
    """Which blocks remain when the article ends after its first `paragraphs`."""
    is_paragraph = (label > 0.5) & (blocks.prose > 0) & (blocks.among_peers(label * blocks.prose) > 2 * blocks.prose)
    is_cut = is_paragraph.cumsum() - is_paragraph >= paragraphs
    goes_on = (blocks.index <= blocks.last(label > 0.5)[-1]) | (blocks.among_peers(is_paragraph) > 0)
    return np.asarray(~(is_cut & goes_on))


def _thinned(blocks: Blocks, label: Array) -> Array:
    """Which blocks remain when the parts without content are cut short, and half of them go."""
    layout = blocks.layout
    part = layout.outermost(layout.total(label) < 0.5)
    lengths = np.random.default_rng(blocks.count).integers(-8, 9, len(layout.parent))
    return np.asarray((part == 0) | (blocks.index < (layout.first_block + lengths)[part]))


def _transliterated(layout: Layout, hints: Hints) -> Blocks:
    layout.texts = [text.translate(_TO_CYRILLIC) for text in layout.texts]
    title, description = (text.translate(_TO_CYRILLIC) for text in (hints.title, hints.description))
    return Blocks(layout, hints._replace(title=title, description=description, traits=""))


def _tokens(text: str) -> list[str]:
    return _TOKEN.findall(text.lower())


def _strip_hints(body: LexborNode) -> LexborNode:
    """The page as it would have been written before HTML5, or by a tool that hashes its class names."""
    html = _LANDMARK_TAG.sub(r"<\g<slash>div", _NAMING_ATTRIBUTE.sub("", body.html or ""))
    return LexborHTMLParser(html).body or body


def _weigh(blocks: Blocks, label: Array) -> Array:
    """A block weighs what it can cost its page's F1, with a little more for short ones."""
    size = blocks.size**0.8
    weight: Array = size / ((size * label).sum() + 0.05 * size.sum())
    return weight / max(1, weight.sum() / 3)


def _by_text(blocks: Blocks, page: Page) -> tuple[Array, Array] | None:
    truth = page.truth["main_content"] or ""
    wanted = _tokens(truth)
    split = [_tokens(text) for text in blocks.layout.texts]
    counts = np.array([len(block) for block in split])
    stream = [word for block in split for word in block]
    shingles = {tuple(wanted[at : at + SHINGLE]) for at in range(len(wanted))}
    covered = np.zeros(len(stream))
    for at in range(len(stream)):
        if tuple(stream[at : at + SHINGLE]) in shingles:
            covered[at : at + SHINGLE] = 1
    label = np.bincount(blocks.index.repeat(counts), covered, blocks.count) / np.maximum(counts, 1)
    support = _sums_around(label * counts) / (_sums_around(counts) + 1)
    lines = {" ".join(_tokens(line)) for line in truth.split("\n")}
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
    return label, weight


def _sums_around(values: Array) -> Array:
    """For each block, the sum over the four blocks on either side of it."""
    return np.convolve(values, [1, 1, 1, 1, 0, 1, 1, 1, 1])[4:-4]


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
