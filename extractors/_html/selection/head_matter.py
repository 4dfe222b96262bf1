"""The facts around a title: its label, the standfirst, key facts, and a product's price and stock."""

import re

import numpy as np

from extractors._html.selection import names
from extractors._html.selection.blocks import STOP_ENDING
from extractors._html.selection.completion import YEAR
from extractors._html.selection.layout import Array, Role, indices
from extractors._html.selection.region import Region

_FURTHEST_TEXT = 40
"""Blocks from the title to the text. Beyond this, what stands between is not the head of that text."""
_SHORT_HEAD = 6
"""In blocks."""
_LONGEST_LABEL = 40
_SHORTEST_STANDFIRST = 20
_LONGEST_FACT = 120
_MOST_FACTS = 12
_PRICE_REACH = 25
_LABELLED = re.compile(r"[^:：\d]{2,40}(?::\s|：)\s*\S")
_AMOUNT = re.compile(
    r"""
      (?: [$€£¥￥₹₽₩₺₴₪฿] | \b(?: USD | EUR | GBP | CHF | Rs\.? | Rp | kr\.? ) ) \s* \d
    | \d (?: [.,][-–] )? \s*
      (?: [$€£¥₽₺₴₫円元원]
        | (?: USD | EUR | GBP | CHF | SEK | NOK | DKK | PLN | kr | zł | Kč | Ft | lei | руб | грн )\b )
    """,
    re.VERBOSE,
)


def head_matter(region: Region, keep: Array) -> Array:
    """What stands between the title and the text and tells of that text, with the title and its label."""
    blocks, title = region.blocks, region.blocks.title
    head = np.zeros(blocks.count, bool)
    if not region.has_title:
        return head
    is_text = keep & (blocks.prose > 0) & (blocks.index > title) & ~blocks.is_heading
    # A standfirst is prose too, but has few peers.
    is_body = is_text & (blocks.among_peers(is_text) > 1)
    start = int((is_body if is_body.any() else is_text).argmax())
    if not 0 < start - title <= _FURTHEST_TEXT:
        return head
    said = {blocks.layout.texts[block] for block in range(title, start + 1) if keep[block]}
    for block in range(title + 1, start):
        text = blocks.layout.texts[block]
        if keep[block] or blocks.title_match[block] > 0.4:
            continue
        if not region.is_known_furniture[block] or blocks.is_named(names.STANDFIRST)[blocks.layout.owner[block]]:
            head[block] = _is_key_fact(region, block) or (text not in said and _is_standfirst(region, block))
            head[block] |= text not in said and start - title <= _SHORT_HEAD and _is_plain_line(region, block)
            said.add(text)
    head[title - 1] |= _has_label(region)
    for block in range(max(title - _SHORT_HEAD, 0), title):
        head[block] |= _is_notice(region, block)
    head[title] = head.any()
    return head


def _is_key_fact(region: Region, block: int) -> bool:
    """A cell of a table or of a list of definitions, or one of several lines like "Closes: 30 April"."""
    blocks, layout = region.blocks, region.blocks.layout
    is_short, is_plain = blocks.size[block] < _LONGEST_FACT, blocks.linked[block] < 0.5
    # A table that holds the title or the text lays out the page.
    around_text = blocks.within[blocks.title] | (blocks.within[region.first] & blocks.within[region.last])
    if blocks.within[block] & ~around_text & (Role.DEFINITIONS | Role.TABLE):
        return bool(is_short or is_plain)
    text = layout.texts[block]
    is_labelled = blocks.peer_size[block] > blocks.size[block] and _LABELLED.match(text)
    # Among an article's lines, a linked value is a tag or an author.
    if is_short and is_labelled and (is_plain or (blocks.linked[block] < 1 and not blocks.hints.is_article)):
        return not blocks.within[block] & Role.FIGURE
    if not (is_short and is_plain) or blocks.within[block] & Role.FIGURE:
        return False
    # One of a row of boxes, each with a name and a value.
    record, parent = blocks.record[block], blocks.ancestors[0, block]
    if record and blocks.span[record] == 2 and layout.first_block[record] > blocks.title:
        return bool(blocks.held_linked[layout.parent[record]] < 0.5 * blocks.held_size[layout.parent[record]])
    if blocks.series[parent] and blocks.span[parent] == 2 and layout.first_block[parent] > blocks.title:
        return bool(blocks.held_linked[blocks.series == blocks.series[parent]].sum() == 0)
    if 2 <= blocks.span[parent] <= _MOST_FACTS and layout.first_block[parent] > blocks.title:
        row = slice(layout.first_block[parent], layout.end_block[parent] + 1)
        has_two_texts = np.diff(layout.block_start[row]) == 2
        # Two such lines may be a byline and its date.
        is_byline = blocks.span[parent] == 2 and any(map(YEAR.search, layout.texts[row][:2]))
        if has_two_texts.all() and blocks.held_linked[parent] == 0 and not is_byline:
            return True
    return bool(region.is_named(names.KEY_FACTS)[block])


