"""Formulas as unescaped TeX between dollar signs, whichever library drew them."""

import re
from urllib.parse import unquote, unquote_plus

from selectolax.lexbor import LexborNode

from extractors._html.elements import katex, marks
from extractors._html.elements.builder import Builder, Visit, as_usual
from extractors._html.elements.mathml import to_tex
from extractors._html.elements.nodes import classes, neighbour, short_text
from extractors._html.parsing.tree import parse
from extractors._patterns import lazy_pattern

CLASSES = (
    ".katex .katex-display .ql-formula .mwe-math-element .math .arithmatex .math-container .stem code.math "
    "code.language-math .katex-eq .wp-katex-eq .math-tex"
)
SOURCE_ATTRIBUTES = (
    *("data-math", "data-latex", "data-tex", "data-formula", "data-equation", "data-katex"),
    *("data-tex-source", "data-latex-source", "data-math-source"),
)
RENDERINGS = ".MathJax .MathJax_Display .MathJax_SVG .MathJax_SVG_Display .MathJax_CHTML .MJXc-display"

_COST = 200
"""A formula is as much work as this many characters, so a page may hold 150,000."""

_IMAGE_CLASSES = frozenset(
    {"math", "latex", "tex", "formulaInl", "formulaDsp", "ql-img-inline-formula", "mwe-math-fallback-image-inline"}
)
_HOLD_SOURCE = frozenset({"inline", "display", "math-inline", "math-display", "katex-eq", "wp-katex-eq"})
# Services that draw the TeX in an image's address.
_IN_ADDRESS = lazy_pattern(
    r"""
    (?: codecogs\.com / \w+ \. (?: latex | image ) | m[ia]\w\wtex\.cgi ) \? (?P<query> [^\#]+ )
    | (?: /equation\?tex | latex\.php\?latex | cht=tx &chl | /render/math\?math ) = (?P<value> [^&\#]+ )
    """,
    re.VERBOSE,
)
_DELIMITERS = ((r"\[", r"\]", True), ("$$", "$$", True), (r"\(", r"\)", False), ("$", "$", False))
_COMMENT = lazy_pattern(r"(?<!\\)%.*")
_MARKUP = lazy_pattern(r"<(?=[A-Za-z/!?])|\](?=\()")
_IN_PROSE = lazy_pattern(
    r"""
      \$\$ (?P<double_dollars> [^$]{1,2000} ) \$\$
    | \\\[ (?P<brackets> (?: [^\\] | \\[^\[\]] ){1,2000} ) \\\]
    | \\\( (?P<parentheses> (?: [^\\] | \\[^()] ){1,500} ) \\\)
    | (?<![\w$\\]) \$ (?![\s{(]) (?P<dollars> [^$\n]{1,300} ) (?<![\s\\]) \$ (?![\w{(])
    | (?P<environment>
        \\begin\{ (?: equation | align | gather | multline | eqnarray ) \*? \}
        (?: [^\\] | \\ (?! begin\{ (?: eq | align\*?\} | ga | mu ) ) ){1,2000}?
        \\end\{ (?: equation | align | gather | multline | eqnarray ) \*? \}
      )
    """,
    re.VERBOSE,
)
# Between `\(` and `\)`, a group of a basic regular expression would hold words, dots or stars.
_SIMPLE_FORMULA = lazy_pattern(r"(?:[^\W\d_]{1,2}\b|\d+(?:\.\d+)?|[ =<>+/(),|-]|[^\x00-\x7f])++")
_LOOKS_LIKE_TEX = lazy_pattern(
    r"""
      (?<![:\\]) \\[a-zA-Z]{2}     # a command, and not a Windows path
    | [\w}] [_^] \{                # a script in braces
    | [\w)] \^ \w                  # a power
    | \b [a-zA-Z] _ [a-zA-Z0-9] \b  # an index
    """,
    re.VERBOSE,
)


def formula(tex: str, out: Builder, *, display: bool) -> None:
    tex = marks.clean(tex).strip()
    for opening, closing, is_display in _DELIMITERS:
        if tex.startswith(opening) and tex.endswith(closing):
            tex, display = tex[len(opening) : -len(closing)], display or is_display
            break
    tex = " ".join((_COMMENT.sub("", tex) if "\n" in tex else tex).split())
    if tex.startswith(r"{\displaystyle ") and tex.endswith("}"):
        tex = tex.removeprefix(r"{\displaystyle ")[:-1].strip()
    if not tex:
        return
    # TeX ignores spaces, and with them no formula can be read as a tag or a link.
    tex = _MARKUP.sub(r"\g<0> ", tex).replace("`", "'")
    out.count_added(_COST)
    out.formulas.append(tex.replace("|", r"\|") if out.separator == "<br>" else tex)
    fence = "$$" if display else "$"
    if display:
        out.block_boundary()
    out.run.append(f"{fence}{marks.FORMULA}{len(out.formulas) - 1}{marks.END}{fence}")
    if display:
        out.block_boundary()


