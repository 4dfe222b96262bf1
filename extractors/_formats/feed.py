"""RSS and Atom, as a list of entries."""

import re
from html import escape as escape_html
from html import unescape

from turbohtml.extract import Feed, feed

from extractors._document import Document, ExtractOptions
from extractors._formats.verbatim import decode_file, read_xml
from extractors._formats.writing import Draft, counted
from extractors._markup import day, escape, facts
from extractors._urls import resolve

MAX_ENTRIES = 5_000

_CDATA = re.compile(r"<!\[CDATA\[(.*?)(?:\]\]>|\Z)", re.S)
_MARKUP = re.compile(r"</[a-z][a-z\d]*+>|<(?:br|img|hr|p)\b|&#?\w{2,8};", re.I)
_END = re.compile(r"</(?:\w+:)?(?:rss|channel|feed|rdf)\s*+>", re.I)
_INLINE_TAG = re.compile(r"</?(?:b|i|em|strong|code|span|sub|sup)>")


def parse_feed(text: str) -> Feed | None:
    # A malformed feed is recovered by the HTML parser, which would mangle CDATA. Neither parser expands entities.
    return feed(_CDATA.sub(lambda section: escape_html(section[1], quote=False), text.lstrip()))


def read_feed(body: bytes, url: str, content_type: str, options: ExtractOptions) -> Document:
    text = decode_file(body, content_type)
    parsed = parse_feed(text)
    if parsed is None or not parsed.entries:
        return read_xml(body, url, content_type, options)
    draft, title = Draft(options), _title(parsed.title)
    if title:
        draft.heading(1, title)
    draft.add(_text(draft, parsed.description, url))
    for entry in parsed.entries[:MAX_ENTRIES]:
        link = resolve(url, entry.link) if entry.link else None
        draft.add(f"## {draft.link(_title(entry.title) or 'Untitled', link)}")
        draft.add(escape(facts(entry.author, day(entry.published or entry.updated))))
        content = entry.content if isinstance(entry.content, str) else None
        draft.add(_text(draft, content or entry.summary, link or url))
    if len(parsed.entries) > MAX_ENTRIES:
        draft.notes.append(f"The feed's last {counted(len(parsed.entries) - MAX_ENTRIES, 'item')} were left out.")
    if not _END.search(text):
        draft.notes.append("The feed breaks off before its end, so its last entry may be cut and later ones missing.")
    return draft.finish("feed", title=title, published=day(parsed.updated))


def _title(text: str | None) -> str:
    return unescape(_INLINE_TAG.sub("", text or ""))


def _text(draft: Draft, text: str | None, base_url: str) -> str:
    """Feeds do not reliably say whether a field is HTML, and `Vec<T>` in plain text must survive."""
    if text and _MARKUP.search(text):
        return draft.from_html(text, base_url, below=2)
    return "\n\n".join(re.sub("^#", r"\\#", escape(paragraph)) for paragraph in (text or "").split("\n\n"))
