"""Keeps documentation whole. To a coding agent a lost line costs more than a stray one."""

import numpy as np

from extractors._html.selection.blocks import Blocks
from extractors._html.selection.features import LexiconScores
from extractors._html.selection.layout import Array, Role

# Classes that documentation generators write. Each is on too few sites for the model to have learned it.
_CONTAINERS = frozenset(
    {"bodywrapper", "docblock", "ltx_document", "markdown-body", "md-content__inner", "mw-parser-output", "refentry"}
    | {"rst-content", "sect1", "sl-markdown-content", "headertitle", "theme-doc-markdown", "titlepage", "vp-doc"}
)
_FURNITURE = frozenset(
    {"catlinks", "docnav", "md-feedback", "md-source-file", "nav-panel", "navbox", "navfooter", "navheader", "navpath"}
    | {"prev-next-area", "printfooter", "sphinxsidebar", "t-navbar", "theme-doc-footer"}
)
_CODE_SHARE = 0.1
_BANNER = 0.1
"""The chance up to which a block above the text is the site's."""
_LANDMARKS = Role.NAV | Role.FOOTER | Role.DIALOG | Role.FORM


def is_documentation(blocks: Blocks, scores: LexiconScores, chance: Array) -> bool:
    """Whether the page is a manual, a README, a paper, a wiki page or any other text that is rich in code."""
    has_code = blocks.is_in(Role.PRE) | (blocks.code > 0)
    return bool(
        scores.chance_of("documentation") > 0.5
        or (has_code * chance).sum() > _CODE_SHARE * chance.sum()
        or blocks.layout.names_among(_CONTAINERS)
    )


def whole_document(blocks: Blocks, scores: LexiconScores, chance: Array, likely: Array) -> Array:
    """The `likely` blocks and all others in their container, except in parts that are plainly chrome."""
    layout = blocks.layout
    # The chance is squared, so that a long menu of unlikely blocks adds up to nothing.
    amounts = np.array([chance**2, np.ones(blocks.count), blocks.linked, blocks.fragment, blocks.is_in(Role.PRE)])
    content, size, linked, jumps, code = layout.total(amounts * blocks.size)
    holds_most = blocks.holding_most(content, 0.9)
    root = blocks.container_among(holds_most)
    inside = blocks.held_by(root)
    # A manual page's NAME, or a table that sums up the entries, may stand between the title and the container.
    is_table = blocks.is_in(Role.TABLE) & (chance[blocks.heading] > _BANNER) & (blocks.heading > blocks.title)
    is_summary = is_table | (chance > _BANNER) & (blocks.linked < 0.5)
    inside |= is_summary & (blocks.index > blocks.title) & (blocks.index < layout.first_block[root])
    if not layout.roles[root] & (Role.MAIN | Role.ARTICLE):
        # On a page without a container for its text, the site's banner stands beside that text.
        inside &= blocks.index >= min(blocks.next(chance > _BANNER)[0], blocks.next(blocks.is_heading)[0])

    likelihood = np.sqrt(content.clip(0) / (size + 1e-9))
    interrupts = (layout.first_block > blocks.next(likely)[0]) & (layout.end_block <= blocks.last(likely)[-1])
    is_named_as_chrome = (scores.name < -0.7) | layout.has_role(Role.ASIDE)
    is_chrome = (
        layout.has_role(_LANDMARKS) & (likelihood < 0.5)
        | is_named_as_chrome & (likelihood < 0.2) & (~interrupts | (linked > 0.3 * size))
        | layout.has_role(Role.LIST) & (jumps > 0.8 * size) & (blocks.span > 2) & (likelihood < 0.5)
    )
    is_chrome &= layout.has_role(Role.BLOCK) & ~holds_most & (code < 1)
    is_chrome &= ~layout.is_named("footnote", "=note")
    is_furniture = layout.has_class(_FURNITURE) & ~holds_most
    chrome, furniture = layout.covered(is_chrome), layout.covered(is_furniture)
    # An example may stand in a field that the reader can edit, or on a button that copies it.
    is_example = (blocks.code > 0) | layout.is_named("<textarea")[layout.owner]
    keep: Array = (likely | inside & ~chrome & ((blocks.control < 1) | is_example)) & ~furniture
    keep[blocks.title] |= bool(blocks.is_heading[blocks.title] and blocks.title_match[blocks.title] > 0.3)
    keep |= inside & blocks.is_heading & (blocks.title_match > 0.5) & ~furniture
    return keep
