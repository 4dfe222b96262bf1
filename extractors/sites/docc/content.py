"""DocC's blocks and inline content, as HTML."""

from collections.abc import Iterable
from html import escape
from typing import Any

RenderJSON = dict[str, Any]

_INLINE_TAGS = {
    "emphasis": "em",
    "newTerm": "em",
    "strong": "strong",
    "inlineHead": "strong",
    "superscript": "sup",
    "subscript": "sub",
    "strikethrough": "del",
    "paragraph": "p",
    "small": "p",
}


class ContentWriter:
    def __init__(self, references: dict[str, RenderJSON], pages: str, assets: str) -> None:
        self._references = references
        self._pages = pages
        self._assets = assets
        self.unknown: set[str] = set()
        """The kinds of content that were met and could not be written."""

    def write(self, nodes: Iterable[RenderJSON] | None) -> str:
        return "".join(self._with_caption(node) for node in nodes or ())

    def topics(self, identifiers: Iterable[str]) -> str:
        """A list of other pages, each with its declaration and its summary."""
        items = []
        for identifier in identifiers:
            topic = self._references.get(identifier, {})
            declared = tokens_text(topic.get("fragments")) if topic.get("kind") == "symbol" else ""
            link = self._link(topic, f"<code>{escape(declared)}</code>" if declared else self._title(identifier))
            marks = [mark for mark in ("deprecated", "beta", "required") if topic.get(mark)]
            summary = self.write(topic.get("abstract"))
            items.append(link + (f" ({', '.join(marks)})" if marks else "") + (f": {summary}" if summary else ""))
        return f"<ul>{''.join(f'<li>{item}</li>' for item in items)}</ul>"

    def _with_caption(self, node: RenderJSON) -> str:
        about = node.get("metadata") or {}
        caption = f"{escape(about.get('title') or '')} {self.write(about.get('abstract'))}".strip()
        return self._node(node) + (f"<p>{caption}</p>" if caption else "")

    def _node(self, node: RenderJSON) -> str:
        match kind := node.get("type", ""):
            case "text":
                return escape(node["text"])
            case "codeVoice":
                return f"<code>{escape(node['code'])}</code>"
            case _ if kind in _INLINE_TAGS:
                return f"<{_INLINE_TAGS[kind]}>{self.write(node['inlineContent'])}</{_INLINE_TAGS[kind]}>"
            case "reference":
                text = self.write(node.get("overridingTitleInlineContent")) or escape(node.get("overridingTitle", ""))
                text = text or self._title(node["identifier"])
                return (
                    self._link(self._references.get(node["identifier"], {}), text)
                    if node.get("isActive", True)
                    else text
                )
            case "link":
                return f'<a href="{escape(node["destination"])}">{escape(node["title"])}</a>'
            case "image" | "video":
                return self._media(node)
        return self._block(node)

    def _block(self, node: RenderJSON) -> str:
        match kind := node.get("type", ""):
            case "heading":
                return heading(int(node["level"]), node["text"], node.get("anchor"))
            case "codeListing":
                return code_block("\n".join(node["code"]), node.get("syntax"))
            case "aside":
                name = node.get("name") or node["style"].capitalize()
                return f"<blockquote><p><strong>{escape(name)}</strong></p>{self.write(node['content'])}</blockquote>"
            case "unorderedList":
                return f"<ul>{self._items(node)}</ul>"
            case "orderedList":
                return f'<ol start="{int(node.get("start", 1))}">{self._items(node)}</ol>'
            case "termList":
                return definitions(
                    (self.write(item["term"]["inlineContent"]), self.write(item["definition"]["content"]))
                    for item in node["items"]
                )
            case "table":
                return self._table(node)
            case "row":
                return "".join(self.write(column["content"]) for column in node["columns"])
            case "tabNavigator":
                tabs = node["tabs"]
                return "".join(
                    f"<p><strong>{escape(tab['title'])}</strong></p>{self.write(tab['content'])}" for tab in tabs
                )
            case "links":
                return self.topics(node["items"])
            case "thematicBreak":
                return "<hr>"
            case "dictionaryExample":
                return self.write(node.get("summary")) + _example(node["example"])
            case "endpointExample":
                request, response = _example(node["request"]), _example(node["response"])
                return f"{self.write(node.get('summary'))}<p>Request:</p>{request}<p>Response:</p>{response}"
        self.unknown.add(str(kind))
        return ""

    def _title(self, identifier: str) -> str:
        reference = self._references.get(identifier, {})
        title = escape(reference.get("title") or identifier.rpartition("/")[2])
        if reference.get("kind") == "symbol" and reference.get("role") != "collection":
            return f"<code>{title}</code>"
        return self.write(reference.get("titleInlineContent")) or title

    def _link(self, reference: RenderJSON, html: str) -> str:
        url = reference.get("url") or ""
        return f'<a href="{escape(self._pages + url if url.startswith("/") else url)}">{html}</a>' if url else html

    def _media(self, node: RenderJSON) -> str:
        media = self._references.get(node["identifier"], {})
        url = next((variant["url"] for variant in media.get("variants", ())), "")
        url, described = escape(self._assets + url if url.startswith("/") else url), escape(media.get("alt") or "")
        if node["type"] == "video":
            return f'<p><a href="{url}">Video</a>{f": {described}" if described else ""}</p>'
        return f'<img src="{url}" alt="{described}">'

    def _items(self, node: RenderJSON) -> str:
        return "".join(f"<li>{self.write(item['content'])}</li>" for item in node["items"])

    def _table(self, node: RenderJSON) -> str:
        rows = []
        for row_number, row in enumerate(node["rows"]):
            tag = "th" if row_number == 0 and node.get("header") in ("row", "both") else "td"
            cells = []
            for column_number, cell in enumerate(row):
                spans = node.get("extendedData", {}).get(f"{row_number}_{column_number}", {})
                columns, height = int(spans.get("colspan", 1)), int(spans.get("rowspan", 1))
                # A cell that another one covers has a span of zero.
                if columns and height:
                    cells.append(f'<{tag} colspan="{columns}" rowspan="{height}">{self.write(cell)}</{tag}>')
            rows.append(f"<tr>{''.join(cells)}</tr>")
        return f"<table>{''.join(rows)}</table>"


def heading(level: int, text: str, anchor: str | None = None) -> str:
    return f'<h{level} id="{escape(anchor or text.replace(" ", "-"))}">{escape(text)}</h{level}>'


def code_block(code: str, language: str | None) -> str:
    return f'<pre><code class="language-{escape(language or "text")}">{escape(code)}</code></pre>'


def definitions(entries: Iterable[tuple[str, str]]) -> str:
    return f"<dl>{''.join(f'<dt>{term}</dt><dd>{meaning}</dd>' for term, meaning in entries)}</dl>"


def tokens_text(tokens: Iterable[RenderJSON] | None) -> str:
    return "".join(token["text"] for token in tokens or ())


def _example(example: RenderJSON) -> str:
    return code_block("\n".join(line for part in example["content"] for line in part["code"]), example.get("type"))
