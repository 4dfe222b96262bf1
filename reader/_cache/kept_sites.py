"""The sites that the operator keeps. They are the user's data: no limit, expiry or repair of the cache touches them.

Format 1 is a folder for each site, with:

- `site.json`: a `SiteSummary`, the only file in clear.
- `pages/NAME`: one page. After `_MAGIC` come the length of its label, the label, and the compressed snapshot. The
  snapshot is encrypted under the page's key, so that it opens to whoever can name the page. The label holds that
  key and is encrypted under the site's, so that whoever can name the site can go through its pages.
- Files that are derived from the pages or the site, and can be made again.

Beside the folder is `FOLDER.lock`, an empty file that a crawl holds. It outlives the site, since two crawls could
otherwise hold an old file and a new one.

Every file is written whole and then renamed, so readers take no lock and the folder may be shared or read-only.
"""

import json
import os
import re
import shutil
import sqlite3
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import NamedTuple

from reader._cache.encryption import decrypt, encrypt
from reader._cache.snapshot import Snapshot, from_record, to_record
from reader._codec import decode_document, digest_of, encode_document
from reader._errors import CacheError

FORMAT = 1
FOLDER_NAME = "smart-fetch-reader.sites"

_MAGIC = b"kept page %d\n" % FORMAT
_LENGTH_BYTES = 4
_SUMMARY = "site.json"
_SITE_NAME = re.compile(r"[0-9a-f]{12}")
_PAGE_NAME = re.compile(r"[0-9a-f]{32}")


class PageLabel(NamedTuple):
    """What is known of a kept page without opening it."""

    key: str
    url: str
    final_url: str
    title: str
    digest: str
    chars: int
    partial: bool
    added_at: float
    changed_at: float


class KeptPage(NamedTuple):
    snapshot: Snapshot
    extraction: str
    """The options that it was extracted with."""


@dataclass(frozen=True, slots=True, kw_only=True)
class SiteSummary:
    format: int = FORMAT
    site: str = ""
    """The root's address, with whatever could be a secret masked."""
    started_from: str = ""
    """The file name of the page that the crawl was given."""
    pages: int = 0
    began: float = 0
    """When the last crawl began. One that is resumed keeps this."""
    finished: bool = False
    is_most_of_the_site: bool = False
    """A crawl has finished, and its limit left out fewer pages than it kept."""
    left_out: Mapping[str, int] = field(default_factory=dict)
    """How many known pages are not kept, for each reason."""
    revision: str = ""
    """Changes whenever the pages may have."""


