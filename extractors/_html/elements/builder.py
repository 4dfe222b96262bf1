"""Collects the plain HTML that normalisers produce: paragraphs, headings, lists, quotes, code and simple tables."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from html import unescape

from selectolax.lexbor import LexborNode

from extractors._document import ExtractOptions
from extractors._errors import TooComplex
from extractors._html.elements import marks
from extractors._html.elements.code_likeness import is_surely_code
from extractors._html.elements.inline import tidy, with_outer_spaces, without_tags
from extractors._html.elements.languages import LanguageCache
from extractors._html.elements.sheets import OwnSheets
from extractors._html.elements.spacing import Spacing
from extractors._patterns import lazy_pattern

Visit = Iterator[LexborNode]
"""A normaliser at work. It yields each node whose children are to be written, and resumes after them."""

Normaliser = Callable[[LexborNode, "Builder"], Visit | None]

MAX_NESTING = 17
"""A quote counts one and a list two. Markdown parsers give up near 20, so what lies deeper is written flat."""

MAX_ADDED = 30_000_000
"""Characters that the page need not contain for us to write them: addresses, repeated cells and indentation."""

_BLANK_LINE = lazy_pattern(r"<br>(?:\s*<br>)+")
_ADVERTISEMENT = lazy_pattern(
    r"""
    (?: <[bi]> )? \W{0,4}
    (?: advert (?: isements? )?
      | (?: story | article ) [ ] continues [ ] (?: below | after ) [a-z ]{0,9} ad (?: vertisement )?
      | anzeige | werbung | publicité | publicidade? | pubblicità | advertentie | reklama | annonse? | реклама
      | 广告 | 廣告 | 広告 | スポンサーリンク | 광고 )
    [^\w<]{0,4} (?: </[bi]> )?
    """,
    re.IGNORECASE | re.VERBOSE,
)
_OPENINGS = ("<br>", "^", "(", "“", '">')
_TABLE_RULE = lazy_pattern(r"(?<=<br>)\s*(?=[|:][-|:\s]*(?:<br>|$))")


@dataclass(slots=True)
class OpenSpan:
    """Emphasis or a link that is still open. It may reach over several blocks."""

    opening: str
    closing: str
    start: int
    link: LexborNode | None = None
    written: bool = False
    """A link is written once, however many blocks it reaches over."""
    has_image: bool = False


@dataclass(slots=True)
class OpenList:
    """The list whose items are being written."""

    number: int | None = None
    step: int = 1
    style: str = ""
    """`a`, `A`, `i` or `I` for a list that counts in letters or Roman numerals."""
    closing: str = ""
    awaits_description: bool = False


class Builder:
    """The state of one walk: the HTML written so far, and what is still open."""

    def __init__(self, base_url: str, options: ExtractOptions, sheets: OwnSheets, spacing: Spacing) -> None:
        self.base_url = base_url
        self.options = options
        self.sheets = sheets
        self.html: list[str] = []
        self.run: list[str] = []
        """The inline HTML of the paragraph or line in progress."""
        self.separator = ""
        """Inside a heading, term or cell, which must stay on one line: what stands for a block's edge."""
        self.keeps_breaks = False
        self.emphasis: OpenSpan | None = None
        self.struck: OpenSpan | None = None
        self.link: OpenSpan | None = None
        self.open_list: OpenList | None = None
        self.next_number: int | None = None
        """What the last list to end would have counted next."""
        self.nesting = 0
        self.pending_ids: list[str] = []
        """Fragment ids that wait for the next block."""
        self.anchors: list[list[str]] = []
        self.formulas: list[str] = []
        self.languages: LanguageCache = {}
        self.code_spans: dict[str, str] = {}
        self.link_tags: dict[str, str] = {}
        """The opening tag for each `href`, or nothing if it cannot be followed."""
        self.after_heading = ""
        """Text to be written under the next heading."""
        self.added = 0
        self.guesses = 0
        """How many of the open elements were examined as listings, in vain."""
        self._spacing = spacing
        self._label_end = 0
        self.written: set[int] = set()
        """The lists that were written along with an earlier one."""
        self.examined: set[int] = set()
        """The blocks that were already asked whether they are a line of code."""
        self.holds_code: set[int] = set()
        self.holds_table: set[int] = set()
        self.holds_heading: set[int] = set()
        self.holds_math: set[int] = set()

    def text(self, text: str) -> None:
        html = marks.escape(text)
        self.run.append(html.replace("\n", self.separator or "<br>") if self.keeps_breaks else html)

    def space_before(self, node: LexborNode, text: str) -> str:
        """Write, and return, the space or decimal mark that a style puts before `node`, whose text is `text`."""
        before = self.run[-1] if self.run else ""
        if not text or not before or before[-1].isspace() or before.endswith(_OPENINGS):
            return ""
        if (space := self._spacing.before(node, text)) and space != before:
            self.run.append(space)
        return space

    def count_added(self, characters: int) -> None:
        self.added += characters
        if self.added > MAX_ADDED:
            raise TooComplex(
                f"The page's links, formulas, tables and nested code would add more than {MAX_ADDED:,} characters "
                "to its Markdown. Try a smaller edition of it."
            )

    def label(self, html: str) -> None:
        """Write a marker that stays on one line with the text after it, even if that text opens a block."""
        self.run.append(html)
        self._label_end = len(self.run)

    def start_block(self) -> None:
        if not self._label_end or "".join(self.run[self._label_end :]).strip():
            self.block_boundary()

    def block_boundary(self) -> None:
        """A block starts or ends here."""
        if not self.run:
            return
        self._label_end = 0
        if self.separator:
            self.run.append(self.separator)
            return
        html = self._take()
        if "<br>" in html:
            if ("\xa0" in html or "}" in html) and (code := _as_code(html)):
                self.listing(code, "")
                return
            for part in _BLANK_LINE.split(html):
                self.paragraph(tidy(part))
        elif html := tidy(html):
            self.paragraph(html)

    def paragraph(self, html: str, anchor: str = "") -> None:
        if not html:
            return
        # The label stays behind in the text when the frame that a script would have filled is gone.
        if len(html) < 50 and not (self.nesting or self.options.whole_page) and _ADVERTISEMENT.fullmatch(html):
            return
        if "<br>" in html:
            # A line of pipes and dashes under another would turn both into a table.
            html = _TABLE_RULE.sub(marks.BACKSLASH, html)
        if self.pending_ids and not anchor:
            anchor = self.anchor()
        # The break lets the library escape what follows as the start of a line.
        self.html.append(f"<p>{anchor}<br>{html}</p>" if anchor else f"<p>{html}</p>")

    def listing(self, html: str, language: str) -> None:
        self.count_added(html.count("\n") * self.nesting * 4)
        self.html.append(f'<pre><code class="language-{language}{self.anchor()}">{html}\n</code></pre>')

    def anchor(self) -> str:
        """The mark that ties the waiting ids to the line on which it is written."""
        if not self.pending_ids:
            return ""
        self.anchors.append(self.pending_ids)
        self.pending_ids = []
        return f"{marks.ANCHOR}{len(self.anchors) - 1}{marks.END}"

    def start_line(self, separator: str) -> None:
        """What follows is written as one line, to be fetched with `take_line`."""
        if self.run:
            self.block_boundary()
        self.separator = separator

    def take_line(self, *, heading: bool = False) -> str:
        self.separator = ""
        return tidy(self._take(heading)) if self.run else ""

    def _take(self, heading: bool = False) -> str:
        if self.emphasis or self.struck or self.link:
            for span in sorted(filter(None, (self.emphasis, self.struck, self.link)), key=lambda span: -span.start):
                # A card is one link around many blocks. Its heading, or else its first text, carries the address.
                if not span.link or heading or span.link.mem_id not in self.holds_heading:
                    self.wrap(span)
                span.start = 0
        html = "".join(self.run)
        self.run.clear()
        self._label_end = 0
        return html

    def wrap(self, span: OpenSpan) -> None:
        """Put the tags of `span` around its share of the run, leaving outer space and breaks outside."""
        run, start = self.run, span.start
        if span.written or start >= len(run):
            return
        html = run.pop()
        if start < len(run):
            html = "".join(run[start:]) + html
            del run[start:]
        if "<br>" in html:
            lines = html.split("<br>")
            if span.link:
                before, after = ("" if line.strip() else "<br>" for line in (lines[0], lines[-1]))
                html = before + _enclose(" ".join(lines), span) + after
            else:
                html = "<br>".join(_enclose(line, span) for line in lines)
        else:
            html = _enclose(html, span)
        run.append(html)

    def open(self, opening: str, cost: int, resumes: str | None = None) -> bool:
        """Start a quote or a list, unless it is too deep. One that follows the end tag `resumes` continues it."""
        self.block_boundary()
        if self.separator or self.nesting + cost > MAX_NESTING:
            return False
        self.nesting += cost
        if self.html and self.html[-1] == resumes:
            self.html.pop()
        else:
            self.html.append(opening)
        return True

    def close(self, closing: str, cost: int = 0) -> None:
        self.block_boundary()
        self.nesting -= cost
        if self.html[-1].startswith("<" + closing[2:-1]):
            self.html.pop()
        else:
            self.html.append(closing)


