"""Code: listings with and without `pre`, and inline code."""

import re
from itertools import takewhile

from selectolax.lexbor import LexborNode

from extractors._html.elements import marks
from extractors._html.elements.builder import Builder, OpenSpan, Visit, block, children
from extractors._html.elements.code_labels import remove_labels, take_header
from extractors._html.elements.code_likeness import has_columns, has_no_sentence, looks_like_code
from extractors._html.elements.code_lines import Listing, code_text, is_gutter, read_listing
from extractors._html.elements.code_rows import count_of_lines, mark_rows, take_code_lines
from extractors._html.elements.diffs import REMOVED, change_of
from extractors._html.elements.languages import KNOWN, declared_language, fence_name, inner_code, language
from extractors._html.elements.links import open_link
from extractors._html.elements.monospace import is_monospaced
from extractors._html.elements.nodes import class_words, classes, integer, neighbour, words_in
from extractors._html.elements.phrases import code_span, with_breaks
from extractors._html.elements.styling import effect_on, style_of
from extractors._html.parsing.tree import ancestors
from extractors._patterns import lazy_pattern

WIDGETS = (
    ".CodeMirror-code .cm-content .view-lines .ace_text-layer div.syntaxhighlighter .crayon-syntax "
    ".urvanov-syntax-highlighter-syntax div.enlighter .dp-highlighter table.js-file-line-container table.hljs-ln "
    ".react-code-lines .ql-code-block-container table.RktBlk"
)
"""Editors and highlighters whose whole element is one listing."""
WITHOUT_PRE = (
    "div.fragment div.hljs div.w3-code div.codecolorer div.sourceCode div.code div.codeblock div.programlisting p.code "
    "div.termy div.termynal div.verbatim div.lstlisting"
)
"""Listings when they hold no `pre`, and otherwise only wrappers."""

NAMED_LIKE_CODE = frozenset(
    {"code", "codeblock", "codebox", "sourcecode", "syntax", "highlight", "snippet", "terminal", "console", "diff"}
    | {"blockcode", "cmd", "shell", "listing", "preformatted", "verbatim"}
)
"""Words in the class of a `div` that may be a listing, if its text looks like one."""

_SURELY_CODE = lazy_pattern(
    r"code[-_]{0,2}(?:block|box|snippet|sample|example)|source-?code|terminal|console", re.IGNORECASE
)
_NOT_IN_CODE = "p, ul, img, a[href]:not([href^='#']), table, blockquote, form, iframe"
_INNER_LISTINGS = ", ".join(f"div {selector}" for selector in f"{WIDGETS} {WITHOUT_PRE}".split())
_NESTED_GUESSES = 4
_BLOCK_CLASS = lazy_pattern(r"language-|hljs|block|whitespace-pre|highlight|prettyprint")
_SPHINX_WORD = {"class": "pre"}
_TOP = lazy_pattern(r"top:\s*(\d+)")


def preformatted(node: LexborNode, out: Builder) -> None:
    # Node's manual puts a listing's two flavours side by side in one `pre`.
    codes = [child for child in node.iter() if child.tag == "code"]
    if len(codes) > 1 and all("language-" in (code.attributes.get("class") or "") for code in codes):
        for code in codes:
            write_listing(read_listing(code), language(node, code, out.languages), out)
        return
    if (after := neighbour(node, after=True)) is not None and _numbers_the_next(node, after, out):
        return
    _write_header(node, out)
    if not codes and (framed := _framed_code(node)) is not None:
        label = next((word for word in node.text(separator=" ").lower().split(None, 1)[:1] if word in KNOWN), "")
        is_outside = not framed.text().lstrip().lower().startswith(label)
        write_listing(read_listing(framed), language(node, framed, out.languages) or (label if is_outside else ""), out)
        return
    inner = codes[0] if codes else inner_code(node)
    if codes and inner is not None and inner.id:
        out.pending_ids.append(inner.id)
    out.block_boundary()
    mark_rows(node, out.sheets)
    out.sheets.inline_changes()
    listing = read_listing(node, names=out.pending_ids)
    if not (out.html and out.html[-1].startswith("<pre>") and _repeats_in_another_theme(node, listing.text)):
        write_listing(listing, language(node, inner, out.languages), out)


