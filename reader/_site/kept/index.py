"""The full-text index of a kept site. It names the sections that are worth ranking, and is made from the pages alone.

Its terms are keyed hashes, so that it holds no word of a page in clear. It is never changed in place: a new one is
renamed over it, so readers need no lock and never see half an update.
"""

import hashlib
import json
import re
import shutil
import sqlite3
from array import array
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing, suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from reader._cache.encryption import decrypt, encrypt
from reader._cache.kept_sites import KeptSite, PageLabel, page_name
from reader._codec import digest_of
from reader._errors import CacheError
from reader._ranking import terms
from reader._site.crawl import is_list_of_links
from reader._site.kept.sections import SectionedPage, index_terms

FILE_NAME = "index.sqlite"

_VERSION = 1
"""Raise it when the tables or the terms change. Such an index is then made anew."""
_TABLES = """
    CREATE TABLE facts (facts TEXT);
    CREATE TABLE pages (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT UNIQUE, key BLOB, language TEXT,
                        heading INTEGER, fingerprints BLOB);
    CREATE INDEX pages_by_heading ON pages (heading);
    CREATE TABLE repeats (page INTEGER, original INTEGER);
    CREATE TABLE sections (id INTEGER PRIMARY KEY AUTOINCREMENT, page INTEGER, start INTEGER);
    CREATE INDEX sections_by_page ON sections (page);
    CREATE VIRTUAL TABLE words USING fts5 (title, above, body, folders, content='', tokenize='ascii');
    CREATE VIRTUAL TABLE frequencies USING fts5vocab (words, row);
"""
_SEARCH = """
    SELECT page, start, score
    FROM (SELECT rowid, -bm25(words, 4, 1, 1, 0) AS score FROM words WHERE words MATCH ? ORDER BY score DESC LIMIT ?)
    AS best JOIN sections ON sections.id = best.rowid ORDER BY score DESC
"""
_MOST_DEAD_ROWS = 0.2
"""A contentless table cannot forget a row, so those of replaced pages stay until they are this share of all."""
_CONTAINED = 0.7
"""A page repeats another if it has that one's heading and this share of its blocks."""
_MOST_NAMESAKES = 20
_PRINT_VIEW = re.compile(r"(?<![a-z])print(?:able|view)?(?![a-z])", re.IGNORECASE)


class Candidate(NamedTuple):
    page: int
    start: int
    score: float


class SectionIndex:
    """Raises sqlite3.Error if the file is absent or damaged."""

    def __init__(self, site: KeptSite, path: Path | None = None) -> None:
        self._site = site
        self._token = _tokenizer(site)
        self._database = sqlite3.connect(f"{(path or site.path / FILE_NAME).as_uri()}?immutable=1&mode=ro", uri=True)
        try:
            facts = _facts(self._database)
        except sqlite3.Error:
            self.close()
            raise
        self.revision, self.language = str(facts["revision"]), str(facts["language"])
        self.pages, self.sections = int(facts["pages"]), int(facts["sections"])

    def frequency(self, term: str) -> int:
        """How many sections have it."""
        row = self._database.execute("SELECT doc FROM frequencies WHERE term = ?", [self._token(term)]).fetchone()
        return int(row[0]) if row else 0

    def search(self, wanted: Iterable[str], most: int, folder: str = "") -> list[Candidate]:
        """The best sections that have any of the terms. A term that is named twice counts twice."""
        query = " OR ".join(map(self._token, wanted))
        if not query:
            return []
        query = f"({query}) AND {self._token(folder)}" if folder else query
        return [Candidate(*row) for row in self._database.execute(_SEARCH, [query, most])]

    def page(self, number: int) -> tuple[str, str]:
        """Its key, and the digest of the text that was indexed."""
        (sealed,) = self._database.execute("SELECT key FROM pages WHERE id = ?", [number]).fetchone() or [None]
        if not (opened := decrypt(self._site.key, sealed)):
            raise sqlite3.DatabaseError("a page's row is damaged")
        key, _, digest = opened.decode().rpartition("\n")
        return key, digest

    def is_sound(self) -> bool:
        return _is_sound(self._database)

    def close(self) -> None:
        self._database.close()


def is_current(site: KeptSite, revision: str, path: Path | None = None) -> bool:
    with suppress(sqlite3.Error), closing(SectionIndex(site, path)) as index:
        return index.revision == revision and index.is_sound()
    return False


def distinct_pages(labels: Iterable[PageLabel]) -> list[PageLabel]:
    """One for each text, under its plainest address. Short pages come first, before those that may repeat them."""
    best: dict[str, PageLabel] = {}
    for label in sorted(labels, key=lambda each: (_is_variant(each), each.url != each.final_url, len(each.url), each)):
        best.setdefault(label.digest, label)
    return sorted(best.values(), key=lambda each: (_is_variant(each), each.chars))


def _is_variant(label: PageLabel) -> bool:
    return "?" in label.url or _PRINT_VIEW.search(label.url.split("/", 3)[3]) is not None


def update_index(
    site: KeptSite,
    revision: str,
    *,
    path: Path | None = None,
    anew: bool = False,
    progress: Callable[[int, int], None] | None = None,
) -> None:
    """Bring it in line with the pages, at `path` if not in its own place. Raises CacheError."""
    target = path or site.path / FILE_NAME
    draft = target.with_name(site.draft().name)
    wanted = {digest_of(page_name(label.key) + label.digest): label for label in distinct_pages(site.labels())}
    try:
        with closing(_open_draft(draft, None if anew else site.path / FILE_NAME)) as database:
            _IndexWriter(site, database).update(wanted, revision, progress)
        draft.replace(target)
    except (OSError, sqlite3.Error) as error:
        raise CacheError(
            f"Could not write the index in {target.parent}: {error}. The pages are unharmed. Fix that, and crawl again."
        ) from None
    finally:
        with suppress(OSError):
            draft.unlink(missing_ok=True)


