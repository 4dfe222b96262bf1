"""Names and words, against a site's titles."""

import random

import pytest

from extractors.indexes import MapEntry
from reader._ranking.name_index import NameIndex, pack
from reader._ranking.name_search import best_matches

SITE = "https://example.com/"
PAGES = {
    "String": "java.lang.String",
    "Strings": "java.lang.StringBuilder",
    "List": "java.util.List",
    "fit": "Solving linear least squares systems",
    "http": "HTTP",
    "net": "Net",
    "zh": "数据库事务",
}
INNER = [
    ("String#a", "java.lang.String.getBytes()", "symbol"),
    ("String#b", "java.lang.String.getBytes(Charset)", "symbol"),
    ("String#c", "java.lang.String.String(byte[])", "symbol"),
    ("Strings#a", "java.lang.StringBuilder.getBytes()", "symbol"),
    ("String#d", "java.lang.String.list()", "symbol"),
    ("http#s", "Class: http.Server", "section"),
    ("net#s", "Class: net.Server", "section"),
    ("net#l", "listen(port)", "section"),
    ("http#l", "listen(port)", "section"),
]


def index_of(pages, inner):
    entries = [MapEntry(SITE + path, title, "page", "keepalive" * (path == "net")) for path, title in pages.items()]
    return NameIndex(pack(entries + [MapEntry(SITE + path, title, kind) for path, title, kind in inner]))


@pytest.mark.parametrize(
    ("query", "best"),
    [
        ("String.getBytes", "String#a"),
        ("string#getbytes(charset)", "String#b"),
        ("StringBuilder getBytes", "Strings#a"),
        ("class String", "String"),
        ("List<E>", "List"),
        ("how to solve a least square system", "fit"),
        ("http.Server", "http#s"),
        ("net.listen", "net#l"),
        ("keepalive", "net"),
        ("事务", "zh"),
    ],
)
def test_the_best_match(query, best):
    assert best_matches([index_of(PAGES, INNER)], query, 3)[0].entry.url == SITE + best


def test_any_title_is_found_by_itself_and_any_query_is_taken():
    chance = random.Random(3)
    names = sorted({".".join("".join(chance.choices("abcDE", k=3)) for _ in range(2)) for _ in range(300)})
    index = index_of(PAGES, [(f"net#{name}", name, "symbol") for name in names])
    for name in names[::5]:
        assert best_matches([index], name, 1)[0].entry.title == name
    for _ in range(300):
        assert len(best_matches([index], "".join(chance.choices("a. :(<>)#/-_事!`", k=chance.randrange(1, 9))), 3)) <= 3
