"""Gives lines their heading levels: from the bookmarks where there are any, and from the type otherwise."""

import math
import re
from collections import Counter, defaultdict
from itertools import groupby

from extractors._formats.pdf.layout import Body
from extractors._formats.pdf.loading import Bookmark
from extractors._formats.pdf.page import Line, PdfPage, Stretch, Word
from extractors._formats.pdf.signs import CAPTION, LEADER

_LONGEST_TAGGED = 250
_LARGER = 1.12
"""Type that is this many times the size of the text stands out from it."""
_NOT_WORD = re.compile(r"[\W_]+")
_LABEL = re.compile(
    r"""(?: (?:chapter | appendix | part | section) [ ] )?
        (?: [A-Z] | [IVX]{1,5} | \d{1,3} ) (?:\.\d{1,3})*  # B, IV or 2.1
        [.:]? (?:[ ] | $)""",
    re.VERBOSE | re.IGNORECASE,
)
_NUMBERED = re.compile(
    r"""(?: \d{1,2} | [A-Z](?=\.\d) | [IVX]{1,4}(?=\.) )
        (?P<deeper> (?:\.\d{1,2})* ) \.? [ ]+
        [^\W\d]  # the title's first letter""",
    re.VERBOSE,
)
_NUMBERED_IN_CAPITALS = re.compile(
    r"""(?: [IVX]{1,4}\. | \d{1,2}(?:\.\d{1,2})*\.? ) [ ]  # II. or 2.1
        [A-Z]{2} [A-Z\ ,:&'’/-]{2,70} [A-Z]""",
    re.VERBOSE,
)
_MATHEMATICS = re.compile("[\U0001d400-\U0001d7ff].*=")
_CALLOUTS = ("Note", "Tip", "Warning", "Caution", "Important")
_LETTERS = re.compile(r"[^\W\d_]{2}")


def mark_headings(pages: list[PdfPage], bookmarks: list[Bookmark], body: Body) -> str | None:
    """Returns the largest heading of the first page, which is likely to be the title."""
    by_page: defaultdict[int, list[Bookmark]] = defaultdict(list)
    for bookmark in bookmarks:
        by_page[bookmark.page].append(bookmark)
    tagged = 0
    for page in pages:
        tagged += _apply_tags(page)
        _join_wrapped(page, body)
        if page.number in by_page:
            _apply_bookmarks(page, by_page[page.number][:200], body)
    first_page = pages[0].lines
    titles = [line for at, line in enumerate(first_page) if line.level or _looks_like_heading(first_page, at, body)]
    _apply_type(pages, body, declared=tagged >= max(3, len(pages) / 6))
    _close_gaps(pages)
    return max(titles, key=lambda line: line.size).text if titles else None


def _apply_tags(page: PdfPage) -> int:
    """Returns the number of headings that the page's structure tags declare."""
    owners = {mark: index for index, (_, marks) in enumerate(page.tags.headings) for mark in marks}
    if not owners:
        return 0
    lines: list[Line] = []
    count = 0
    for owner, group in groupby(page.lines, lambda line: owners.get(line.words[-1].mark)):
        own = list(group)
        text = " ".join(line.text for line in own)
        # Authors also give a heading's style to whole paragraphs.
        if owner is None or len(text) > _LONGEST_TAGGED or LEADER.search(text) or not any(map(str.isalnum, text)):
            lines += own
            continue
        heading = own[-1]
        heading.stretches, heading.code = [Stretch(own[0].left, heading.right, text)], ""
        heading.level = page.tags.headings[owner][0]
        lines.append(heading)
        count += 1
    page.lines = lines
    return count