def _open_draft(draft: Path, current: Path | None) -> sqlite3.Connection:
    """A copy of the current index if that is sound and worth keeping, and otherwise an empty one."""
    is_usable = current is not None and _copy_if_usable(current, draft)
    if not is_usable:
        draft.unlink(missing_ok=True)
    database = sqlite3.connect(draft)
    database.executescript("PRAGMA journal_mode = OFF;" + ("" if is_usable else _TABLES))
    return database


def _copy_if_usable(current: Path, draft: Path) -> bool:
    with suppress(OSError, sqlite3.Error):
        shutil.copyfile(current, draft)
        with closing(sqlite3.connect(draft)) as database:
            (written,) = database.execute("SELECT count(*) FROM words_docsize").fetchone()
            dead = written - int(_facts(database)["sections"])
            return _is_sound(database) and dead <= _MOST_DEAD_ROWS * written
    return False


class _IndexWriter:
    def __init__(self, site: KeptSite, database: sqlite3.Connection) -> None:
        self._site = site
        self._database = database
        self._token = _tokenizer(site)

    def update(
        self, wanted: Mapping[str, PageLabel], revision: str, progress: Callable[[int, int], None] | None
    ) -> None:
        """`wanted` has a name for each version of each page."""
        execute = self._database.execute
        self._forget({page for page, name in execute("SELECT id, name FROM pages") if name not in wanted})
        present = {name for (name,) in execute("SELECT name FROM pages")}
        missing = [name for name in wanted if name not in present]
        for done, name in enumerate(missing, 1):
            self._add(name, wanted[name])
            if progress:
                progress(done, len(missing))
        if not present:
            execute("INSERT INTO words (words) VALUES ('optimize')")
        languages = Counter(language for (language,) in execute("SELECT language FROM pages"))
        facts = {
            "version": _VERSION,
            "revision": revision,
            "language": max(languages, key=languages.__getitem__, default="english"),
            "pages": languages.total(),
            "sections": execute("SELECT count(*) FROM sections").fetchone()[0],
        }
        execute("DELETE FROM facts")
        execute("INSERT INTO facts VALUES (?)", [json.dumps(facts)])
        self._database.commit()

    def _forget(self, pages: set[int]) -> None:
        """With them go the pages that left text out for their sake, which are then added anew."""
        repeats = self._database.execute("SELECT page, original FROM repeats ORDER BY page").fetchall()
        for page, original in repeats:
            if original in pages:
                pages.add(page)
        for table, column in (("pages", "id"), ("sections", "page"), ("repeats", "page")):
            self._database.executemany(f"DELETE FROM {table} WHERE {column} = ?", ([page] for page in pages))

    def _add(self, name: str, label: PageLabel) -> None:
        if not (kept := self._site.page(label.key)):
            return
        execute, document = self._database.execute, kept.snapshot.document
        page = SectionedPage(document)
        originals = dict(self._repeated_by(page))
        row = name, encrypt(self._site.key, f"{label.key}\n{label.digest}".encode()), page.language, page.headings[0]
        packed = array("I", set(page.fingerprints)).tobytes()
        number = execute("INSERT INTO pages VALUES (NULL, ?, ?, ?, ?, ?)", [*row, packed]).lastrowid
        self._database.executemany("INSERT INTO repeats VALUES (?, ?)", ([number, each] for each in originals))
        if is_list_of_links(document.markdown):
            return
        steps = label.final_url.partition("?")[0].split("/")
        folders = " ".join(self._token("/".join(steps[:depth]) + "/") for depth in range(4, len(steps)))
        for start, *texts in page.sections(set[int]().union(*originals.values())):
            section = execute("INSERT INTO sections VALUES (NULL, ?, ?)", [number, start]).lastrowid
            columns = [" ".join(map(self._token, index_terms(terms.normal(text), page.language))) for text in texts]
            execute(
                "INSERT INTO words (rowid, title, above, body, folders) VALUES (?, ?, ?, ?, ?)",
                [section, *columns, folders],
            )

    def _repeated_by(self, page: SectionedPage) -> Iterator[tuple[int, set[int]]]:
        """The pages that a one-page edition or a print view holds, each with its fingerprints."""
        own = set(page.fingerprints)
        # Some manuals open every page with their own name, and an edition has a heading for each page that it holds.
        most = max(_MOST_NAMESAKES, len(page.headings))
        for heading in set(page.headings):
            namesakes = "SELECT id, fingerprints FROM pages WHERE heading = ? LIMIT ?"
            for number, packed in self._database.execute(namesakes, [heading, most]).fetchall():
                theirs = set(array("I", packed))
                if theirs and len(theirs & own) >= _CONTAINED * len(theirs):
                    yield number, theirs


def _is_sound(database: sqlite3.Connection) -> bool:
    return bool(database.execute("PRAGMA quick_check").fetchone() == ("ok",))


def _facts(database: sqlite3.Connection) -> dict[str, str | int]:
    with suppress(ValueError, TypeError, LookupError):
        facts: dict[str, str | int] = json.loads(database.execute("SELECT facts FROM facts").fetchone()[0])
        if facts["version"] == _VERSION:
            return facts
    raise sqlite3.DatabaseError("not an index of this version")


def _tokenizer(site: KeptSite) -> Callable[[str], str]:
    key = hashlib.sha256(f"terms:{site.key}".encode()).digest()

    @lru_cache(maxsize=50_000)
    def token(term: str) -> str:
        return "t" + hashlib.blake2s(term.encode(errors="replace"), key=key, digest_size=5).hexdigest()

    return token
