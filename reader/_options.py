"""The options of a read, declared once.

Marks: `tool` options are advertised to models, `setting` options take their default from the settings, and
`view` options need no network, so they serve `reader extract` too.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypedDict, TypeVar

from extractors import ExtractOptions
from reader._declared import declare, describe, nearest
from reader._errors import UsageError

T = TypeVar("T")

TOOL_RESULT_BYTES = 20_000
"""MCP hosts cut the middle out of longer results, so this bounds a result that has no `max_chars`."""


@dataclass(frozen=True, slots=True, kw_only=True)
class ReadOptions:
    """What to read of a page, and how to fetch it."""

    query: tuple[str, ...] | str | None = declare(
        None,
        "Return the best passages. Words are matched, so use the page's likely terms and synonyms. "
        "A list asks several at once.",
        most=10,
        tool=True,
        view=True,
    )
    section: str | None = declare(
        None,
        "Return one section: a heading, anchor, 'run()', 'POST /orders', or a path like 'limits > burst'.",
        most=2_000,
        tool=True,
        view=True,
    )
    find: tuple[str, ...] = declare((), "Literal strings: return each match in context.", most=50, tool=True, view=True)
    match: Literal["ignore_case", "exact", "fuzzy"] = declare("ignore_case", "How find compares.", tool=True, view=True)
    context_chars: int = declare(200, "Characters shown on each side of a find match.", least=0, view=True)
    max_matches: int = declare(20, "The most find matches or passages to show; 0 shows all.", least=0, view=True)
    outline: bool = declare(False, "Return the headings, with offsets and sizes.", tool=True, view=True)
    offset: int = declare(0, "Continue from a result's next offset.", least=0, tool=True, view=True)
    max_chars: int | None = declare(
        None, "The most characters to return; 0 lifts the bound.", least=0, tool=True, view=True, setting=True
    )
    format: Literal["markdown", "text", "html", "json"] = declare("markdown", "Output format.", tool=True, view=True)
    refresh: bool = declare(False, "Skip the cache, and say what changed.", tool=True)
    diff: bool = declare(False, "Refresh, and return what changed.", tool=True)
    compare: str | None = declare(None, "URL of another version: return the difference.", most=16_384, tool=True)

    whole_page: bool = declare(False, "Keep menus and sidebars too.", tool=True, view=True)
    include_replies: bool = declare(False, "Keep comments under an article.", tool=True, view=True, setting=True)
    selector: str | None = declare(None, "CSS: read only what matches.", most=1_000, tool=True, view=True)
    remove_selector: str | None = declare(None, "CSS: leave out what matches.", most=1_000, view=True)
    raw: bool = declare(False, "Return the source as served.", tool=True, view=True)
    page_image: int | None = declare(None, "Show this page of a PDF as an image.", least=1, tool=True, view=True)
    remove_images: bool = declare(False, "Leave images out.", view=True, setting=True)
    remove_links: bool = declare(False, "Keep the text of links but not their targets.", view=True, setting=True)
    list_links: bool = declare(False, "Also list every link on the page.", view=True)
    engine: Literal["default", "classic"] = declare(
        "default", "The HTML engine; classic is trafilatura, as a second opinion.", view=True, setting=True
    )

    timeout: float = declare(15.0, "Seconds allowed.", least=0.001, most=86_400, tool=True, setting=True)
    browser: str = declare(
        "chrome", "Who to fetch as: chrome, firefox, safari, edge, chrome_145 and so on, or plain.", setting=True
    )
    os: str | None = declare(None, "The browser's system: windows, macos, android or ios.", setting=True)
    headers: Mapping[str, str] = declare(
        {}, "Extra request headers, sent to the first origin only.", most=50, secret=True
    )
    render: Literal["auto", "always", "never"] = declare(
        "auto", "Run scripts in a browser; auto does so after an empty shell, if one is installed.", setting=True
    )
    provider: str | None = declare(None, "Read through this remote reader, which the operator has enabled.")

    def extraction(self) -> ExtractOptions:
        return ExtractOptions(**{name: getattr(self, name) for name in ExtractOptions.__dataclass_fields__})


class KeywordsAfterQuery(TypedDict, total=False):
    """The fields of `ReadOptions` as keywords, for editors and type checkers. A test keeps the two alike."""

    section: str | None
    find: str | Sequence[str] | None
    match: Literal["ignore_case", "exact", "fuzzy"] | None
    context_chars: int | None
    max_matches: int | None
    outline: bool | None
    offset: int | None
    max_chars: int | None
    format: Literal["markdown", "text", "html", "json"] | None
    refresh: bool | None
    diff: bool | None
    compare: str | None
    whole_page: bool | None
    include_replies: bool | None
    selector: str | None
    remove_selector: str | None
    raw: bool | None
    page_image: int | None
    remove_images: bool | None
    remove_links: bool | None
    list_links: bool | None
    engine: Literal["default", "classic"] | None
    timeout: float | None
    browser: str | None
    os: str | None
    headers: Mapping[str, str] | None
    render: Literal["auto", "always", "never"] | None
    provider: str | None


class ReadKeywords(KeywordsAfterQuery, total=False):
    query: str | Sequence[str] | None


def build(owner: type[T], given: Mapping[str, Any]) -> T:
    """A checked options value. `None` stands for "not given"."""
    declaring: type = owner
    fields, values = describe(declaring), {}
    for name, value in given.items():
        if name not in fields:
            raise UsageError(f"There is no option {name[:60]!r}. {nearest(name, fields)}")
        if value is not None:
            try:
                values[name] = fields[name].check(value)
            except ValueError as error:
                raise UsageError(f"The option {name} {error}.") from None
    return owner(**values)
