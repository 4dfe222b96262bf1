"""anydoc joins a subscript to its base. So it passes through between two private characters, and is written after."""

import re

START, END = "\ue003", "\ue004"

_MARKED = re.compile(
    rf"""
      {START} (?P<lowered> [^{START}{END}\n]{{1,20}}+ ) {END}
    | [{START}{END}]        # Anything longer is small print.
    """,
    re.VERBOSE,
)
_EMPHASIS = "*~"


def marked(lowered: str) -> str:
    """Its spaces stay outside the marks."""
    core = lowered.strip()
    return lowered.replace(core, f"{START}{core}{END}", 1) if core else lowered


def write_subscripts(markdown: str) -> str:
    """As in a page of HTML: people search for `CO2`, but `xi` could be a name and `1012` a number."""

    def written(found: re.Match[str]) -> str:
        lowered = found["lowered"] or ""
        before = found.string[max(0, found.start() - 8) : found.start()].rstrip(_EMPHASIS)[-1:]
        stays_plain = not lowered or not before.strip() or (lowered.isdigit() and not before.isdigit())
        return lowered if stays_plain else f"<sub>{lowered}</sub>"

    return _MARKED.sub(written, markdown.replace(END + START, ""))
