"""Finds a page's content in the data that it ships for its scripts. No script is run."""

import re
from collections.abc import Iterator
from html import escape, unescape
from itertools import count
from typing import Any

from extractors._html.judging.rich_text import is_rich_text, render_rich_text
from extractors._html.limits import paced
from extractors._html.metadata.declared import Item, is_a, load_json, text_of
from extractors._html.parsing.tree import attribute
from extractors._html.prepare import Prepared

_MAX_MARKDOWN = 300_000
_MIN_LENGTH = 150

_STATE = re.compile(
    r"""
    (?: __[A-Za-z_]{3,40} | [sS]tate | [dD]ata | [cC]ontext ) ["'\]]{0,2}    # the end of a variable's name
    \s*+ = \s*+ (?: JSON\.parse\( \s*+ )?
    (?= [{\["] )                                                             # where its JSON starts
    """,
    re.VERBOSE,
)
_FLIGHT_CHUNK = re.compile(r"self\.__next_f\.push\(\[1,\s*+")
_FLIGHT_ROW = re.compile(rb"[0-9a-f]*+:(?:T([0-9a-f]{1,8}),)?")
# The branch that never matches works around a fault in possessive groups before Python 3.11.5.
_STRING = re.compile(r'"(?:[^"\\]++|\\.|(?!))*+"?')
_CONTENT_KEY = re.compile(
    r"content|body|html|markdown|^mdx?$|text|cooked|rendered|description|answer|readme|source|^raw"
)
_OTHER_KEY = re.compile(
    r"i18n|translation|locale|messages|cookie|consent|legal|footer|^nav|menu|related|recommend|seo|^meta|disclaimer"
    r"|prompt|config|hidden|draft|compiled|script$|style|css|svg"
)
_BLOCK_TAG = re.compile(r"</(?:p|h[1-6]|li|pre|div|table)>|<br\b")
_MARKDOWN = re.compile(r"^(?:#{1,6} |```|[-*] )|\]\(|\*\*", re.MULTILINE)


def find_embedded(page: Prepared) -> str:
    """The largest body of text in the page's data, as HTML, or nothing."""
    groups: dict[str, dict[str, None]] = {}
    for number, data in enumerate(paced(_payloads(page))):
        for path, text in _texts(data):
            groups.setdefault(f"{number}{path}", {})[text] = None
    best = max(groups.values(), key=lambda texts: sum(map(len, texts)), default={})
    candidates = ("".join(map(_as_html, paced(best))), "".join(map(_linked_data, paced(page.declared.items))))
    return max((html for html in candidates if len(html) >= _MIN_LENGTH), key=len, default="")


def _payloads(page: Prepared) -> Iterator[Any]:
    flight: list[str] = []
    for script in paced(page.declared.scripts):
        kind, code = attribute(script, "type"), script.text()
        if "json" in kind:
            if "ld+" not in kind:
                yield load_json(code)
        elif chunk := _FLIGHT_CHUNK.search(code, 0, 200):
            flight.append(text if isinstance(text := load_json(code[chunk.end() :]), str) else "")
        elif "__NUXT__" in code[:200] and "function" in code[:200]:
            # Nuxt 2 ships a function call, of which only the strings can be read.
            yield [load_json(found[0]) for found in _STRING.finditer(code) if len(found[0]) > _MIN_LENGTH]
        elif state := _STATE.search(code, 0, 2000):
            data = load_json(code[state.end() :])
            yield load_json(data) if isinstance(data, str) else data
    yield from _flight_rows("".join(flight).encode("utf-8", "replace"))
    # Inertia and Discourse put their data in an attribute.
    for node in page.body.css("[data-page], [data-preloaded]")[:4]:
        yield load_json(attribute(node, "data-page") or attribute(node, "data-preloaded"))


def _flight_rows(stream: bytes) -> Iterator[Any]:
    """React's server payload has a row of JSON on each line, and rows of text that state their length in bytes."""
    at = 0
    while row := _FLIGHT_ROW.match(stream, at):
        at = row.end() + int(row[1], 16) if row[1] else stream.find(b"\n", row.end()) + 1 or len(stream)
        text = stream[row.end() : at].decode("utf-8", "replace")
        yield text if row[1] else load_json(text)


def _texts(data: Any) -> Iterator[tuple[str, str]]:
    """Each text that could be content, in order, with its path. The items of a list share a path."""
    pending: list[tuple[str, str, Any]] = [("", "", data)]
    for _ in paced(count()):
        if not pending:
            return
        path, key, value = pending.pop()
        if isinstance(value, str):
            if _is_content(key, value):
                yield path, value
            elif value.startswith('{"'):
                pending.append((path, key, load_json(value)))
        elif is_rich_text(value):
            yield path, render_rich_text(value)
        elif isinstance(value, list):
            pending += ((path, key, item) for item in reversed(value))
        elif isinstance(value, dict) and len(path) < 400:
            names = [name for name in reversed(value) if not _OTHER_KEY.search(name.lower())]
            pending += ((f"{path}/{name[:40]}", name.lower(), value[name]) for name in names)


def _is_content(key: str, text: str) -> bool:
    if len(text) < 40 or text[0] in "{[" or re.search(r"function\s?\(|=>\s?\{|\{[\w-]+:", text[:200]):
        return False
    if not key:
        return len(text) > _MIN_LENGTH and bool(_BLOCK_TAG.search(text) or ("\n" in text and _MARKDOWN.search(text)))
    return _CONTENT_KEY.search(key) is not None and (" " in text or not text.isascii())


def _as_html(text: str) -> str:
    if text.lstrip().startswith("&lt;"):
        text = unescape(text)
    if _BLOCK_TAG.search(text) and (text.lstrip().startswith("<") or not _MARKDOWN.search(text)):
        return f"<div>{text}</div>"
    if _MARKDOWN.search(text) and len(text) < _MAX_MARKDOWN:
        # Imported on use, since few pages need it.
        from markdown_it import MarkdownIt

        return str(MarkdownIt("commonmark").enable("table").render(text))
    return "".join(f"<p>{escape(unescape(line))}</p>" for line in text.splitlines() if line.strip())


def _linked_data(item: Item) -> str:
    """The readable part of one JSON-LD item."""
    if is_a(item, "Question"):
        answers = [*_listed(item.get("acceptedAnswer")), *_listed(item.get("suggestedAnswer"))]
        texts = [text_of(each, "text") for each in (item, *answers) if isinstance(each, dict)]
        return f"<h2>{escape(text_of(item, 'name'))}</h2>{''.join(map(_as_html, texts))}"
    text = text_of(item, "articleBody") or text_of(item, "text") or text_of(item, "reviewBody")
    if not text and is_a(item, "Product", "JobPosting", "Recipe", "HowTo", "Event", "Course"):
        text = text_of(item, "description")
    html = _as_html(text)
    for key, tag in (("recipeIngredient", "ul"), ("recipeInstructions", "ol"), ("step", "ol")):
        steps = [text_of(step, "text") if isinstance(step, dict) else step for step in _listed(item.get(key))]
        if items := "".join(f"<li>{_as_html(step)}</li>" for step in steps if isinstance(step, str)):
            html += f"<{tag}>{items}</{tag}>"
    return html


def _listed(value: Any) -> list[Any]:
    return value[:500] if isinstance(value, list) else [value]
