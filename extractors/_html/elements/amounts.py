"""Prices whose units, cents and currency are blocks, which a style sheet sets in one line."""

from itertools import pairwise

from selectolax.lexbor import LexborNode

from extractors._html.elements.builder import Builder, Visit, block
from extractors._html.elements.currency import AMOUNT, CENTS, CENTS_WORDS, CURRENCY, decimal_mark_after
from extractors._html.elements.nodes import class_words, short_text
from extractors._html.parsing.tree import children


def in_blocks(node: LexborNode, out: Builder) -> Visit | None:
    parts = children(node)
    if not 1 < len(parts) < 5 or any(part.tag != "div" for part in parts) or node.text(deep=False).strip():
        return block(node, out)
    texts = [short_text(part) or "?" for part in parts]
    signs = [text for text in texts if CURRENCY.fullmatch(text)]
    for at, (units, cents) in enumerate(pairwise(texts)):
        amount = AMOUNT.fullmatch(units.rstrip(".,"))
        if amount is None or not CENTS.fullmatch(cents.lstrip(".,")) or len(signs) != len(texts) - 2:
            continue
        is_marked = units[-1] in ".," or cents[0] in ".,"
        if is_marked or signs or CENTS_WORDS & class_words(parts[at + 1]):
            whole = units + ("" if is_marked else decimal_mark_after(amount)) + cents
            out.start_block()
            out.text(" ".join(["".join(texts[:at]) + whole, *texts[at + 2 :]]))
            out.block_boundary()
            return None
    return block(node, out)
