"""The index behind a site's own search box, as Sphinx and MkDocs publish it. It tells which page has which word."""

import json
import re
from collections import Counter, defaultdict
from contextlib import suppress
from itertools import chain
from typing import Any

from extractors import resolve
from reader._providers.replies import dig, items, text
from reader._site.frontier import Frontier
from reader._site.relevance import ConceptMatches, strongest


def locations(folder: str, start: str, links: list[str]) -> list[str]:
    """Where the index behind the search box is, if the links show that Sphinx or MkDocs made the site."""
    for link in links:
        if found := re.fullmatch(r"([^?#]*/)(?:genindex(?:\.html|/)|_sources/.*)", link):
            return [f"{found[1]}searchindex.js"]
    for maker, file in (("sphinx-doc.org", "searchindex.js"), ("mkdocs", "search/search_index.json")):
        if any(maker in link for link in links):
            return list(dict.fromkeys(resolve(base, file) for base in (start, folder, resolve(folder, ".."))))
    return []


def add_to_frontier(frontier: Frontier, url: str, file: str, links: list[str]) -> None:
    # The crawl goes on by links alone if the file is damaged, or from an old Sphinx, which did not write JSON.
    with suppress(ValueError, TypeError, RecursionError):
        index = json.loads(file[file.find("{") : file.rfind("}") + 1])
        if url.endswith(".js"):
            root = resolve(url, ".")
            has_files = any(link.startswith(root) and ".html" in link for link in links)
            _from_sphinx(frontier, url, index, ".html" if has_files else "/")
        else:
            _from_mkdocs(frontier, resolve(url, ".."), index)


def _from_sphinx(frontier: Frontier, base: str, index: Any, suffix: str) -> None:
    pages = {n: re.sub(r"(^|/)index/$", r"\1./", f"{name}{suffix}") for n, name in enumerate(items(index, "docnames"))}
    postings = _rows(index, "terms") + _rows(index, "titleterms")
    sizes = Counter(chain.from_iterable(numbers for _, numbers in postings))
    found: defaultdict[int, ConceptMatches] = defaultdict(dict)
    for term, numbers in postings:
        if has := frontier.relevance.in_word(term):
            for number in numbers:
                found[number] = strongest(found[number], has)
    frontier.add_bodies(base, {page: (found[number], sizes[number]) for number, page in pages.items()})

    names = [(number, text(title)) for number, title in enumerate(items(index, "titles"))]
    names += [(dig(place, 0), title) for title, where in _rows(index, "alltitles") for place in where]
    names += [
        (dig(entry, 0), f"{prefix} {name}")
        for prefix, entries in _rows(index, "objects")
        for entry in entries
        if frontier.relevance.in_word(name := text(entry, 4))
    ]
    for number, name in names:
        if number in pages:
            frontier.mention(base, pages[number], name)


def _rows(index: Any, table: str) -> list[tuple[str, list[Any]]]:
    """Sphinx writes a list of one as its item."""
    rows = dig(index, table)
    return (
        [(key, row if isinstance(row, list) else [row]) for key, row in rows.items()] if isinstance(rows, dict) else []
    )


def _from_mkdocs(frontier: Frontier, base: str, index: Any) -> None:
    bodies: dict[str, tuple[ConceptMatches, int]] = {}
    for section in items(index, "docs"):
        page = text(section, "location").partition("#")[0] or "./"
        frontier.mention(base, page, text(section, "title"))
        found, size = frontier.relevance.in_text(text(section, "text"))
        before, size_before = bodies.get(page, ({}, 0))
        bodies[page] = strongest(before, found), size_before + size
    frontier.add_bodies(base, bodies)
