"""Markdown as plain text or as sanitised HTML."""

import html
from collections.abc import Iterator
from functools import cache, partial

from markdown_it import MarkdownIt
from markdown_it.common.utils import escapeHtml
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from reader._markdown.long_tables import ROWS, cells_of, long_table

_MOST_STEPS = 3_000_000


@cache
def _parser() -> MarkdownIt:
    # Raw HTML is escaped, and the parser refuses script and file links, so its output needs no second cleaning.
    parser = MarkdownIt("commonmark", {"html": False, "maxNesting": 100}).enable(["table", "strikethrough"])
    parser.inline.ruler.before("text", "limit_steps", _limit_steps)
    parser.block.ruler.before("table", "long_table", long_table)
    return parser


def _limit_steps(state: StateInline, silent: bool) -> bool:
    """Heaps of brackets make the parser look ahead again and again. Past its steps, the rest is taken as text."""
    state.env["steps"] -= 1 + state.level
    if state.env["steps"] > 0:
        return False
    if not silent:
        state.pending += state.src[state.pos : state.posMax]
    state.pos = state.posMax
    return True


def convert(head: str, markdown: str, format: str, verbatim: bool) -> str:
    """`head` holds the lines that open the code block or table in which `markdown` starts."""
    if verbatim:
        return markdown if format == "text" else f"<pre>{html.escape(markdown, quote=False)}</pre>"
    markdown = _at_margin(head + markdown)
    parser = _parser()
    env = {"steps": min(2 * len(markdown) + 1000, _MOST_STEPS)}
    tokens = parser.parse(markdown, env)
    for token in tokens:
        if token.type == ROWS:
            # A block of raw HTML is written out as it is.
            token.type, token.content = "html_block", "".join(_rows(token, format, env))
    return _to_text(tokens) if format == "text" else str(parser.renderer.render(tokens, parser.options, {}))


def _rows(token: Token, format: str, env: dict[str, int]) -> Iterator[str]:
    parser, rows = _parser(), partial(cells_of, token, has_references="references" in env)
    if format == "text":
        for cells in rows(str, lambda cell: _line_text(parser.parseInline(cell, env)[0])):
            yield "\t".join(cells) + "\n"
    else:
        for cells in rows(escapeHtml, lambda cell: parser.renderInline(cell, env)):
            yield "<tr>\n<td>" + "</td>\n<td>".join(cells) + "</td>\n</tr>\n"


def _at_margin(markdown: str) -> str:
    """A slice that starts deep in a list would be read as indented code, so its list items are opened again."""
    indent = len(markdown) - len(markdown.lstrip(" "))
    return "- " * (indent // 2) + markdown[indent // 2 * 2 :] if 4 <= indent <= 64 else markdown


def _to_text(tokens: list[Token]) -> str:
    pieces: list[str] = []
    in_table = False
    for token in tokens:
        if token.type == "inline":
            pieces.append(_line_text(token))
        elif token.type == "html_block":
            pieces.append(token.content)
        elif token.type in ("fence", "code_block"):
            pieces.append(token.content + "\n")
        elif token.type == "list_item_open":
            pieces.append("  " * (token.level // 2) + (f"{token.info}. " if token.info else "- "))
        elif token.type in ("th_close", "td_close"):
            pieces.append("\t")
            in_table = True
        elif token.type == "tr_close" and in_table:
            pieces[-1] = "\n"
        elif token.type in ("paragraph_close", "heading_close"):
            pieces.append("\n" if token.hidden else "\n\n")
        elif token.nesting < 0 and not token.level and not "".join(pieces[-2:]).endswith("\n\n"):
            pieces.append("\n")
    return "".join(pieces).strip("\n")


def _line_text(token: Token) -> str:
    return "".join(map(_inline_text, token.children or ()))


def _inline_text(token: Token) -> str:
    return "\n" if token.type in ("softbreak", "hardbreak") else token.content
