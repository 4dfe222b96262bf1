"""RSS and Atom, as a list of entries."""

import re
from collections.abc import Iterator
from html import escape as escape_html
from html import unescape
from itertools import islice

from turbohtml.extract import Feed, feed

from extractors._document import Document, ExtractOptions
from extractors._formats.verbatim import decode_file, file_name, read_xml
from extractors._formats.writing import Draft
from extractors._markup import day, escape, facts
from extractors._urls import resolve

MAX_ENTRIES = 5_000

_MOST_MEDIA = 20

_NOT_PLAIN_TEXT = re.compile(
    r"""
      <!\[CDATA\[ (?P<cdata>.*?) (?:\]\]>|\Z)
    | <(?P<field>content|summary) \s [^<>]{0,200}? type=["']xhtml["'] [^<>]{0,200}+ (?<!/)>
      (?P<xhtml>.*?) (?:</(?P=field)>|\Z)
    | <!-- .*? (?:-->|\Z)
    | <(?:item|entry)\s*+/>
    """,
    re.DOTALL | re.VERBOSE,
)
_ENTRY_START = re.compile(r"<(?:item|entry)[\s>]", re.IGNORECASE)
_MEDIA_DESCRIPTION = re.compile(r"<(?:media:description|itunes:summary)(?:\s[^<>]*+)?(?<!/)>(?P<text>[^<]++)")
_ATTACHMENT = re.compile(r"<(?P<name>enclosure|media:content|(?:atom:)?link)\s[^<>]*+>")
_ATTRIBUTE = re.compile(r"""\s([\w:]++)\s*+=\s*+("[^"]*+"|'[^']*+')""")
_NOT_LETTERS = re.compile(r"<[^<>]*+>|&\#?\w++;|[^\w<&]++")
_MARKUP = re.compile(r"</[a-z][a-z\d]*+>|<(?:br|img|hr|p)\b|&#?\w{2,8};", re.I)
_END = re.compile(r"</(?:\w+:)?(?:rss|channel|feed|rdf)\s*+>", re.I)
_INLINE_TAG = re.compile(r"</?(?:b|i|em|strong|code|span|sub|sup)>")


def parse_feed(text: str) -> Feed | None:
    return feed(_as_escaped_text(text))


def _as_escaped_text(text: str) -> str:
    """The parser follows HTML's rules, which would mangle CDATA and inline XHTML. It expands no entities."""

    def rewrite(found: re.Match[str]) -> str:
        if found["xhtml"] is not None:
            return f'<{found["field"]} type="html">{escape_html(found["xhtml"], quote=False)}</{found["field"]}>'
        return escape_html(found["cdata"] or "", quote=False)

    return _NOT_PLAIN_TEXT.sub(rewrite, text.lstrip())


def read_feed(body: bytes, url: str, content_type: str, options: ExtractOptions) -> Document:
    text = _as_escaped_text(decode_file(body, content_type))
    parsed = feed(text)
    if parsed is None or not parsed.entries:
        return read_xml(body, url, content_type, options)
    draft, title = Draft(options), _title(parsed.title)
    if title:
        draft.heading(1, title)
    draft.add(_text(draft, parsed.description, url))
    sources = _ENTRY_START.split(text)[1:]
    if len(sources) != len(parsed.entries):
        sources = [""] * len(parsed.entries)
    for entry, source in zip(parsed.entries[:MAX_ENTRIES], sources, strict=False):
        link = resolve(url, entry.link) if entry.link else None
        draft.add(f"## {draft.link(_title(entry.title) or 'Untitled', link)}")
        draft.add(escape(facts(entry.author, day(entry.published or entry.updated))))
        content = entry.content if isinstance(entry.content, str) else None
        descriptions = (unescape(found["text"]) for found in _MEDIA_DESCRIPTION.finditer(source))
        for passage in _distinct([entry.summary, content, *islice(descriptions, _MOST_MEDIA)]):
            draft.add(_text(draft, passage, link or url))
        draft.add("\n".join(_attachments(draft, source, url)))
    if len(parsed.entries) > MAX_ENTRIES:
        draft.omit(f"Only the first {MAX_ENTRIES:,} of the feed's {len(parsed.entries):,} items are shown.")
    if not _END.search(text):
        draft.omit("The feed breaks off before its end, so its last entry may be cut and later ones missing.")
    return draft.finish("feed", title=title, published=day(parsed.updated))


def _distinct(passages: list[str | None]) -> list[str]:
    """Without those that another repeats, as an entry's content does its summary."""
    given = [passage for passage in passages if passage]
    if len(given) < 2:
        return given
    letters = {passage: _NOT_LETTERS.sub("", passage) for passage in given}
    kept: list[str] = []
    for passage in sorted(letters, key=lambda each: -len(letters[each])):
        # A summary is often cut short, and ends with words such as "Read more".
        start = letters[passage][: max(len(letters[passage]) // 2, 20)]
        if not any(start in letters[longer] for longer in kept) or not letters[passage]:
            kept.append(passage)
    return [passage for passage in letters if passage in kept]


def _attachments(draft: Draft, source: str, url: str) -> Iterator[str]:
    """A list item for each enclosure or media file of an entry."""
    seen = set()
    for tag in islice(_ATTACHMENT.finditer(source), _MOST_MEDIA):
        about = {name.lower(): unescape(value[1:-1]) for name, value in _ATTRIBUTE.findall(tag[0])}
        if tag["name"].endswith("link") and about.get("rel") != "enclosure":
            continue
        address, kind = about.get("url") or about.get("href"), about.get("type") or about.get("medium", "")
        target = resolve(url, address) if address else ""
        if not target or target in seen or (draft.options.remove_images and kind.startswith("image")):
            continue
        seen.add(target)
        length = about.get("length") or about.get("filesize", "")
        size = f"{int(length):,} bytes" if length.isdecimal() and len(length) < 20 and int(length) else ""
        details = escape(facts(kind, size))
        link = draft.link(about.get("title") or file_name(target) or "file", target)
        yield f"- Attachment: {link} ({details})" if details else f"- Attachment: {link}"


def _title(text: str | None) -> str:
    return unescape(_INLINE_TAG.sub("", text or ""))


def _text(draft: Draft, text: str | None, base_url: str) -> str:
    """Feeds do not reliably say whether a field is HTML, and `Vec<T>` in plain text must survive."""
    if text and _MARKUP.search(text):
        return draft.from_html(text, base_url, below=2)
    return "\n\n".join(re.sub("^#", r"\\#", escape(paragraph)) for paragraph in (text or "").split("\n\n"))
