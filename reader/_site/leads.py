"""Tells the frontier what a site's map knows about each page: its title, its symbols and headings, and its words."""

from collections import defaultdict
from itertools import islice

from reader._ranking.name_index import Field, NameIndex, name_parts
from reader._site.frontier import Frontier
from reader._site.relevance import ConceptMatches, Relevance, strongest

_MOST_UNFILTERED = 3_000
"""Past this many of a site's pages, only those that have to do with the question are considered."""
_MOST_MATCHING = 6_000


def add_leads(frontier: Frontier, root: str, names: NameIndex) -> None:
    relevance = frontier.relevance
    titles, paths, bodies = (_matching(relevance, names, field) for field in ("T", "P", "B"))
    if bodies:
        known = (number for number, size in enumerate(names.text_sizes) if size)
        sized = {
            names.entry(n).url: (bodies.get(n, {}), names.text_sizes[n]) for n in islice(known, 4 * _MOST_MATCHING)
        }
        frontier.add_bodies(root, sized)
    found = {number: strongest(titles.get(number, {}), paths.get(number, {})) for number in (*titles, *paths)}
    best = sorted(found, key=lambda number: -sum(found[number].values()))[:_MOST_MATCHING]
    for number in sorted({*range(min(names.page_count, _MOST_UNFILTERED)), *best}):
        entry = names.entry(number)
        # Every member of a module has the module's name, and that says nothing more about their page.
        if entry.kind != "symbol" or any(map(relevance.in_word, name_parts(entry.title)[-1:])):
            frontier.mention(root, entry.url, entry.title)


def _matching(relevance: Relevance, names: NameIndex, field: Field) -> dict[int, ConceptMatches]:
    found: defaultdict[int, ConceptMatches] = defaultdict(dict)
    for word, has in relevance.in_vocabulary(lambda opening: names.words_from(field, opening)):
        for number in names.having(field, word):
            found[number] = strongest(found[number], has)
    return found
