"""The words by which class names, ids and microdata say what an element is. Sites use them in every language."""

import numpy as np

from extractors._html.selection.layout import Array
from extractors._html.selection.words import STEM, Words


class NameList:
    """Words, separated by spaces. One that ends in `*` matches every word that starts with it."""

    def __init__(self, listed: str) -> None:
        entries = listed.split()
        beginnings = [entry.removesuffix("*").encode()[:STEM] for entry in entries]
        lengths = [
            len(start) if entry.endswith("*") else STEM for entry, start in zip(entries, beginnings, strict=True)
        ]
        self._stems = np.array(beginnings, f"S{STEM}").view("<u8")[:, None]
        self._masks = np.array([(1 << 8 * length) - 1 for length in lengths], np.uint64)[:, None]

    def find(self, names: Words) -> Array:
        """Whether each of `names` has a listed word."""
        matches = (names.stems & self._masks == self._stems).any(axis=0)
        return np.bincount(names.string, matches, len(names.counts)) > 0


_OTHER_STORIES = """
    related* recommen* similar popular trending mostread readmore readnext upnext recirc* outbrain taboola yarpp crp
    upsell* crosssel*
"""
OTHER_STORIES = NameList(_OTHER_STORIES)
FURNITURE = NameList(
    _OTHER_STORIES
    + """
    ad ads adv advert* adsense sponsor* promo* cta newslett* subscri* signup donat* paywall
    share* sharing social* follow addthis addtoany like likes rating* vote* react reaction* feedback toolbar tools
    nav navbar navigati* menu* breadcru* paginati* pager prev previous next toc skip tags taglist categori* sidebar
    comment* disqus respond reply author* byline* bio avatar cookie* consent modal popup tooltip player controls
    """
)
REFERENCES = NameList(
    "footnote* endnote* biblio bibliogr* referenc* reflist citation* sources literatu* download* attachme*"
)
STANDFIRST = NameList(
    "standfir* lead lede dek deck subtitle subhead* perex chapo chapeau entradil* intro* summary abstract"
)
KEY_FACTS = NameList("fact facts factbox infobox keyfacts keypoint* takeaway* highligh* glance tldr specs")
CALLOUT = NameList("callout* admoniti* alert notice note warning hint tip spoiler")
CAPTION = NameList("caption*")
PRICE = NameList("price* pricing preis* prix precio* prezzo")
STOCK = NameList("stock instock outofsto* availabi* inventor* soldout")
STORY = NameList("<article article* post story entry hentry news")
