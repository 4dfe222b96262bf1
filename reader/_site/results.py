"""What a look-up in a site's map returns."""

from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

from reader._result import as_json, frame, json_line, one_line, printable


class MappedPage(NamedTuple):
    url: str
    title: str


@dataclass(frozen=True, slots=True, kw_only=True)
class SiteMap:
    ALWAYS_IN_JSON: ClassVar[tuple[str, ...]] = ("site", "total", "pages")

    site: str
    """The address of its root."""
    total: int
    """The pages that the site is known to have, however many are in `pages`."""
    pages: tuple[MappedPage, ...] = ()
    """For a query the best first, each with its anchor if it has one."""
    query: str | None = None
    next_offset: int | None = None
    sources: tuple[str, ...] = ()
    """What the map was made from."""
    notes: tuple[str, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        """The JSON object. Beyond the contract's keys, those with nothing to say are left out."""
        extra = [name for name in ("query", "next_offset", "sources", "notes") if getattr(self, name)]
        return {name: as_json(getattr(self, name)) for name in (*self.ALWAYS_IN_JSON, *extra)}

    def to_json(self) -> str:
        return json_line(self.to_dict())

    def render(self, framed: bool = False) -> str:
        """A line about the site, then its pages. `framed` marks all that the site wrote as untrusted."""
        heading = f"{self.total:,} page{'' if self.total == 1 else 's'}"
        heading += f", known from: {', '.join(self.sources)}." if self.sources else "."
        if self.query:
            heading += f" {'The best' if self.pages else 'Nothing'} for {one_line(self.query, 200)!r}"
            heading += ", first to last:" if self.pages else ". Try another name or fewer words, or research the site."
        if self.next_offset:
            heading += f" More follow: give a query, or offset={self.next_offset}."
        lines = [f"Site: {self.site}", *(f"Note: {one_line(note, 500)}" for note in self.notes), ""]
        rest = "\n".join([*lines, *(f"{url} {title}" for url, title in self.pages)]).rstrip()
        return f"{heading}\n{frame(rest)}" if framed else printable(f"{heading}\n{rest}")