def _as_code(html: str) -> str:
    """The lines of a paragraph that was pasted from an editor, ready for a listing. Nothing if it is prose."""
    if "<a " in html or "<img" in html or "<s>" in html or marks.FORMULA in html:
        return ""
    lines = (without_tags(line).replace("\n", " ").strip(" \t").replace("\xa0", " ") for line in html.split("<br>"))
    text = unescape("\n".join(lines).strip("\n").replace(marks.LESS_THAN, "<").replace(marks.BACKSLASH, "\\"))
    return marks.verbatim(text) if is_surely_code(text) else ""


def _enclose(html: str, span: OpenSpan) -> str:
    core = html.strip()
    if not core:
        return html
    if span.link:
        # A card's picture does not use up its link.
        span.written = span.has_image or not (core[-1] == ">" and core.startswith("<img") and core.count("<") == 1)
        span.has_image = True
    enclosed = f"{span.opening}{core}{span.closing}"
    return enclosed if len(core) == len(html) else with_outer_spaces(enclosed, like=html)


def block(node: LexborNode, out: Builder) -> Visit:
    out.block_boundary()
    yield node
    out.block_boundary()


def children(node: LexborNode, out: Builder) -> Visit:
    yield node


def as_usual(node: LexborNode, out: Builder) -> Visit:
    """For an element whose class promised more than it holds."""
    return children(node, out) if node.tag in ("span", "i", "code", "a", "font") else block(node, out)


def skip(node: LexborNode, out: Builder) -> None:
    """Write nothing."""
