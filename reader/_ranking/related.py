"""English words that can stand in for a query's own, since a question seldom uses its answer's words.

`related_words.txt` is model-written. Words on one line stand in for each other. With a colon, those on its right stand
in for those on its left only. An underscore joins the words of an idiom.

The list is not to grow: more words, and lists for seven other languages, answer no more queries outside the sets that
their writer has seen. A caller that knows the subject supplies far better synonyms.
"""

from collections import defaultdict
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from reader._ranking.terms import stem


@cache
def related_words(language: str) -> Mapping[str, tuple[str, ...]]:
    """For the stem of a word, or the stems of an idiom joined by spaces, the stems of its stand-ins."""
    if language != "english":
        return {}
    stemmed = cache(lambda word: stem(word.lower(), language))
    table: defaultdict[str, dict[str, None]] = defaultdict(dict)
    for line in Path(__file__).with_name("related_words.txt").read_text("utf-8").splitlines():
        if not line.startswith("#"):
            asked, _, answered = line.partition(":")
            stand_ins = dict.fromkeys(stemmed(word) for word in (answered or asked).split() if "_" not in word)
            for entry in asked.split():
                table[" ".join(map(stemmed, entry.split("_")))].update(stand_ins)
    return {key: tuple(other for other in stand_ins if other != key) for key, stand_ins in table.items()}
