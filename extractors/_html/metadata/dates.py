"""Finds the day on which a page was published."""

import datetime
import re
from collections.abc import Iterator

from selectolax.lexbor import LexborNode

from extractors._html.metadata.declared import Declarations, is_a, text_of
from extractors._html.parsing.index import ElementIndex
from extractors._html.parsing.tree import ancestors, attribute, previous_element

_PUBLISHED_NAMES = (
    *("article:published_time", "og:published_time", "og:article:published_time", "datepublished", "article:published"),
    *("citation_publication_date", "citation_date", "citation_online_date", "parsely-pub-date", "sailthru.date"),
    *("publishdate", "publish-date", "publish_date", "published_time", "pubdate", "published_at", "publication_date"),
    *("published-date", "published_date", "published", "article:published_date", "article.published", "publish_time"),
    *("dc.date.issued", "dcterms.issued", "bytedance:published_time", "og:release_date"),
)
# These may as well date the last change, or the moment at which the page was served.
_VAGUE_NAMES = ("dcterms.created", "dc.date.created", "dc.date", "dcterms.date", "date", "datecreated", "ms.date")
_ARTICLES = ("Article", "Posting", "Question", "Recipe", "Review", "Report")
_PARTS_OF_A_PAGE = ("Comment", "Answer", "ImageObject", "WebSite")
_DATE_PUBLISHED = re.compile(r""" ["'] datePublished ["'] \s* : \s* ["'] (?P<date> [^"']{6,40} ) """, re.VERBOSE)
_CHANGED = re.compile(r"updat|modif|edited|aktualis", re.IGNORECASE)
# In English, German, French, Spanish, Italian, Portuguese, Dutch and Russian.
_MONTH_NAMES = (
    "january januar jänner janvier enero gennaio janeiro januari января",
    "february februar février febrero febbraio fevereiro februari февраля",
    "march märz mrz mars marzo março maart марта",
    "april avril abril aprile апреля",
    "may mai mayo maggio maio mei мая",
    "june juni juin junio giugno junho июня",
    "july juli juillet julio luglio julho июля",
    "august août agosto augustus августа",
    "september septembre septiembre settembre setembro сентября",
    "october oktober octobre octubre ottobre outubro октября",
    "november novembre noviembre novembro ноября",
    "december dezember décembre diciembre dicembre dezembro декабря",
)
_MONTHS = {
    name[:length]: number
    for number, names in enumerate(_MONTH_NAMES, 1)
    for name in names.split()
    for length in (3, 4, None)
}
# Each form names its groups `year_`, `month_` and `day_`, followed by the form's own name.
_DATE = re.compile(
    r"""
    (?<!\d)
    (?: # 2024-03-05, 2024年3月5日
        (?P<year_iso> \d{4} ) \s? [-/.年년] \s? (?P<month_iso> \d\d? ) \s? [-/.月월] \s? (?P<day_iso> \d\d? )
      | # 20240305, when it is the whole value
        \A (?P<year_compact> \d{4} ) (?P<month_compact> \d\d ) (?P<day_compact> \d\d ) (?= T | \Z )
      | # 5th of March 2024, 5. März 2024, 5 de marzo de 2024
        (?P<day_british> \d\d? ) (?: st | nd | rd | th | er | \. )? [ -]? (?: de[ ] | of[ ] )?
        (?P<month_british> [^\W\d]{3,10} ) \.? ,? [ -] (?: de[ ] )? (?P<year_british> \d{4} )
      | # March 5th, 2024
        \b (?P<month_american> [^\W\d]{3,10} ) \.? [ ]
        (?P<day_american> \d\d? ) (?: st | nd | rd | th )? ,? [ ] (?P<year_american> \d{4} )
      | # 5.3.2024
        (?P<day_dotted> \d\d? ) \. [ ]? (?P<month_dotted> \d\d? ) \. [ ]? (?P<year_dotted> \d{4} )
      | # 3/5/2024, where the day may come first
        (?P<month_ambiguous> \d\d? ) [/-] (?P<day_ambiguous> \d\d? ) [/-] (?P<year_ambiguous> \d{4} )
    )
    (?!\d)
    """,
    re.VERBOSE,
)
_DATE_CLASSES = (
    "date",
    "Date",
    "ublished",
    "posted",
    "yline",
    "timestamp",
    "datum",
    "-meta",
    "_meta",
    "ublication",
    "pubtime",
)
_PUBLISHED_WORDS = (
    "Published",
    "Posted",
    "published on",
    "posted on",
    "Date:",
    "Veröffentlicht",
    "Publié",
    "Publicado",
    "Опубликовано",
    "发布时间",
    "发表于",
)
_MAX_SEARCHED = 200_000
_ELSEWHERE = re.compile(r"related|sidebar|widget|footer|recent|card|teaser|review|comment")


