"""What a crawl did."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from reader._result import json_line, one_line, printable

_MOST_SHOWN = 10


class Omission(NamedTuple):
    """A page that the crawl knows of, but did not keep or could not renew."""

    url: str
    reason: str
    message: str = ""


@dataclass(frozen=True, slots=True, kw_only=True)
class CrawlReport:
    site: str
    """The address of the folder that was crawled."""
    pages: int
    """How many different pages are kept now."""
    added: tuple[str, ...] = ()
    changed: tuple[str, ...] = ()
    removed: tuple[str, ...] = ()
    partial: tuple[str, ...] = ()
    """Kept, but not whole."""
    failed: tuple[Omission, ...] = ()
    """Could not be read, for a reason that may pass. An earlier copy stays."""
    left_out: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """For each reason, the addresses that are not kept."""
    finished: bool = True
    """If not, the next crawl goes on where this one stopped."""
    notes: tuple[str, ...] = ()

    @property
    def unchanged(self) -> int:
        return self.pages - len(self.added) - len(self.changed)

    def to_dict(self) -> dict[str, Any]:
        lists = {name: list(getattr(self, name)) for name in ("added", "changed", "removed", "partial", "notes")}
        return {
            "site": self.site,
            "pages": self.pages,
            "finished": self.finished,
            "unchanged": self.unchanged,
            **lists,
            "failed": [{"url": url, "kind": kind, "message": message} for url, kind, message in self.failed],
            "left_out": {reason: list(urls) for reason, urls in self.left_out.items()},
        }

    def to_json(self) -> str:
        return json_line(self.to_dict())

    def render(self) -> str:
        counts = {"new": self.added, "changed": self.changed, "removed": self.removed}
        tally = ", ".join(f"{len(urls):,} {word}" for word, urls in counts.items())
        noun = "page" if self.pages == 1 else "pages"
        lines = [f"Kept {self.pages:,} {noun} of {self.site}: {tally}, {self.unchanged:,} unchanged."]
        if len(self.added) < self.pages:
            lines += _listed("New", self.added)
        lines += _listed("Changed", self.changed) + _listed("Removed", self.removed)
        lines += _listed("Kept only in part", self.partial)
        lines += _listed("Failed", [f"{url} ({kind}): {message}" for url, kind, message in self.failed])
        for reason, urls in self.left_out.items():
            lines += _listed(f"Left out, {reason}", urls, most=3)
        return printable("\n".join([*lines, *(f"Note: {note}" for note in self.notes)]))


def _listed(heading: str, entries: Sequence[str], most: int = _MOST_SHOWN) -> list[str]:
    rest = [f"  and {len(entries) - most:,} more"] if len(entries) > most else []
    shown = [f"  {one_line(entry, 400)}" for entry in entries[:most]]
    return [f"{heading} ({len(entries):,}):", *shown, *rest] if entries else []
