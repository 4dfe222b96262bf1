"""Text to index terms: words, the parts of identifiers, and their stems."""

import re
import threading
import unicodedata
from collections.abc import Callable
from functools import lru_cache

from reader._ranking.languages import language_of

UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005\u3041-\u30fa\u30fc-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff"
)
"""Scripts without spaces, and Korean, whose particles cling to its words. They are searched by substring."""
_MARKS = "\u0300-\u036f\u0591-\u05bd\u05c1-\u05c7\u0610-\u061a\u064b-\u065f\u0670\u0900-\u0963\u0966-\u0dff"
_LONGEST_WORD = 80

_WORD = re.compile(rf"[\w{_MARKS}]++(?:-[\w{_MARKS}]++)*")
_ASCII_WORD = re.compile(r"\w++(?:-\w++)*", re.ASCII)
UNSPACED_RUN = re.compile(f"[{UNSPACED}]++")
_PIECE_BOUNDARY = re.compile(
    r"""
      [-_]+
    | (?<=[a-z\d]) (?=[A-Z])            # max|Retries
    | (?<=[A-Z]) (?=[A-Z][a-z]{2})      # HTTP|Server
    """,
    re.VERBOSE,
)
# Accents and the vowel signs of Arabic and Hebrew are optional in writing. Those of Indic scripts are not.
_OPTIONAL_MARK = re.compile("[\u0300-\u036f\u0591-\u05c7\u0610-\u061a\u0640\u064b-\u065f\u0670\u093c]")
_INVISIBLE = re.compile("[\u00ad\u200b-\u200d\u2060]")
_ARABIC_ARTICLE = re.compile("^[وف]?(?:[بك]?ال|لل)(?=...)")

_stemmers = threading.local()


def normal(text: str) -> str:
    return text if text.isascii() else _INVISIBLE.sub("", unicodedata.normalize("NFKC", text))


def words(text: str) -> list[str]:
    """The words of `normal` text in spaced scripts. An identifier with hyphens or underscores is one word."""
    return _ASCII_WORD.findall(text) if text.isascii() else _WORD.findall(UNSPACED_RUN.sub(" ", text))


def pieces(word: str) -> list[str]:
    """`max` and `retries`, for `maxRetries`, `max_retries` or `max-retries`."""
    if word.isalnum() and word[1:].islower():
        return [word[:_LONGEST_WORD].lower()]
    return [piece.lower() for piece in _PIECE_BOUNDARY.split(word[:_LONGEST_WORD]) if piece]


def bare(word: str) -> str:
    """A lower-case word without the marks that people leave out when they type."""
    if word.isascii():
        return word
    return _OPTIONAL_MARK.sub("", unicodedata.normalize("NFD", word.replace("ß", "ss").replace("ँ", "ं")))


def stem(word: str, latin: str) -> str:
    """The index term for a lower-case word. Words in Latin letters are taken to be in the language `latin`."""
    language = language_of(word, latin)
    if language == "arabic":
        word = _ARABIC_ARTICLE.sub("", _OPTIONAL_MARK.sub("", word))
    elif language == "english" and len(word) > 6:
        word = re.sub(r"is(e[ds]?|ing|ations?)$", r"iz\1", word) if "is" in word else word
    return bare(_stemmer(language)(word))


def forms(word: str, latin: str) -> tuple[tuple[str, str], ...]:
    """Its pieces and, if there are several, all of them run together. Each comes with its stem."""
    return _forms(word[:_LONGEST_WORD], latin)


@lru_cache(maxsize=20_000)
def _forms(word: str, latin: str) -> tuple[tuple[str, str], ...]:
    """Remembered, since the pages of a site share most of their words."""
    found = pieces(word)
    return tuple((form, stem(form, latin)) for form in ([*found, "".join(found)] if len(found) > 1 else found))


def _stemmer(language: str) -> Callable[[str], str]:
    # A stemmer has state, so each thread has its own.
    stemmers: dict[str, Callable[[str], str]] = _stemmers.__dict__
    if language not in stemmers:
        import snowballstemmer  # Imported on use: it loads every language, and a map is packed without stems.

        if language not in snowballstemmer.algorithms():
            return stemmers.setdefault(language, str)
        stemmer = snowballstemmer.stemmer(language)
        # PyStemmer would keep 10,000 words for each thread and language, and be the slower for it.
        stemmer.maxCacheSize = 0
        stemmers[language] = stemmer.stemWord
    return stemmers[language]