def _write_header(node: LexborNode, out: Builder) -> None:
    if title := take_header(node, out):
        out.block_boundary()
        out.text(title)
        out.block_boundary()


def _numbers_the_next(node: LexborNode, after: LexborNode, out: Builder) -> bool:
    if is_gutter(node):
        return _counts_up(code_text(node))
    if not (after.tag == "pre" or after.mem_id in out.holds_code) or neighbour(node, after=False) is not None:
        return False
    return 1 < count_of_lines(node) == code_text(after).strip("\n").count("\n") + 1


def _counts_up(text: str) -> bool:
    """Tells a gutter from a listing of numbers whose class only asks for one."""
    lines = [(at, integer(line, 0)) for at, line in enumerate(text.split("\n", 20)[:20]) if line.strip()]
    return len({number - at for at, number in lines}) < 2


def _framed_code(node: LexborNode) -> LexborNode | None:
    """The one `code` in a `pre` that holds a whole frame, with a title bar and its buttons."""
    if (child := node.first_child) is None or child.tag != "div" or child.css_first("button") is None:
        return None
    codes = node.css("code, .cm-content")
    return codes[0] if len(codes) == 1 and len(node.text()) - len(codes[0].text()) < 40 else None


def _repeats_in_another_theme(node: LexborNode, text: str) -> bool:
    """Some highlighters write each listing twice, in light and in dark colours, for a style sheet to choose from."""
    before = neighbour(node, after=False)
    if before is None or before.tag != "pre" or before.attributes == node.attributes:
        return False
    themes = " ".join(each.attributes.get(name) or "" for each in (before, node) for name in ("class", "data-theme"))
    return "dark" in themes and code_text(before) == text


def write_listing(listing: Listing, name: str, out: Builder) -> None:
    text = listing.text
    if out.struck and not out.separator:
        text = "\n".join(f"-{line}" for line in text.strip("\n").split("\n"))
    if listing.is_diff or out.struck:
        name = "diff"
    if out.separator:
        for line in text.strip().split("\n"):
            out.block_boundary()
            code_span(line, out)
        out.block_boundary()
        return
    out.block_boundary()
    text = marks.verbatim(text).replace("\xa0", " ").replace("\r\n", "\n").replace("\r", "\n").replace("\u200b", "")
    if not text or text.isspace():
        return
    indented = text.rfind("\n", 0, len(text) - len(text.lstrip())) + 1
    end = text.find("\n", len(text.rstrip()))
    out.listing(text[indented : end if end >= 0 else None], name)


def widget(node: LexborNode, out: Builder) -> None:
    names = classes(node)
    if node.tag == "span":
        code_span(node.text(), out)
        return
    if "view-lines" in names:
        # Monaco keeps its lines in any order and places them by style.
        lines = sorted((line for line in node.iter() if line.is_element_node), key=_top)
        listing = Listing("\n".join(line.text() for line in lines))
    else:
        listing = read_listing(node)
    label = node.css_first(".crayon-language") if names and names[0].endswith("-syntax") else None
    write_listing(listing, fence_name(label.text()) if label is not None else language(node, None, out.languages), out)


def diagram(node: LexborNode, out: Builder) -> Visit | None:
    """Mermaid's source, which a script would have drawn."""
    child = node.first_child
    if child is None or child.next is not None or not child.is_text_node:
        return block(node, out)
    write_listing(Listing(node.text()), "mermaid", out)
    return None


def _top(line: LexborNode) -> int:
    found = _TOP.search(line.attributes.get("style") or "")
    return integer(found[1], 0) if found else 0


