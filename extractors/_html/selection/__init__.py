"""Decides which blocks of a page are its main content.

A block is a paragraph, a heading, a list item, a cell or a listing. Linear models score class names and words. A small
neural network then judges each block by those scores, its text and its place, and by what it hears from the blocks
around it. Each page's threshold gives the best expected F1, and rules overrule it.
"""

from selectolax.lexbor import LexborNode

from extractors._document import ExtractOptions
from extractors._html.selection.explanation import explain
from extractors._html.selection.hints import Hints, read_hints
from extractors._html.selection.layout import Layout, LayoutTooLarge
from extractors._html.selection.model import shipped_model
from extractors._html.selection.pruning import prune_landmarks
from extractors._html.selection.verdict import Selected, judge

__all__ = ["Hints", "explain", "read_hints", "select"]


def select(body: LexborNode, hints: Hints, options: ExtractOptions) -> Selected:
    """Remove from `body` all that is not main content."""
    try:
        layout = Layout(body)
    except LayoutTooLarge:
        return Selected(prune_landmarks(body), [])
    if not layout.texts:
        return Selected("", [])
    return judge(layout, hints, options, shipped_model()).apply()
