"""What every format and site rule produces, and the choices that shape it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, TypedDict

MAX_UNPACKED_BYTES = 50_000_000

Engine = Literal["default", "classic"]


@dataclass(frozen=True, slots=True, kw_only=True)
class ExtractOptions:
    """The choices that change what is extracted."""

    engine: Engine = "default"
    whole_page: bool = False
    include_replies: bool = False
    remove_images: bool = False
    remove_links: bool = False
    list_links: bool = False
    selector: str | None = None
    remove_selector: str | None = None
    raw: bool = False
    page_image: int | None = None

    @property
    def needs_markup(self) -> bool:
        """Whether only the page's own markup will do, and no other edition of its content."""
        return bool(self.selector or self.remove_selector or self.raw or self.page_image)


class ExtractKeywords(TypedDict, total=False):
    """The fields of `ExtractOptions`, as keywords that an editor and a type checker can see."""

    engine: Engine
    whole_page: bool
    include_replies: bool
    remove_images: bool
    remove_links: bool
    list_links: bool
    selector: str | None
    remove_selector: str | None
    raw: bool
    page_image: int | None


@dataclass(frozen=True, slots=True, kw_only=True)
class Document:
    """A page's main content. Every field is plain data, so that a document can be stored as JSON."""

    markdown: str
    """CommonMark with ATX headings, fenced code and pipe tables, and no header of ours.

    A definition (`dt` and `dd`, an API entry) is a list item whose first paragraph is its term, in
    bold or as code, with the description indented below it.
    """
    title: str | None = None
    author: str | None = None
    published: str | None = None
    """A date, as YYYY-MM-DD."""
    site: str | None = None
    language: str | None = None
    word_count: int = 0
    source: str = "html"
    """The format or site rule that produced it, such as `html`, `pdf` or `github`."""
    verbatim: bool = False
    """`markdown` holds a file's own text (source code, JSON), in which `#` starts no heading."""
    notation: str = ""
    """Of a verbatim text whose keys or titles are its sections: `json`, `yaml`, `rst` or `asciidoc`."""
    anchors: Mapping[str, int] = field(default_factory=dict)
    """Each fragment id, with the offset of the line in `markdown` on which its heading or block starts."""
    notes: tuple[str, ...] = ()
    """Whole sentences about what was removed or may be missing."""
    partial: bool = False
    """A limit, a deadline or a failed request left content out. A note says what."""
    hurried: bool = False
    """It is partial for lack of time."""
    dropped: str = ""
    """The visible text that selection left out, so that a search can tell "absent" from "dropped"."""
    links: Mapping[str, str] = field(default_factory=dict)
    """With `list_links`: the absolute target and the text of each link on the whole page, in order."""
    signature_links: Mapping[str, str] = field(default_factory=dict)
    """The address of each name that signatures link to. Code cannot hold the links themselves."""
    alternate: str | None = None
    """The address of the Markdown edition that the page declares."""
    image: str = ""
    """For a picture, or a drawn page: a `data:` address of a copy that is small enough for a model."""
    cost_usd: float | None = None
    """What a paid remote reader is estimated to have charged for it."""

    def __post_init__(self) -> None:
        if self.hurried:
            object.__setattr__(self, "partial", True)
