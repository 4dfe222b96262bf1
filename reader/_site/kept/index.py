"""The full-text index of a kept site. It names the sections that are worth ranking, and is made from the pages alone.

Its terms are keyed hashes, so that it holds no word of a page in clear. It is never changed in place: a new one is
renamed over it, so readers need no lock and never see half an update.
"""

import hashlib
import json
import math
import re
import shutil
import sqlite3
from array import array
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing, suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from extractors.indexes import page_identity, split_anchor
from extractors.text import LINK_END
from reader._cache.encryption import decrypt, encrypt
from reader._cache.kept_sites import KeptSite, PageLabel, page_name
from reader._codec import digest_of
from reader._errors import CacheError
from reader._site.crawl import is_list_of_links
from reader._site.kept.sections import STEPS_OF_PRESENCE, Section, SectionedPage

FILE_NAME = "index.sqlite"

_VERSION = 2
"""Raise it when the tables or the terms change. Such an index is then made anew."""
_TABLES = """
    CREATE TABLE facts (facts TEXT);
    CREATE TABLE pages (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT UNIQUE, key BLOB, language TEXT,
                        heading INTEGER, fingerprints BLOB, address INTEGER);
    CREATE INDEX pages_by_heading ON pages (heading);
    CREATE TABLE repeats (page INTEGER, original INTEGER);
    CREATE TABLE links (page INTEGER, address INTEGER, PRIMARY KEY (page, address)) WITHOUT ROWID;
    CREATE TABLE arrays (pages BLOB, starts BLOB, priors BLOB, standings BLOB);
    CREATE TABLE postings (term INTEGER, frequency INTEGER, sections BLOB, presences BLOB);
    CREATE INDEX postings_by_term ON postings (term, frequency);
"""
_INBOUND_LINKS = """
    SELECT id, inbound FROM pages JOIN (SELECT address, count(*) AS inbound FROM links GROUP BY address) USING (address)
"""
_POSTINGS_AT_ONCE, _TERMS_AT_ONCE = 1_000_000, 40_000
"""They are written in batches, so that memory does not grow with the site. A term has a row in each."""
_MOST_DEAD_SECTIONS = 0.2
"""The postings of replaced pages stay until their sections are this share of all."""
_CONTAINED = 0.7
"""A page repeats another if it has that one's heading and this share of its blocks."""
_MOST_NAMESAKES = 20
_LINK_END = re.compile(LINK_END)
_PRINT_VIEW = re.compile(r"(?<![a-z])print(?:able|view)?(?![a-z])", re.IGNORECASE)


class SectionArrays(NamedTuple):
    """Arrays, as bytes. Three go by the number of a section, and `standings` by that of a page."""

    pages: bytes
    """0 for a section whose page has been replaced, and for section 0, which keeps the arrays from being empty."""
    starts: bytes
    priors: bytes
    standings: bytes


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

    def arrays(self) -> SectionArrays:
        return _arrays(self._database)

    def frequency(self, term: str) -> int:
        """How many sections have it in their own text or title."""
        query = "SELECT total(frequency) FROM postings WHERE term = ?"
        return int(self._database.execute(query, [self._token(term)]).fetchone()[0])

    def postings(self, term: str) -> tuple[bytes, bytes]:
        """The numbers of the sections that are about it, and a byte for each that says how far."""
        query = "SELECT CAST(sections AS BLOB), CAST(presences AS BLOB) FROM postings WHERE term = ?"
        rows = self._database.execute(query, [self._token(term)]).fetchall()
        return b"".join(row[0] or b"" for row in rows), b"".join(row[1] or b"" for row in rows)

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
            written = len(array("I", _arrays(database).pages)) - 1
            dead = written - int(_facts(database)["sections"])
            return _is_sound(database) and dead <= _MOST_DEAD_SECTIONS * written
    return False


