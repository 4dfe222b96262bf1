"""TeX for a formula that KaTeX drew without its MathML. The drawing stacks its parts from the bottom up."""

import unicodedata

from selectolax.lexbor import LexborNode

from extractors._html.elements.mathml import ACCENTS, TOKENS, join_atoms
from extractors._html.elements.nodes import classes
from extractors._html.parsing.tree import ancestors, children
from extractors._patterns import lazy_pattern

_MAX_DEPTH = 60
_TOP = lazy_pattern(r"top:\s*(?P<em>-?\d{1,4}\.?\d*)em")
_HEIGHT = lazy_pattern(r"height:\s*(?P<em>\d{1,4}\.?\d*)em")
# A stroke is drawn before the relation that it negates.
_NEGATION = lazy_pattern(r"\u0338 ?(?P<relation>\S)")
_DELIMITERS = {"0.333em": "||", "0.556em": "‖‖", "0.667em": "[]"}
_ALPHABETS = ("mathbb", "mathcal", "mathfrak", "mathbf", "mathscr")
# KaTeX sets each digit of a number on its own.
_BETWEEN_DIGITS = lazy_pattern(r"(?<=\d)\\,(?=\d)")


def to_tex(node: LexborNode, depth: int = 0) -> str:
    if not node.is_element_node or depth > _MAX_DEPTH:
        return (
            node.text().replace("\u200b", "").replace("\ue020", "\u0338").translate(TOKENS)
            if node.tag != "-comment"
            else ""
        )
    names = _names(node)
    if "color:transparent" in (node.attributes.get("style") or "").replace(" ", ""):
        return ""  # A phantom, which only takes up room.
    if "delimsizing" in names and not node.text().strip("\u200b"):
        return _drawn_delimiter(node)
    if "mtable" in names:
        return _table(node, depth)
    if not {"mfrac", "msupsub", "sqrt", "op-limits", "accent", "overline", "x-arrow", "vlist-t"}.isdisjoint(names):
        return _stacked(node, names, depth)
    parts = [to_tex(child, depth + 1) for child in node.iter(include_text=True)]
    tex = _BETWEEN_DIGITS.sub("", join_atoms(parts))
    if "\u0338" in tex:
        tex = unicodedata.normalize("NFC", _NEGATION.sub("\\g<relation>\u0338", tex))
    if "mspace" in names and not tex:
        return " " if "newline" not in names else r" \\ "
    if "text" in names and tex.strip():
        return rf"\text{{{tex}}}"
    if "mop" in names and tex.isalpha() and len(tex) > 1:
        return rf"\operatorname{{{tex}}}"
    return next((rf"\{name}{{{tex}}}" for name in _ALPHABETS if name in names), tex)


def _drawn_delimiter(node: LexborNode) -> str:
    """A tall bracket is a picture, and only its width tells its kind."""
    picture = node.css_first("svg")
    pair = _DELIMITERS.get(picture.attributes.get("width") or "", "()") if picture is not None else ("", "")
    return pair[any("mclose" in classes(each) for each in ancestors(node, 1))]


def _names(node: LexborNode) -> list[str]:
    """Newer versions put a prefix on some classes."""
    return [name.removeprefix("katex-") for name in classes(node)]


def _layers(node: LexborNode) -> list[LexborNode]:
    """The boxes of the stack that `node` draws. The index of a root is a stack of its own."""
    stack = node if "vlist-t" in _names(node) else next((c for c in children(node) if "vlist-t" in _names(c)), None)
    column = stack.css_first(".vlist") if stack is not None else None
    return children(column) if column is not None else []


def _rise(layer: LexborNode) -> float:
    """How far above the baseline a box stands, in em. KaTeX pushes it down by the height of a strut."""
    top = _TOP.search(layer.attributes.get("style") or "")
    strut = _HEIGHT.search(next((child.attributes.get("style") or "" for child in children(layer)), ""))
    return -float(top["em"]) - float(strut["em"]) if top and strut else 0


def _stacked(node: LexborNode, names: list[str], depth: int) -> str:
    layers = _layers(node)
    drawn = [(layer, tex) for layer in layers if (tex := to_tex(layer, depth + 1).strip())]
    parts = [tex for _, tex in drawn]
    if not parts:
        return "".join(to_tex(child, depth + 1) for child in children(node)) if not layers else ""
    if "mfrac" in names and len(parts) == 2:
        below, above = parts
        return rf"\frac{{{above}}}{{{below}}}" if len(layers) > 2 else rf"{{{above} \atop {below}}}"
    if "msupsub" in names:
        # Where styles were stripped, a second row still shows that the first script hangs below the line.
        rises = [-1 if node.css_first(".msupsub > .vlist-t2") is not None else 1, *[1] * len(drawn)]
        return "".join(
            f"{'^' if (_rise(layer) or rises[at]) > 0 else '_'}{{{tex}}}" for at, (layer, tex) in enumerate(drawn)
        )
    if "sqrt" in names:
        index = "".join(f"[{to_tex(child, depth + 1)}]" for child in children(node) if "root" in _names(child))
        return rf"\sqrt{index}{{{parts[0]}}}"
    if "op-limits" in names:
        base = min(range(len(drawn)), key=lambda at: abs(_rise(drawn[at][0])))
        return parts[base] + "".join(
            f"{'_' if at < base else '^'}{{{tex}}}" for at, tex in enumerate(parts) if at != base
        )
    if "x-arrow" in names:
        return rf"\xrightarrow{{{parts[-1]}}}" if node.css_first("svg[preserveAspectRatio^=xMax]") else f" {parts[-1]} "
    if "overline" in names:
        return rf"\overline{{{parts[0]}}}"
    if "accent" in names:
        # An arrow is a picture, and has no text.
        accent = ACCENTS.get(parts[1].replace("ˉ", "¯")) if len(parts) > 1 else "vec"
        return rf"\{accent}{{{parts[0]}}}" if accent else rf"\overset{{{parts[1]}}}{{{parts[0]}}}"
    if node.css_first("svg line") is not None:
        return rf"\cancel{{{parts[0]}}}"
    return r" \atop ".join(reversed(parts)).join("{}") if len(parts) > 1 else parts[0]


def _table(node: LexborNode, depth: int) -> str:
    """A matrix is drawn column by column, and the cells of a row stand at one height."""
    rows: dict[float, list[str]] = {}
    for column in children(node):
        for layer in _layers(column):
            rows.setdefault(round(_rise(layer), 1), []).append(to_tex(layer, depth + 1).strip())
    lines = (" & ".join(cells) for _, cells in sorted(rows.items(), reverse=True))
    return r"\begin{matrix}" + r" \\ ".join(lines) + r"\end{matrix}"