def _join_wrapped(page: PdfPage, body: Body) -> None:
    """Make one line of a title that wraps, or that stands under its label ("Chapter 3")."""
    joined: list[Line] = []
    for line in page.lines:
        last = joined[-1] if joined else None
        if (
            last
            and not (last.level or line.level or last.rows or line.rows)
            and _is_large(last, body)
            and _is_large(line, body)
            and len(last.text) < 200
        ):
            wraps = last.size == line.size and 0 < line.y - last.y < 1.45 * line.size and not _NUMBERED.match(line.text)
            labels = " " in last.text and _LABEL.fullmatch(last.text) and 0 < line.y - last.y < 4 * line.size
            if (wraps or labels) and not LEADER.search(last.text + line.text):
                hyphenated = last.text.endswith("-") and line.text[0].islower()
                text = last.text[:-1] + line.text if hyphenated else f"{last.text} {line.text}"
                line.stretches, line.code = [Stretch(last.left, line.right, text)], ""
                joined.pop()
        joined.append(line)
    page.lines = joined


def _is_large(line: Line, body: Body) -> bool:
    """A listing may be set a little larger than the text around it."""
    return line.size > (1.3 if line.code and not (line.bold or body.monospaced) else _LARGER) * body.size


def _key(text: str) -> str:
    return _NOT_WORD.sub("", text).lower()


def _keys(text: str) -> set[str]:
    label = _LABEL.match(text)
    return {_key(text), _key(text[label.end() :]) if label else ""} - {""}


def _apply_bookmarks(page: PdfPage, bookmarks: list[Bookmark], body: Body) -> None:
    tagged = {line for line in page.lines if line.level}
    named: defaultdict[str, list[Line]] = defaultdict(list)
    for line in page.lines:
        for key in _keys(line.text) | _keys(line.stretches[0].text):
            named[key].append(line)
    for mark in bookmarks:
        alike = [line for key in sorted(_keys(mark.title)) for line in named[key] if not line.rows]
        if any(line in tagged for line in alike):
            continue
        found = [line for line in alike if not line.level]
        below = [line for line in page.lines if mark.y is None or line.y >= mark.y - 2]
        if not found:
            found = [line for line in below[:3] if not line.level and _overlaps(line, mark.title, body)]
        if found:
            best = max(found, key=lambda line: (line.size, line.bold, -abs(line.y - (mark.y or page.top))))
            best.level = mark.level
        elif mark.title and page.lines and tagged.isdisjoint(below[:3]):
            # The page words it differently. A section that can be asked for is worth a repeated title.
            at = next((i for i, line in enumerate(page.lines) if below and line is below[0]), len(page.lines))
            page.lines.insert(
                at, Line([Word(0, 0, mark.title)], [Stretch(0, 0, mark.title)], page.top, body.size, level=mark.level)
            )


def _overlaps(line: Line, title: str, body: Body) -> bool:
    """Whether a line that looks like a heading holds the title, or the start of it."""
    if line.rows or not (line.bold or line.size > 1.05 * body.size):
        return False
    return any(own in key or key.startswith(own) or key in own for own in _keys(line.text) for key in _keys(title))


def _apply_type(pages: list[PdfPage], body: Body, *, declared: bool) -> None:
    known: defaultdict[float, Counter[int]] = defaultdict(Counter)
    candidates: list[Line] = []
    for page in pages:
        found = []
        for index, line in enumerate(page.lines):
            if line.level:
                known[line.size][line.level] += 1
            elif _looks_like_heading(page.lines, index, body):
                found.append(line)
        if page is pages[0] and len(pages) > 1:
            found = _without_byline(found, page, body)
        if declared:
            # Where the author has marked the headings, other bold lines are labels, unless they are numbered.
            found = [line for line in found if _NUMBERED.match(line.text)]
        candidates += found
    levels = _rank(Counter(line.size for line in candidates), known)
    sections = {line.size for line in candidates if line.text.isupper() or _NUMBERED.match(line.text)}
    margin = min((line.left for line in candidates), default=0)
    for line in candidates:
        line.level = levels[line.size]
        if line.size <= _LARGER * body.size:
            # Bold lines of one size: a number, or capitals, tell the sections from their parts.
            if number := _NUMBERED.match(line.text):
                line.level += 0 if known else number["deeper"].count(".")
            elif line.size in known or line.size in sections:
                indented = line.size < line.left - margin < 6 * line.size
                line.level += line.size in known or indented or not line.text.isupper()