def _is_standfirst(region: Region, block: int) -> bool:
    blocks = region.blocks
    if block == blocks.title + 1 and blocks.is_heading[block] and blocks.linked[block] == 0:
        return True
    if blocks.size[block] < _SHORTEST_STANDFIRST or blocks.linked[block] > 0.5 or blocks.within[block] & Role.FIGURE:
        return False
    is_sentence = blocks.ending[block] == STOP_ENDING or blocks.is_heading[block]
    has_no_date = blocks.digits[block] < 0.15 * blocks.size[block]
    return bool(
        (block - blocks.title <= (4 if is_sentence else 1) and has_no_date)
        or blocks.in_description[block] > 0.6
        or region.is_named(names.STANDFIRST)[block]
    )


def _is_plain_line(region: Region, block: int) -> bool:
    """An event's time or place, or a status, beside the title. An article has only its byline and date there."""
    blocks = region.blocks
    if blocks.hints.is_article or blocks.ancestors[0, block] != blocks.ancestors[0, blocks.title]:
        return False
    is_plain = blocks.linked[block] == 0 and not blocks.within[block] & Role.FIGURE
    return bool(is_plain and not YEAR.search(blocks.layout.texts[block]) and not region.is_furniture[block])


def _is_notice(region: Region, block: int) -> bool:
    """A warning above the title, such as that the page is out of date."""
    blocks = region.blocks
    if not blocks.within[block] & (Role.MAIN | Role.ARTICLE) or blocks.linked[block] > 0.5:
        return False
    return bool(region.is_named(names.CALLOUT)[block] and not region.is_known_furniture[block])


def _has_label(region: Region) -> bool:
    """Whether a word such as "Opinion" or "Withdrawn" stands right above the title."""
    blocks = region.blocks
    label, container = blocks.title - 1, blocks.ancestors[0, blocks.title]
    if not container or label < blocks.layout.first_block[container] or blocks.within[label] & Role.LIST:
        return False
    is_words = blocks.size[label] < _LONGEST_LABEL and blocks.linked[label] == 0 and blocks.digits[label] < 4
    return bool(is_words and not region.is_known_furniture[label])


def price_and_stock(region: Region) -> Array:
    """The first price near the title, with the prices and the stock that stand beside it."""
    blocks, title = region.blocks, region.blocks.title
    found = np.zeros(blocks.count, bool)
    if not (region.has_title and (prices := _own_prices(region))):
        return found
    first = next((block for block in prices if block > title), prices[0])
    found[[title, *(block for block in prices if abs(block - first) <= 4)]] = True
    is_remark = (blocks.size < _LONGEST_FACT) & (blocks.control < 0.5) & (blocks.linked < 0.5) & (blocks.index > title)
    distance = np.abs(blocks.index - first)
    is_stock = region.is_named(names.STOCK)
    is_stock[blocks.layout.first_block[blocks.is_named(names.STOCK) & (blocks.span == 1)]] = True
    is_stock &= (distance < _PRICE_REACH) & ~region.is_named(names.OTHER_STORIES)
    # The stock, the unit or the tax is often just the next line, or the one after the button.
    reach = 1 + (blocks.shifted(blocks.control, -1) > 0.5)
    is_beside = (distance <= reach) & (blocks.ancestors[0] == blocks.ancestors[0, first])
    for block in indices((distance <= 4) & (blocks.control > 0.5) & (blocks.digits > 0)):
        # A drop-down list of variants, each with its price.
        found[block] |= len(_AMOUNT.findall(blocks.layout.texts[block])) > 1
    return np.asarray(found | is_remark & (is_stock | is_beside))


def _own_prices(region: Region) -> list[int]:
    blocks, layout, title = region.blocks, region.blocks.layout, region.blocks.title
    is_named = region.is_named(names.PRICE)
    is_near = (blocks.index > title - 4) & (blocks.index < title + _PRICE_REACH)
    if blocks.hints.is_product:
        is_near |= is_named & (blocks.index > title)
    is_figure = (blocks.size < _LONGEST_FACT / 2) & (blocks.linked < 0.5) & (blocks.digits > 0)
    candidates = indices(is_near & is_figure & ~blocks.is_in(Role.NAV | Role.FOOTER | Role.DIALOG))
    prices = [
        block
        for block in candidates
        if is_named[block] or (blocks.size[block] < _LONGEST_LABEL and _AMOUNT.search(layout.texts[block]))
    ]
    if not prices:
        return prices
    in_linked_card = ((blocks.held_linked > 10) & ~layout.holds(title))[blocks.record]
    is_of_another = region.is_named(names.OTHER_STORIES) | in_linked_card
    return [block for block in prices if not is_of_another[block]]
