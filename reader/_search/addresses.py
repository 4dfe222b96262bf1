"""The web addresses in a sentence."""

import re

ADDRESS = re.compile(
    r"""
    https?:// [\w\[]
    (?:
        (?! [,;]https?:// | \]\( )              # It ends before the next one in a list or a Markdown link,
        [^\s<>"`“”，。、；：？！（）「」『』【】]  # and at the punctuation of scripts that use no spaces.
    )*
    """,
    re.IGNORECASE | re.VERBOSE,
)
_OPENERS = {")": "(", "]": "["}


def addresses_in(sentence: str) -> list[str]:
    return list(dict.fromkeys(map(_without_punctuation, ADDRESS.findall(sentence))))


def _without_punctuation(url: str) -> str:
    """`url`, without the marks that close its sentence or a bracket around it."""
    while (last := url[-1]) in ".,;:!?'’*" or (last in _OPENERS and url.count(last) > url.count(_OPENERS[last])):
        url = url[:-1]
    return url