def parse_date(text: str, *, month_first: bool = True) -> str | None:
    """The first date in `text`, as YYYY-MM-DD."""
    for found in _DATE.finditer(" ".join(text[:600].split())):
        parts = {group.partition("_")[0]: value.lower() for group, value in found.groupdict().items() if value}
        name, day = parts["month"], int(parts["day"])
        month = int(name) if name.isdecimal() else _MONTHS.get(name, 0)
        if found["month_ambiguous"] and (month > 12 or (day <= 12 and not month_first)):
            month, day = day, month
        try:
            date = datetime.date(int(parts["year"]), month, day)
        except ValueError:
            continue
        if 1971 <= date.year < 2100:
            return date.isoformat()
    return None


def find_published(
    declared: Declarations, body: LexborNode, index: ElementIndex, headline: LexborNode | None, url: str, text: str
) -> str | None:
    month_first = declared.language.lower() in ("", "en", "en-us")
    dates = (
        parse_date(each, month_first=month_first)
        for each in _candidates(declared, body, index, headline, url, text)
        if each
    )
    return next(filter(None, dates), None)


def _candidates(
    declared: Declarations, body: LexborNode, index: ElementIndex, headline: LexborNode | None, url: str, text: str
) -> Iterator[str]:
    """Texts that may hold the date, the most trusted first."""
    items = [item for item in declared.items if not is_a(item, *_PARTS_OF_A_PAGE)]
    yield from (text_of(item, "datePublished") for item in items if is_a(item, *_ARTICLES))
    yield from (declared.meta[name] for name in _PUBLISHED_NAMES if name in declared.meta)
    yield from (text_of(item, "datePublished") for item in items)
    may_be_marked = not index.attribute_names.isdisjoint(("itemprop", "pubdate"))
    marked = body.css("[itemprop~=datePublished], time[pubdate]")[:4] if may_be_marked else []
    yield from (_stated_date(node) for node in marked if not _is_elsewhere(node))
    if not items:
        # JSON-LD is often written by hand, and does not parse.
        yield from (found["date"] for text in declared.linked_data if (found := _DATE_PUBLISHED.search(text)))
    yield from (text_of(item, "dateCreated") for item in items if is_a(item, *_ARTICLES))
    yield from (declared.meta[name] for name in _VAGUE_NAMES if name in declared.meta)
    times = [node for node in declared.times[:8] if not _is_elsewhere(node)]
    yield from map(_stated_date, sorted(times[:2], key=_dates_a_change) + times[2:])
    yield url
    if headline is not None:
        yield text_after(headline)
    for node in index.with_class_like(*_DATE_CLASSES)[:12]:
        if not _is_elsewhere(node):
            yield f"{attribute(node, 'title')} {node.text(separator=' ', strip=True)[:200]}"
    if headline is not None:
        yield _text_before(headline)
    for word in _PUBLISHED_WORDS:
        # One character is far quicker to search for, and most pages lack those of other scripts.
        if word[0] in text and (at := text.find(word, 0, _MAX_SEARCHED)) >= 0:
            yield " ".join(text[at : at + 200].split())[: len(word) + 30]


def _stated_date(node: LexborNode) -> str:
    return attribute(node, "datetime") or attribute(node, "content") or attribute(node, "title") or node.text()


def _dates_a_change(node: LexborNode) -> bool:
    names = f"{attribute(node, 'class')} {attribute(node, 'itemprop')}"
    label = (node.prev.text_content or "")[-30:] if node.prev is not None else ""
    return _CHANGED.search(names + label) is not None and "publish" not in names.lower()


def _text_before(headline: LexborNode) -> str:
    """The short line that stands above the headline, as a blog's date often does."""
    for node in (headline, *ancestors(headline, 3)):
        if (before := previous_element(node)) is not None and before.tag not in ("a", "img"):
            text = before.text(separator=" ", strip=True)
            return text if len(text) < 90 and before.tag not in ("header", "nav") else ""
    return ""


def _is_elsewhere(node: LexborNode) -> bool:
    """Whether `node` seems to date something other than the page, such as a teaser."""
    return any(
        up.tag in ("aside", "nav") or (up.tag != "body" and _ELSEWHERE.search(attribute(up, "class")[:60]))
        for up in ancestors(node, 4)
    )


def text_after(headline: LexborNode) -> str:
    """The short lines that follow the headline, where a byline usually stands. Prose ends them."""
    lines: list[str] = []
    node: LexborNode | None = headline
    long_lines = 0
    for _ in range(90):
        while node is not None and node.next is None:
            node = node.parent
        if node is None or (node := node.next) is None:
            break
        while node.first_child is not None:
            node = node.first_child
        text = (node.text_content or "").strip()
        long_lines += len(text) > 250
        # The first may be a standfirst.
        if long_lines > (0 if lines else 1) or len(lines) > 12:
            break
        if text and len(text) < 90:
            lines.append(text)
    return "\n".join(lines)