def without_pre(node: LexborNode, out: Builder) -> Visit | None:
    if node.mem_id in out.holds_code or node.mem_id in out.holds_heading:
        return block(node, out)
    if (
        node.tag != "code"
        and any(child.tag in ("p", "ul", "img", "a") for child in node.iter())
        and "code" in classes(node)
    ):
        return block(node, out)
    _write_header(node, out)
    mark_rows(node, out.sheets)
    out.sheets.inline_changes()
    listing = _read_without_pre(node)
    if listing.text.startswith("\xa0") and "fragment" in classes(node):
        # Doxygen sets each line off from its number with a no-break space.
        listing = Listing(listing.text[1:].replace("\n\xa0", "\n"))
    write_listing(listing, language(node, inner_code(node), out.languages), out)
    return None


def _read_without_pre(node: LexborNode) -> Listing:
    return read_listing(node, preformatted=effect_on(node).keeps_breaks or node.css_first("br") is None)


def is_named_like_code(classes: str) -> bool:
    """Forums name everything that their BBCode makes after it, quotations above all."""
    words = words_in(classes)
    return not NAMED_LIKE_CODE.isdisjoint(words) and words.isdisjoint(("bb", "quote"))


def possible_listing(node: LexborNode, out: Builder) -> Visit:
    """An element that is named or styled as listings are. Advertisements, poems and comments are so too."""
    if out.guesses < _NESTED_GUESSES and _is_listing(node, out):
        yield from without_pre(node, out) or ()
        return
    out.guesses += 1
    yield from with_breaks(node, out) if effect_on(node).keeps_breaks else block(node, out)
    out.guesses -= 1


def _is_listing(node: LexborNode, out: Builder) -> bool:
    if node.mem_id in out.holds_code or node.mem_id in out.holds_heading or node.mem_id in out.holds_math:
        return False
    effect = effect_on(node)
    if effect.is_preformatted:
        return True
    if node.tag == "p":
        return has_columns(node.text()) and node.css_first("a[href], img") is None
    first = next((child for child in node.iter() if child.is_element_node), None)
    if "code" in class_words(node) and first is not None and not {"line", "code-line"}.isdisjoint(classes(first)):
        return True
    # An inner element that is surely a listing leaves out the frame around it.
    if node.css_first(f"{_NOT_IN_CODE}, code, textarea, {_INNER_LISTINGS}") is not None:
        return False
    is_named = is_named_like_code(node.attributes.get("class") or "")
    listing = _read_without_pre(node)
    if declared_language(node) in KNOWN or (is_named and "data-lang" in node.attributes):
        return is_named or "\n" in listing.text.strip()
    if _SURELY_CODE.search(node.attributes.get("class") or "") and first is None and has_no_sentence(listing.text):
        return True
    if effect.keeps_spaces and has_columns(listing.text):
        return True
    # People type code into comments, whose style keeps its spaces but whose font shows that it is prose.
    is_styled = style_of(node).get("white-space") == "pre"
    return (is_named or is_styled) and (
        (listing.is_diff and "diff" in class_words(node)) or looks_like_code(listing.text)
    )


def listing_or_phrase(node: LexborNode, out: Builder) -> Visit:
    """An inline element that is styled as a listing is, or a custom one that is named so."""
    if out.guesses < _NESTED_GUESSES and node.mem_id not in out.holds_code and "\n" in code_text(node).strip():
        yield from without_pre(node, out) or ()
        return
    out.guesses += 1
    yield from children(node, out) if node.tag == "span" else block(node, out)
    out.guesses -= 1


def as_numbered_lines(node: LexborNode, out: Builder) -> bool:
    """Write an `ol` whose items are a listing's lines, as GeSHi makes them, and say whether it was one."""
    frames = [node, *takewhile(lambda each: each.tag == "div", ancestors(node, 2))]
    if not any(is_monospaced(each) or is_named_like_code(each.attributes.get("class") or "") for each in frames):
        return False
    if node.mem_id in out.holds_code or node.css_first(f"{_NOT_IN_CODE}, li ol") is not None:
        return False
    listing = read_listing(node, preformatted=False)
    if is_code := looks_like_code(listing.text):
        remove_labels(node, out)
        named = (name for each in frames for name in classes(each) if name in KNOWN)
        write_listing(listing, language(node, None, out.languages) or next(named, ""), out)
    return is_code


