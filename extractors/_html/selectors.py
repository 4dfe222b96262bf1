"""The caller's own choice of content, by CSS selector, in place of selection."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from html import escape
from itertools import groupby

from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

from extractors._document import ExtractOptions
from extractors._errors import BadOption, NoContent
from extractors._html.limits import paced, time_limit
from extractors._html.parsing.tree import ancestors, attribute, detach, parse
from extractors._patterns import lazy_pattern

_KEEP, _REMOVE = "data-reader-keep", "data-reader-remove"
_DEEPEST = 2_000
_NEAR_ANCESTORS = 3
"""A code block's language is often named by a class a level or two above it."""
_ROW_HOLDERS = ("thead", "tbody", "tfoot")
_STRUCK = ("del", "s", "strike")
_SIMPLE_NAME = lazy_pattern(r"[A-Za-z][\w-]{0,39}")
_MOST_OFFERED = 8
_LEADING_PSEUDO_CLASS = lazy_pattern(
    r"""
      (?P<literal> "[^"]*+" | '[^']*+' | \\. )
    | (?<![^\s>+~,(]) :
    """,
    re.VERBOSE,
)


def chosen_markup(html: str, options: ExtractOptions) -> str:
    """The outer HTML of each match, from anywhere in the page: its head and its scripts too."""
    tree = parse(html)
    for node in _outermost(_matches(tree, options.remove_selector)):
        _remove(node)
    if not options.selector:
        return tree.html or ""
    if matches := _outermost(_matches(tree, options.selector)):
        return "\n".join(node.html or "" for node in matches)
    raise no_match(tree.body, options.selector)


def with_marks(html: bytes, options: ExtractOptions) -> bytes:
    """`html` with an attribute on each match.

    Selectors are matched now, since cleaning changes the tree. They take effect after it, since the styles and the
    elements that they leave out may be what hides some text.
    """
    tree = parse(html)
    for selector, mark in ((options.selector, _KEEP), (options.remove_selector, _REMOVE)):
        for node in tree.css(f"[{mark}]"):
            del node.attrs[mark]
        for node in _outermost(_matches(tree, selector)):
            # Cleaning may dissolve an element, such as a form, and keep what is in it.
            for marked in (node, *node.iter()):
                if marked.is_element_node:
                    marked.attrs[mark] = ""
    return (tree.html or "").encode()


def remove_marked(body: LexborNode) -> None:
    for node in _outermost(body.css(f"[{_REMOVE}]")):
        _remove(node)


def keep_marked(body: LexborNode, selector: str) -> None:
    """Leaves only the marked elements in `body`, each as a block of its own, so that no two run together."""
    if _KEEP in body.attrs:
        return
    marked = _outermost(body.css(f"[{_KEEP}]"))
    if not marked:
        raise no_match(body, selector)
    with time_limit():
        body.inner_html = "".join(_as_blocks(marked))


def no_match(body: LexborNode | None, selector: str) -> NoContent:
    elements = body.css("main, article, section, div, table, pre") if body is not None else []
    ids = [f"#{name}" for node in elements if _SIMPLE_NAME.fullmatch(name := attribute(node, "id"))]
    classes = Counter(name for node in elements for name in attribute(node, "class").split())
    common = [f".{name}" for name, _ in classes.most_common(_MOST_OFFERED) if _SIMPLE_NAME.fullmatch(name)]
    offered = ", ".join([*ids[:_MOST_OFFERED], *common])
    has = f" The page has {offered}." if offered else ""
    return NoContent(
        f"Nothing shown matches the selector {selector!r}.{has} With raw, scripts and hidden parts match too."
    )


def _matches(tree: LexborHTMLParser, selector: str | None) -> list[LexborNode]:
    try:
        return tree.css(_with_universals(selector)) if selector else []
    except (SelectolaxError, UnicodeError):
        raise BadOption(
            f"{selector!r} is not a CSS selector that we can read. Give one like 'main', '#id' or 'table.prices'."
        ) from None


def _with_universals(selector: str) -> str:
    """`*:is(p) a` for `:is(p) a`. They mean the same, but for the second lexbor finds only a `p`'s own children."""
    return _LEADING_PSEUDO_CLASS.sub(lambda found: found["literal"] or "*:", selector)


def _remove(node: LexborNode) -> None:
    if node.tag in ("html", "body"):
        raise NoContent("The selector of what to remove matches the whole page. Use a narrower one.")
    detach(node)


def _outermost(nodes: Iterable[LexborNode]) -> list[LexborNode]:
    """Each of `nodes`, which are in the page's order, once, without those that stand inside another."""
    chosen: dict[int, LexborNode] = {}
    with time_limit():
        for node in paced(nodes):
            if not any(above.mem_id in chosen for above in ancestors(node, _DEEPEST)):
                chosen.setdefault(node.mem_id, node)
    return list(chosen.values())


def _as_blocks(nodes: list[LexborNode]) -> Iterator[str]:
    """Rows of one table stay in a table, and items of one list in a list."""
    for (holder, _), members in groupby(paced(nodes), key=_holder):
        if holder:
            yield f"<{holder}>{''.join(node.html or '' for node in members)}</{holder}>"
        else:
            yield from map(_as_block, members)


def _holder(node: LexborNode) -> tuple[str, int]:
    """The tag that `node` cannot stand without, if any, and which element that is."""
    if node.tag in ("tr", *_ROW_HOLDERS):
        return "table", next((above.mem_id for above in ancestors(node, 2) if above.tag == "table"), 0)
    if node.tag in ("li", "dt", "dd") and node.parent is not None:
        # Not `ol`, which would number some of a list's items as if they were all of it.
        return "ul" if node.tag == "li" else "dl", node.parent.mem_id
    return "", 0


def _as_block(node: LexborNode) -> str:
    above = list(ancestors(node, _DEEPEST))
    html = (node.inner_html if node.tag in ("td", "th", "caption") else node.html) or ""
    if any(each.tag in _STRUCK for each in above):
        html = f"<del>{html}</del>"
    is_in_code = any(each.tag == "pre" for each in above)
    if is_in_code:
        html = f"<pre>{html}</pre>"
    if is_in_code or node.tag == "pre":
        for each in above[:_NEAR_ANCESTORS]:
            html = f'<div class="{escape(attribute(each, "class"))}">{html}</div>'
    return f"<div>{html}</div>"
