"""The words by which class names, ids and microdata say what an element is. Sites use them in every language."""

from bisect import bisect
from functools import cache

import numpy as np

from extractors._html.selection.layout import Array
from extractors._html.selection.words import STEM, Words


class NameList:
    """Words, separated by spaces. One that ends in `*` matches every word that starts with it."""

    def __init__(self, listed: str) -> None:
        self.bit = 1 << len(_LISTS)
        self.ranges = [_range_of(entry) for entry in listed.split()]
        _LISTS.append(self)


_LISTS: list[NameList] = []


def _range_of(entry: str) -> tuple[int, int]:
    """The stems that `entry` matches, as integers in the order of the alphabet: the first, and the first beyond."""
    start = entry.removesuffix("*").encode()[:STEM]
    first = int.from_bytes(start.ljust(STEM, b"\0"))
    return first, first + (1 << 8 * (STEM - len(start)) if entry.endswith("*") else 1)


@cache
def _stretches() -> tuple[Array, Array]:
    """The alphabet, cut wherever a range starts or ends, and the bits of the lists that match each stretch."""
    cuts = sorted({cut for each in _LISTS for bounds in each.ranges for cut in bounds})
    bits = np.zeros(len(cuts) + 1, np.int64)
    for each in _LISTS:
        for first, end in each.ranges:
            bits[bisect(cuts, first) : bisect(cuts, end)] |= each.bit
    return np.array(cuts, np.uint64), bits


def list_bits(names: Words) -> Array:
    """For each of `names`, the `bit` of every list that has one of its words. One search serves all the lists."""
    cuts, bits = _stretches()
    of_words = bits[cuts.searchsorted(names.stems.byteswap(), side="right")]
    (listed,) = of_words.nonzero()
    found = np.zeros(len(names.counts), np.int64)
    np.bitwise_or.at(found, names.string[listed], of_words[listed])
    return found


_OTHER_STORIES = """
    related* recommen* similar popular trending mostread readmore readnext upnext recirc* outbrain taboola yarpp crp
    upsell* crosssel*
"""
OTHER_STORIES = NameList(_OTHER_STORIES)
FURNITURE = NameList(
    _OTHER_STORIES
    + """
    ad ads adv advert* adsense sponsor* promo* cta newslett* subscri* signup donat* paywall affiliat*
    share* sharing social* follow addthis addtoany like likes rating* vote* react reaction* feedback toolbar tools
    nav navbar navigati* menu* breadcru* paginati* pager prev previous next toc skip tags taglist categori*
    comment* disqus respond reply author* byline* bio avatar cookie* consent modal popup tooltip player controls
    """
)
SIDEBAR = NameList("sidebar")
REFERENCES = NameList(
    """
    footnote* endnote* biblio bibliogr* referenc* reflist citation* sources literatu* download* attachme* correcti*
    """
)
NOTES = NameList("footnote* endnote* sidenote*")
STANDFIRST = NameList(
    "standfir* lead lede dek deck subtitle subhead* perex chapo chapeau entradil* intro* summary abstract"
)
KEY_FACTS = NameList("fact facts factbox infobox keyfacts keypoint* takeaway* highligh* glance tldr specs")
CALLOUT = NameList("callout* admoniti* alert notice note warning hint tip spoiler")
CAPTION = NameList("caption*")
PRICE = NameList("price* pricing preis* prix precio* prezzo")
STOCK = NameList("stock instock outofsto* availabi* inventor* soldout sku")
COMMENTS = NameList("comment comments commentl* kommenta* replies")
WRITER = NameList("author authorna* user username poster creator commente* nick nickname")
PROMOTION = NameList("promo teaser")
NEXT = NameList("next upnext infinite")
STORY = NameList("<article article* post story entry hentry news")