def _close_gaps(pages: list[PdfPage]) -> None:
    """Put each heading one level below the one that it falls under."""
    above: list[int] = []
    for line in (line for page in pages for line in page.lines if line.level):
        while above and above[-1] >= line.level:
            above.pop()
        above.append(line.level)
        line.level = len(above)


def _without_byline(found: list[Line], page: PdfPage, body: Body) -> list[Line]:
    """Large lines that stand between a title and the first ordinary text name its authors and edition."""
    title = max(found, key=lambda line: line.size, default=None)
    prose = [line.y for line in page.lines if line.size < _LARGER * body.size and len(line.text) > 45]
    tables = [line.y for line in page.lines if line.rows and len(line.rows) > 2]
    first = min([*(prose if len(prose) > 2 else []), *tables], default=math.inf)
    byline = [line for line in found if line.size > _LARGER * body.size and line.y < first - 4 * body.size]
    return [line for line in found if line is title or _NUMBERED.match(line.text) or line not in byline[:20]]


def _rank(uses: Counter[float], known: dict[float, Counter[int]]) -> dict[float, int]:
    """A level for each size: that of the bookmarks of the same size, or one below the next larger."""
    levels, level = {}, 0
    for size in sorted({*uses, *known}, reverse=True):
        levels[size] = known[size].most_common(1)[0][0] if size in known else level + 1
        # Below the title, a size that is used once must not push the real headings down.
        if size in known or uses[size] > 1 or len(uses) <= 3 or not level:
            level = levels[size]
    return levels


def _looks_like_heading(lines: list[Line], index: int, body: Body) -> bool:
    line, text = lines[index], lines[index].text
    if not (line.bold or line.size > _LARGER * body.size):
        return _is_plain_heading(lines, index, body)
    if (
        line.rows
        or CAPTION.match(text)
        or line.turn
        or len(text) > 200
        or text[-1] in ",;:"
        or not _LETTERS.search(text)
        or LEADER.search(text)
    ):
        return False
    if len(line.stretches) > 1 + bool(_LABEL.fullmatch(line.stretches[0].text)) or (
        line.code and not (body.monospaced or _is_large(line, body))
    ):
        return False
    below = lines[index + 1] if index + 1 < len(lines) else None
    if below and below.size > 1.2 * line.size and " " not in text:
        return False  # A chapter's number, above its title.
    if _MATHEMATICS.search(text):
        return False
    if line.size > _LARGER * body.size:
        return not (text.endswith(("]", ".")) and len(text) > 60)
    above = lines[index - 1] if index else None
    spaced = not above or not 0 <= line.y - above.y < 1.2 * body.leading * body.size
    if below and below.bold and below.size == line.size and 0 < below.y - line.y < 1.7 * line.size and len(text) > 45:
        return False  # A paragraph in bold.
    titled = _NUMBERED.match(text) or (not text[0].islower() and text[0].isalpha() and below and text not in _CALLOUTS)
    return bool(spaced and titled and line.size >= 0.95 * body.size and len(text) < 80 and text[-1] != ".")


def _is_plain_heading(lines: list[Line], index: int, body: Body) -> bool:
    """Many journals set a heading in the text's own type, with only a number, capitals and room to mark it."""
    line = lines[index]
    if not _NUMBERED_IN_CAPITALS.fullmatch(line.text) or line.code or line.rows or not 0 < index < len(lines) - 1:
        return False
    above, below = lines[index - 1], lines[index + 1]
    is_set_off = not 0 <= line.y - above.y < 1.3 * body.leading * body.size
    return is_set_off and not _NUMBERED_IN_CAPITALS.match(below.text) and not _NUMBERED_IN_CAPITALS.match(above.text)