def mathml(node: LexborNode, out: Builder) -> None:
    formula(_tex(node), out, display=node.attributes.get("display") == "block")


def _tex(math: LexborNode) -> str:
    if tex := math.attributes.get("alttext"):
        return tex
    annotation = math.css_first('annotation[encoding*="tex" i]:not([encoding^="text" i])')
    return annotation.text() if annotation is not None else to_tex(math)


def container(node: LexborNode, out: Builder) -> Visit | None:
    """A wrapper around TeX source, or around MathML and a drawing of it."""
    names, attributes = classes(node), node.attributes
    display = node.tag == "div" or attributes.get("display") == "true" or any("display" in name for name in names)
    if node.mem_id in out.holds_math and not {"math", "stem", "math-container"} & set(names):
        math = node.css_first("math")
        if math is not None:
            formula(_tex(math), out, display=display or math.attributes.get("display") == "block")
            return None
    child = node.first_child
    source = next(filter(None, map(attributes.get, SOURCE_ATTRIBUTES)), "")
    if "ql-formula" in names:
        source = attributes.get("data-value") or ""
    if (markup := attributes.get("data-mathml")) and (math := parse(markup).css_first("math")) is not None:
        source = _tex(math)
    if not source and {"katex", "katex-display"} & set(names):
        source = katex.to_tex(node)
    if not source and child is not None and node.tag == "mjx-container":
        source = child.attributes.get("data-latex") or to_tex(child) if child.is_element_node else ""
    elif not source and child is not None and child.next is None:
        text = (child.text_content or "").strip()
        if text.startswith(("\\", "$")) or (text and (node.tag == "d-math" or not _HOLD_SOURCE.isdisjoint(names))):
            source = text
    if source and not _is_switch(source, node):
        formula(source, out, display=display)
        return None
    return labelled(node, out) if node.tag != "mjx-container" else None


def _is_switch(source: str, node: LexborNode) -> bool:
    """`data-math="true"` on a wrapper only asks for its formulas to be typeset."""
    return source in ("true", "false", "inline", "display", "block") or (
        source.isalnum() and len(node.text()) > 3 * len(source) + 20
    )


def labelled(node: LexborNode, out: Builder) -> Visit | None:
    """A picture of a formula, which only its label puts in words."""
    if not node.attributes.get("aria-label") or short_text(node) != "" or node.css_first("img, math") is not None:
        return as_usual(node, out)
    out.text(node.attributes.get("aria-label") or "")
    return None


def rendering(node: LexborNode, out: Builder) -> Visit | None:
    """MathJax 2 draws a formula just before the script that holds its source."""
    after = neighbour(node, after=True)
    return None if after is not None and _is_source(after) else container(node, out)


def _is_source(node: LexborNode) -> bool:
    return node.tag == "script" and (node.attributes.get("type") or "").startswith("math/tex")


def script(node: LexborNode, out: Builder) -> None:
    if _is_source(node):
        tex = node.text().replace("% <![CDATA[", "").replace("%]]>", "")
        formula(tex, out, display="display" in (node.attributes.get("type") or ""))


def formula_image(attributes: dict[str, str | None], out: Builder) -> bool:
    """Write an image that was made from TeX as that TeX, and say whether it was one."""
    alt, names = attributes.get("alt"), (attributes.get("class") or "").split()
    tex = attributes.get("data-equation-content") or (None if _IMAGE_CLASSES.isdisjoint(names) else alt)
    if not tex and "?" in (source := attributes.get("src") or "") and (found := _IN_ADDRESS.search(source[:2000])):
        tex = unquote(found["query"]).replace("&space;", " ") if found["query"] else unquote_plus(found["value"])
    if tex:
        formula(tex, out, display="formulaDsp" in names)
    return bool(tex)


def prose(text: str, out: Builder) -> None:
    """Write text in which a script would have typeset the formulas. Prices, paths and patterns stay text."""
    done = 0
    for found in _IN_PROSE.finditer(text) if "\\" in text or "^" in text or "_" in text else ():
        inner = found[found.lastgroup or 0]
        if _LOOKS_LIKE_TEX.search(inner) or (found.lastgroup == "parentheses" and _SIMPLE_FORMULA.fullmatch(inner)):
            out.text(text[done : found.start()])
            formula(found[0], out, display=found.lastgroup == "environment")
            done = found.end()
    out.text(text[done:])