def text_area(node: LexborNode, out: Builder) -> None:
    """An editor that scripts would have dressed up still holds its example."""
    if "\n" in (text := node.text()).strip():
        write_listing(Listing(text), language(node, None, out.languages), out)
    elif "readonly" in node.attributes:
        code_span(f" {text} ", out)


def line_elements(node: LexborNode, out: Builder) -> Visit | None:
    """WeChat's editor, for one, makes each line of a listing a `code` element that is styled as a block."""
    if node.mem_id in out.written:
        return None
    lines = [node]
    while (after := neighbour(lines[-1], after=True)) is not None and after.tag == "code":
        if after.attributes != node.attributes:
            break
        lines.append(after)
    if len(lines) == 1:
        return inline(node, out)
    out.written.update(line.mem_id for line in lines)
    write_listing(Listing("\n".join(code_text(line).removesuffix("\n") for line in lines)), "", out)
    return None


def inline(node: LexborNode, out: Builder) -> Visit | None:
    if node.mem_id in out.holds_code:
        return block(node, out)
    child = node.first_child
    if child is None:
        return None
    if not (out.run or out.separator) and (listing := take_code_lines(node, out.examined)):
        write_listing(listing, "", out)
        return None
    text = _only_text(child)
    if text is None or "\n" in text:
        text, is_diff = read_listing(node)
        if is_diff and not ("\n" in node.text().strip() and _stands_alone(node, out)):
            _with_deletions(node, out)
            return None
        if "\n" in text.strip() and _stands_alone(node, out):
            return without_pre(node, out)
        parts = [part for part in node.iter() if part.is_element_node]
        out.pending_ids.extend(filter(None, (part.id for part in parts)))
        links = [part for part in parts if part.tag == "a"]
        if len(links) == 1 and not out.link:
            _linked(links[0], text, out)
            return None
    out.space_before(node, text)
    code_span(text, out)
    return None


def _only_text(child: LexborNode) -> str | None:
    """The text of a `code` element's first child, if that is all of it. Sphinx wraps each word in a `span`."""
    if child.next is not None:
        return None
    if (text := child.text_content) is None and child.attributes == _SPHINX_WORD and (inner := child.first_child):
        return inner.text_content if inner.next is None else None
    return text


def _with_deletions(code: LexborNode, out: Builder) -> None:
    """A code span cannot hold a strike-through, so it is written in pieces."""
    pending = [(code, False)]
    while pending:
        node, is_removed = pending.pop()
        if node.is_element_node and node.tag != "br":
            is_removed = is_removed or change_of(node) == REMOVED
            pending += ((child, is_removed) for child in reversed(list(node.iter(include_text=True))))
            continue
        start = len(out.run)
        code_span(" " if node.tag == "br" else node.text_content or "", out)
        if is_removed and not out.struck:
            out.wrap(OpenSpan("<s>", "</s>", start))


def _stands_alone(node: LexborNode, out: Builder) -> bool:
    """Whether a `code` of several lines is a listing, and not a phrase that the page's source happens to wrap."""
    attributes = node.attributes
    if node.css_first("br, div") is not None or effect_on(node).keeps_breaks:
        return True
    sides = (neighbour(node, after=False), neighbour(node, after=True))
    if out.separator or any(side is not None and side.is_text_node for side in sides):
        return False
    in_phrase = node.parent is not None and node.parent.tag not in ("div", "figure", "section", "article", "body")
    return not in_phrase or _BLOCK_CLASS.search(attributes.get("class") or "") is not None


def _linked(link: LexborNode, text: str, out: Builder) -> None:
    """`<code><a>` is turned inside out, since a code span cannot hold a link."""
    start = len(out.run)
    code_span(text, out)
    if span := open_link(link, link.attributes.get("href"), out, start):
        out.wrap(span)