class SiteFolder:
    """What can be done with a site that one cannot name: tell its size, remove it, or open a page that one can name."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def summary(self) -> SiteSummary:
        """An empty one if the file is damaged. Raises CacheError for a later format."""
        try:
            fields = json.loads((self.path / _SUMMARY).read_bytes())
            if fields["format"] > FORMAT:
                raise CacheError(f"A later release wrote the kept site in {self.path}. Upgrade the reader to use it.")
            return SiteSummary(**fields)
        except (OSError, ValueError, LookupError, TypeError):
            return SiteSummary()

    def page(self, key: str) -> KeptPage | None:
        """None for one that is absent or damaged."""
        try:
            with self._page_file(key).open("rb") as file:
                file.seek(_label_length(file.read(len(_MAGIC) + _LENGTH_BYTES)), os.SEEK_CUR)
                packed = decrypt(key, file.read())
            record, _, document = zlib.decompress(packed or b"").partition(b"\n")
            fields = json.loads(record)
            return KeptPage(from_record(fields["snapshot"], decode_document(document)), fields["extraction"])
        except (OSError, ValueError, LookupError, TypeError, zlib.error):
            return None

    def count(self) -> int:
        return sum(1 for _ in self._page_files())

    def size(self) -> int:
        total = 0
        for file in self.path.rglob("*"):
            with suppress(OSError):
                total += file.stat().st_size if file.is_file() else 0
        return total

    def remove(self) -> None:
        with self._writing():
            shutil.rmtree(self.path)

    def _page_file(self, key: str) -> Path:
        return self.path / "pages" / page_name(key)

    def _page_files(self) -> Iterator[Path]:
        with suppress(FileNotFoundError), os.scandir(self.path / "pages") as entries:
            yield from (Path(entry) for entry in entries if _PAGE_NAME.fullmatch(entry.name))

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise CacheError(
                f"Could not write in {self.path}: {error.strerror}. What is kept is unharmed. "
                "Fix that or set READER_CACHE_DIR, and run again."
            ) from None


class KeptSite(SiteFolder):
    def __init__(self, path: Path, key: str) -> None:
        super().__init__(path)
        self.key = key
        self._lock: sqlite3.Connection | None = None

    def create(self) -> None:
        self._make_folders(self.path, self.path / "pages")

    def try_lock(self) -> bool:
        """False while another crawl has the site. SQLite's lock works on every system, and ends with its process."""
        self._make_folders()
        try:
            self._lock = sqlite3.connect(self.path.with_suffix(".lock"), timeout=0, check_same_thread=False)
            self._lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
        except sqlite3.Error as error:
            self.unlock()
            # On a file system without locks, two crawls only repeat each other's work.
            return error.sqlite_errorcode != sqlite3.SQLITE_BUSY
        return True

    def unlock(self) -> None:
        if self._lock:
            self._lock.close()

    def write_summary(self, summary: SiteSummary) -> None:
        self._write(self.path / _SUMMARY, json.dumps(asdict(summary), indent=1).encode())

    def put(self, label: PageLabel, page: KeptPage) -> None:
        record = json.dumps({"snapshot": to_record(page.snapshot), "extraction": page.extraction}).encode()
        body = encrypt(label.key, zlib.compress(record + b"\n" + encode_document(page.snapshot.document), 3))
        head = encrypt(self.key, json.dumps(label._asdict()).encode())
        self._write(self._page_file(label.key), _MAGIC + len(head).to_bytes(_LENGTH_BYTES) + head + body)

    def drop(self, key: str) -> None:
        with self._writing():
            self._page_file(key).unlink(missing_ok=True)

    def labels(self) -> Iterator[PageLabel]:
        """Of every page that is not damaged, in no order."""
        for path in self._page_files():
            with suppress(OSError, ValueError, TypeError), path.open("rb") as file:
                head = file.read(_label_length(file.read(len(_MAGIC) + _LENGTH_BYTES)))
                yield PageLabel(**json.loads(decrypt(self.key, head) or b""))

    def attach(self, name: str, value: bytes) -> None:
        """Keep something beside the pages, such as the site's map."""
        self._write(self.path / name, encrypt(self.key, value))

    def attached(self, name: str) -> bytes | None:
        with suppress(OSError):
            return decrypt(self.key, (self.path / name).read_bytes())
        return None

    def draft(self) -> Path:
        """A name under which to write a file, before it is renamed into place."""
        return self.path / f"{os.urandom(8).hex()}.part"

    def discard_drafts(self, older_than: float) -> None:
        """Those that a killed process left behind."""
        for file in self.path.glob("*.part"):
            with suppress(OSError):
                if file.stat().st_mtime < older_than:
                    file.unlink()

    def _make_folders(self, *inner: Path) -> None:
        with self._writing():
            for folder in (self.path.parent.parent, self.path.parent, *inner):
                folder.mkdir(mode=0o700, parents=True, exist_ok=True)

    def _write(self, path: Path, data: bytes) -> None:
        draft = self.draft()
        with self._writing():
            try:
                with draft.open("wb") as file:
                    file.write(data)
                    # A power cut must not leave an empty file in place of a good one.
                    if path.exists():
                        file.flush()
                        os.fsync(file.fileno())
                draft.replace(path)
            finally:
                draft.unlink(missing_ok=True)


class KeptSites:
    """A site's or a page's key is its address, with a digest of the credentials that it is read with."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder / FOLDER_NAME

    def site(self, key: str) -> KeptSite:
        """Its place, whether it is kept yet or not."""
        return KeptSite(self.folder / digest_of(f"site:{key}")[:12], f"site-cipher:{key}")

    def folders(self) -> list[SiteFolder]:
        try:
            return [SiteFolder(path) for path in self.folder.iterdir() if _SITE_NAME.fullmatch(path.name)]
        except OSError:
            return []

    def page(self, key: str) -> KeptPage | None:
        """The newest copy in any site."""
        pages = filter(None, (folder.page(key) for folder in self.folders()))
        return max(pages, key=lambda page: page.snapshot.fetched_at, default=None)


def page_name(key: str) -> str:
    return digest_of(f"page:{key}")


def _label_length(opening: bytes) -> int:
    if not opening.startswith(_MAGIC):
        raise ValueError("not a kept page of this format")
    return int.from_bytes(opening[len(_MAGIC) :])
