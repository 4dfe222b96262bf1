"""A site, and the entries of its map."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, Self

from extractors._errors import TooComplex

Kind = Literal["page", "symbol", "section"]

_MOST_COLLECTED = 1_000_000
_MAX_NAME_CHARS = 100_000_000
_NO_PAGE = re.compile(
    r"""
    /_(?P<sphinx_folder> sources | static | images | downloads )/
    | \.(?P<image> png | jpe?g | gif | svg | webp | ico )$
    | \.(?P<asset> css | min\.js | json | xml | rss | atom | woff2? | mp[34] | webm | inv )$
    | \.(?P<download> zip | gz | tgz | bz2 | xz | zst | tar | whl | jar | exe | msi | dmg | pkg | deb | rpm )$
    | \.(?P<book> epub | pdf )$
    """,
    re.IGNORECASE | re.VERBOSE,
)
_IN_FRAMES = re.compile(r"/index\.html\?[\w/.$-]+\.html$")
"""Old Javadoc links each page to a frameset that shows it again."""
_INDEX_FILE = re.compile(r"/index(?:\.html?)?$|/$")
VERSION = re.compile(
    r"""
      (?: (?:latest|version|release)[-_] )? (?: v\d+ (?:\.(?:\d+|x))* | \d+ (?:\.(?:\d+|x))+ ) (?: -[\w.]+ )?
    | latest | stable | current | next | nightly | canary | unreleased | devel
    """,
    re.VERBOSE,
)
"""The name of a folder that holds one version of a manual."""


class MapEntry(NamedTuple):
    url: str
    title: str
    """A symbol's is its qualified name."""
    kind: Kind = "page"
    text: str = ""
    """Other words that its page is known to hold."""


def collected(entries: Iterable[MapEntry]) -> list[MapEntry]:
    """Raises `TooComplex` before they fill the memory, as one long name would that is copied into every entry."""
    kept, room = list[MapEntry](), _MAX_NAME_CHARS
    for entry in entries:
        if (room := room - len(entry.url) - len(entry.title)) < 0:
            raise TooComplex(f"its names and addresses come to more than {_MAX_NAME_CHARS // 10**6} million characters")
        if len(kept) == _MOST_COLLECTED:
            raise TooComplex(f"it has more than {_MOST_COLLECTED:,} entries")
        kept.append(entry)
    return kept


class Site(NamedTuple):
    root: str
    """The address of the folder that holds all of it, with a final slash."""
    generator: str = ""
    """The module that reads its index, if it has one that we know."""
    base: str = ""
    """Where the generator's own files are, if that is above `root`."""
    translations: tuple[str, ...] = ()
    """Folders under `root` that hold it again in other languages."""
    may_hold_versions: bool = False
    """Folders of `root` that are named like versions are other versions, as no index says otherwise."""

    @classmethod
    def from_json(cls, fields: Sequence[Any]) -> Self:
        site = cls(*fields)
        return site._replace(translations=tuple(site.translations))

    def contains(self, url: str) -> bool:
        path = url.partition("#")[0].partition("?")[0]
        is_page = not (_NO_PAGE.search(path) or _IN_FRAMES.search(url))
        return is_page and f"{path}/".startswith(self.root) and not self.is_other_edition(path)

    def is_other_edition(self, url: str) -> bool:
        if not url.startswith(self.root):
            return False
        folder, _, rest = url[len(self.root) :].partition("/")
        is_version = self.may_hold_versions and bool(rest) and VERSION.fullmatch(folder) is not None
        return is_version or f"{url}/".startswith(self.translations)


@dataclass
class SiteListing:
    entries: list[MapEntry] = field(default_factory=list)
    """A reader gives addresses relative to the root, or absolute. `list_site` gives them absolute."""
    sources: list[str] = field(default_factory=list)
    """What the entries came from, in a word or two each."""
    notes: list[str] = field(default_factory=list)
    has_anchors: bool = False
    """It lists what is inside the pages too. Otherwise `list_details` must be given a page to learn that."""
    files_by_initial: dict[str, str] = field(default_factory=dict)
    """Files for `list_details`, each with the symbols that begin with one character."""
    member_files: list[str] = field(default_factory=list)
    """Files for `list_details`, with the symbols that the entries do not name."""
    member_index: str = ""
    """A file for `list_members`, which tells what type has a member, though not where."""
    page_sources: dict[str, str] = field(default_factory=dict)
    """For a page that a script draws, the file to give `list_details` in its place."""
    other_editions: list[str] = field(default_factory=list)
    """The folders of the root that were seen to hold another version or language. Their first pages are not ours."""
    needs_crawl: bool = False
    """The site publishes no list of its pages, and no crawl was allowed to make one."""


def split_anchor(url: str) -> tuple[str, str]:
    """The page, and the rest. A route (`#/guide`) belongs to the page, and has its anchor in `?id=`."""
    page, sign, fragment = url.partition("#")
    if fragment.startswith("/"):
        route, sign, query = fragment.partition("?")
        return f"{page}#{route}", sign + query
    return page, sign + fragment if fragment else ""


def page_identity(url: str) -> str:
    """The same for all spellings of a page. A Markdown edition is its page, but `api.html` need not be `api/`."""
    return _INDEX_FILE.sub("", split_anchor(url)[0].removesuffix("#/").removesuffix(".md"))
