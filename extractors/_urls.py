"""The one link resolver: a reference becomes the address that a browser would follow (the WHATWG URL Standard)."""

import re
from functools import lru_cache
from urllib.parse import quote

from ada_url import check_url, join_url, normalize_url

from extractors.text import strip_invisible

MAX_LENGTH = 4096

_WEB_SCHEMES = ("http:", "https:")
_FOLLOWABLE_SCHEMES = (*_WEB_SCHEMES, "mailto:", "tel:", "ftp:")
_SCHEME = re.compile(r"[a-zA-Z][a-zA-Z0-9+.-]*+:")
# Browsers ignore these anywhere in an address, so they must not be able to disguise a scheme.
_TABS_AND_NEWLINES = dict.fromkeys(b"\t\r\n")
# The standard lets some of these stand in a query or a fragment, where they would end a Markdown link or a cell.
_UNSAFE_IN_MARKDOWN = re.compile(r'[\x00-\x20\x7f-\xa0<>"`|\\\u2028\u2029]')

# Most references are spelt as the standard would spell them, and matching that costs a fifth of parsing it.
_NORMAL_FRAGMENT = re.compile(r"[\w.~!$&()*+,;=:@%/?-]*+", re.ASCII)
_NORMAL_FORM = re.compile(
    rf"""
    (?P<origin> https?:// (?: [a-z0-9-]++ \. )++ [a-z]++ )?
    (?P<path> (?!//) (?: / (?! \. | %2[eE] ) [\w.~!$&()*+,;=:@%-]*+ )++ )  # no dot segments
    (?P<query_and_fragment> [?\#] {_NORMAL_FRAGMENT.pattern} )?
    """,
    re.ASCII | re.VERBOSE,
)


def resolve(base_url: str, reference: str) -> str:
    """The address that `reference` leads to, safe to write in Markdown. Empty if a reader could not follow it.

    A relative reference stays relative when `base_url` is unknown.
    """
    if len(reference) > MAX_LENGTH:
        return ""
    if len(base_url) > MAX_LENGTH:
        return _join("", reference) if has_scheme(reference) else ""
    if normal := _NORMAL_FORM.fullmatch(reference):
        if normal["origin"]:
            return reference
        if root := _join(base_url, "/"):
            return root.removesuffix("/") + reference
    # A manual links to many places in a few pages, so each page's address is worked out once.
    page, sign, fragment = reference.partition("#")
    if fragment and _NORMAL_FRAGMENT.fullmatch(fragment):
        address = _join(base_url, page + sign)
        return address and address + fragment
    return _join(base_url, reference)


def resolve_page(base_url: str, reference: str) -> str:
    """As `resolve`, but only for what can be fetched: no mail address or telephone number."""
    address = resolve(base_url, reference)
    return address if address.startswith(_WEB_SCHEMES) or not has_scheme(address) else ""


def has_scheme(reference: str) -> bool:
    return _SCHEME.match(reference) is not None


@lru_cache(maxsize=256)
def _join(base_url: str, reference: str) -> str:
    if not reference.isprintable():
        reference = strip_invisible(reference).translate(_TABS_AND_NEWLINES)
    reference = reference.strip()
    if has_scheme(reference) and not reference.lower().startswith(_FOLLOWABLE_SCHEMES):
        return ""
    try:
        if _is_absolute(base_url):
            address = join_url(base_url, reference)
        else:
            address = normalize_url(reference) if has_scheme(reference) else reference
    except ValueError:
        return ""
    return _UNSAFE_IN_MARKDOWN.sub(_percent_encoded, address)


@lru_cache(maxsize=16)
def _is_absolute(base_url: str) -> bool:
    """Whether references can be resolved against `base_url`. A saved file's links lead to the files beside it."""
    return base_url.lower().startswith((*_WEB_SCHEMES, "ftp:", "file:")) and check_url(base_url)


def _percent_encoded(character: re.Match[str]) -> str:
    return quote(character[0])
