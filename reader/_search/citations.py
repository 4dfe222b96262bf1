"""Puts a model's sources through the filter of any search, keeping its citations right."""

import re

from reader._net.guard import Guard
from reader._providers.contract import Findings, SearchHit, SearchQuery
from reader._result import printable
from reader._search.hits import HitFilter, destination, identity, tidy

# Code is matched too, so that `items[1]` in it is passed over.
_CODE_OR_CITATIONS = re.compile(
    r"""
    (?P<fenced_code> ``` .*? (?:```|\Z) )
    | (?P<inline_code> ` [^`\n]* ` )
    | (?<!\w) (?P<citations> (?:\[\d{1,3}\]){1,50} ) (?!\()
    """,
    re.DOTALL | re.VERBOSE,
)


def cited(found: Findings, query: SearchQuery, guard: Guard) -> Findings:
    hit_filter = HitFilter(query, guard)
    kept: list[SearchHit] = []
    notes = found.notes
    places: dict[str, int] = {}
    numbers: dict[int, int] = {}
    for number, hit in enumerate(found.hits, 1):
        url = destination(hit.url)
        if url and identity(url) not in places and hit_filter.wants(url) and len(kept) < query.wanted:
            kept.append(tidy(hit, url))
            places[identity(url)] = len(kept)
        numbers[number] = places.get(identity(url), 0) if url else 0
    if not found.hits:
        notes += ("The model cited no sources, so its answer may come from memory alone.",)
    if dropped := sum(not number for number in numbers.values()):
        notes += (f"The answer also draws on {dropped} sources that the filters or the limit on results leave out.",)

    def renumber(match: re.Match[str]) -> str:
        old = [int(digits) for digits in re.findall(r"\d+", match["citations"] or "")]
        if not old or not all(number in numbers for number in old):
            return match[0]
        return "".join(f"[{new}]" for new in dict.fromkeys(numbers[number] for number in old) if new)

    answer = _CODE_OR_CITATIONS.sub(renumber, printable(found.answer)).strip()
    return found._replace(hits=tuple(kept), answer=answer, notes=notes)