class _IndexWriter:
    def __init__(self, site: KeptSite, database: sqlite3.Connection) -> None:
        self._site = site
        self._database = database
        self._token = _tokenizer(site)
        held = database.execute("SELECT pages, starts, priors FROM arrays").fetchone() or [bytes(4)] * 3
        self._pages, self._starts, self._priors = array("I", held[0]), array("I", held[1]), array("f", held[2])
        self._postings: defaultdict[str, tuple[array[int], bytearray]] = defaultdict(lambda: (array("I"), bytearray()))
        self._frequencies = Counter[str]()
        self._waiting = 0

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
        self._write_postings()
        self._write_arrays()
        languages = Counter(language for (language,) in execute("SELECT language FROM pages"))
        facts = {
            "version": _VERSION,
            "revision": revision,
            "language": max(languages, key=languages.__getitem__, default="english"),
            "pages": languages.total(),
            "sections": len(self._pages) - self._pages.count(0),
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
        for table, column in (("pages", "id"), ("links", "page"), ("repeats", "page")):
            self._database.executemany(f"DELETE FROM {table} WHERE {column} = ?", ([page] for page in pages))
        self._pages = array("I", (0 if page in pages else page for page in self._pages))

    def _add(self, name: str, label: PageLabel) -> None:
        if not (kept := self._site.page(label.key)):
            return
        execute, document = self._database.execute, kept.snapshot.document
        page = SectionedPage(document, label.final_url)
        originals = dict(self._repeated_by(page))
        row = name, encrypt(self._site.key, f"{label.key}\n{label.digest}".encode()), page.language, page.headings[0]
        packed = array("I", set(page.fingerprints)).tobytes()
        address = self._address(label.final_url)
        number = execute("INSERT INTO pages VALUES (NULL, ?, ?, ?, ?, ?, ?)", [*row, packed, address]).lastrowid
        assert number
        self._database.executemany("INSERT INTO repeats VALUES (?, ?)", ([number, each] for each in originals))
        if is_list_of_links(document.markdown):
            return
        targets = {target.strip("<>") for target in _LINK_END.findall(document.markdown)}
        linked = set(map(self._address, targets)) - {address}
        self._database.executemany("INSERT INTO links VALUES (?, ?)", ([number, each] for each in linked))
        for section in page.sections(set[int]().union(*originals.values())):
            self._add_section(number, section)

    def _add_section(self, page: int, section: Section) -> None:
        number = len(self._pages)
        self._pages.append(page)
        self._starts.append(section.start)
        self._priors.append(section.prior)
        self._frequencies.update(section.own_terms)
        for term, presence in section.presences.items():
            sections, presences = self._postings[term]
            sections.append(number)
            presences.append(min(math.ceil(presence * STEPS_OF_PRESENCE), 255))
        self._waiting += len(section.presences)
        if self._waiting > _POSTINGS_AT_ONCE or len(self._postings) > _TERMS_AT_ONCE:
            self._write_postings()

    def _write_postings(self) -> None:
        rows = ((self._token(term), self._frequencies[term], *lists) for term, lists in self._postings.items())
        self._database.executemany("INSERT INTO postings VALUES (?, ?, ?, ?)", rows)
        self._postings.clear()
        self._frequencies.clear()
        self._waiting = 0

    def _write_arrays(self) -> None:
        inbound = dict(self._database.execute(_INBOUND_LINKS))
        standings = array("f", (math.log1p(inbound.get(page, 0)) for page in range(max(self._pages) + 1)))
        self._database.execute("DELETE FROM arrays")
        self._database.execute(
            "INSERT INTO arrays VALUES (?, ?, ?, ?)", [self._pages, self._starts, self._priors, standings]
        )

    def _address(self, url: str) -> int:
        return self._token(page_identity(split_anchor(url)[0]))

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


def _arrays(database: sqlite3.Connection) -> SectionArrays:
    row = database.execute("SELECT * FROM arrays").fetchone()
    if not (row and all(isinstance(each, bytes) and len(each) % 4 == 0 for each in row)):
        raise sqlite3.DatabaseError("the arrays are damaged")
    return SectionArrays(*row)


def _facts(database: sqlite3.Connection) -> dict[str, str | int]:
    with suppress(ValueError, TypeError, LookupError):
        facts: dict[str, str | int] = json.loads(database.execute("SELECT facts FROM facts").fetchone()[0])
        if facts["version"] == _VERSION:
            return facts
    raise sqlite3.DatabaseError("not an index of this version")


def _tokenizer(site: KeptSite) -> Callable[[str], int]:
    key = hashlib.sha256(f"terms:{site.key}".encode()).digest()

    @lru_cache(maxsize=50_000)
    def token(term: str) -> int:
        return int.from_bytes(hashlib.blake2s(term.encode(errors="replace"), key=key, digest_size=6).digest())

    return token
