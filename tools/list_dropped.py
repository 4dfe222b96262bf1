"""List, by kind, what selection drops between the first and the last block that it keeps. Needs no labels.

    python -m tools.list_dropped CORPUS... [--manuals MANUALS] [--show KIND]

It also lists kept headings that have lost their body, and notes that have been dropped though their mark was kept.
Furniture belongs in the list. Any other kind may be a lost fact: read its samples.
"""

import argparse
import random
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from extractors import ExtractOptions, NoContent
from extractors._html.prepare import prepare
from extractors._html.selection import read_hints
from extractors._html.selection.blocks import Blocks
from extractors._html.selection.footnotes import cited_fragments, elements_named
from extractors._html.selection.layout import Array, Layout, LayoutTooLarge, Role
from extractors._html.selection.model import Model, shipped_model
from extractors._html.selection.region import Region
from extractors._html.selection.verdict import judge
from tools.corpora import Page, read_corpus, read_manuals

KINDS_BY_ROLE = {
    Role.PRE: "code",
    Role.HEADING: "heading",
    Role.FIGURE: "caption",
    Role.QUOTE: "quotation",
    Role.DEFINITIONS: "definition",
    Role.TABLE: "cell",
    Role.LIST: "list item",
}


class Dropped(NamedTuple):
    kind: str
    page: str
    text: str


def dropped_inside(page: Page, model: Model) -> Iterator[Dropped]:
    try:
        prepared = prepare(page.body, page.url, page.content_type)
        layout = Layout(prepared.body)
    except (NoContent, LayoutTooLarge):
        return
    if not layout.texts:
        return
    hints = read_hints(prepared, page.url)
    verdict = judge(layout, hints, ExtractOptions(), model)
    kept = np.flatnonzero(verdict.shown)
    if not len(kept):
        return
    blocks = Blocks(layout, hints)
    region = Region(blocks, model.score_lexicons(blocks), verdict.shown)
    kept_texts = {layout.texts[block] for block in kept}
    for kind, block in _loose_ends(blocks, verdict.shown):
        yield Dropped(kind, page.name, " / ".join(layout.texts[block : block + 2]))
    for block in range(kept[0], kept[-1]):
        if verdict.shown[block]:
            continue
        if verdict.thread:
            kind = "furniture: frame of a post"
        elif layout.texts[block] in kept_texts:
            kind = "copy of kept text"
        else:
            kind = _kind(region, block)
        yield Dropped(kind, page.name, " ".join(layout.texts[block].split()))


def _loose_ends(blocks: Blocks, shown: Array) -> Iterator[tuple[str, int]]:
    is_text = ~blocks.is_heading
    section = blocks.is_heading.cumsum()
    has_lost_all = (np.bincount(section, is_text) > 0) & (np.bincount(section, is_text & shown) == 0)
    # A linked heading is a card's title, and what stands under the page's title is often only its byline.
    is_plain = blocks.is_heading & (blocks.linked < 0.5) & (blocks.index > blocks.title)
    for block in np.flatnonzero(shown & is_plain & has_lost_all[section]):
        yield "loose end: heading without its body", block
    for note in sorted(elements_named(blocks, cited_fragments(blocks, shown))):
        if (block := blocks.layout.first_block[note]) < blocks.count and not shown[block]:
            yield "loose end: note of a kept mark", block


def _kind(region: Region, block: int) -> str:
    blocks = region.blocks
    if region.is_known_furniture[block]:
        return "furniture: by role or known name"
    if region.is_furniture[block]:
        return "furniture: by learned name or heading"
    plain_kind = "prose" if blocks.prose[block] else "link" if blocks.linked[block] > 0.8 else "short line"
    kind = next((kind for role, kind in KINDS_BY_ROLE.items() if blocks.within[block] & role), plain_kind)
    return f"{kind} among paragraphs" if region.levels_from_text[block] <= 1 else f"{kind} in a box"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", nargs="*", type=Path, help="folders in the layout of WCXB")
    parser.add_argument("--manuals", type=Path, help="the usr/share with tools/manuals.json's packages")
    parser.add_argument("--every", type=int, default=1, help="take only every Nth page")
    parser.add_argument("--show", default="among paragraphs", help="give samples of the kinds that have these words")
    parser.add_argument("--samples", type=int, default=8, help="how many of each kind, each from another page")
    args = parser.parse_args()
    pages = [page for folder in args.corpora for page in read_corpus(folder)]
    if args.manuals:
        pages += read_manuals(args.manuals, train=False)
    pages = pages[:: args.every]
    by_kind: dict[str, list[Dropped]] = defaultdict(list)
    for page in pages:
        for dropped in dropped_inside(page, shipped_model()):
            by_kind[dropped.kind].append(dropped)
    print(f"{f'dropped from {len(pages)} pages':40} {'blocks':>7} {'pages':>6} {'characters':>11}")
    for kind, found in sorted(by_kind.items()):
        one_a_page = list({each.page: each for each in found}.values())
        print(f"{kind:40} {len(found):7} {len(one_a_page):6} {sum(len(each.text) for each in found):11}")
        if args.show in kind:
            for each in random.Random(1).sample(one_a_page, min(args.samples, len(one_a_page))):
                print(f"    {each.page[-24:]}: {each.text[:100]!r}")


if __name__ == "__main__":
    main()
