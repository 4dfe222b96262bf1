"""TeX for MathML, or MathJax's drawing of it, that carries no source.

Symbols stay as the Unicode characters they are.
"""

import re
import unicodedata

from selectolax.lexbor import LexborNode

_MAX_DEPTH = 40
_LEAVES = frozenset({"mi", "mn", "mo", "mtext", "ms"})
_FORMS = {
    "mfrac": (2, r"\frac{{{0}}}{{{1}}}"),
    "mroot": (2, r"\sqrt[{1}]{{{0}}}"),
    "msub": (2, "{0}_{{{1}}}"),
    "msup": (2, "{0}^{{{1}}}"),
    "munder": (2, "{0}_{{{1}}}"),
    "mover": (2, r"\overset{{{1}}}{{{0}}}"),
    "msubsup": (3, "{0}_{{{1}}}^{{{2}}}"),
    "munderover": (3, "{0}_{{{1}}}^{{{2}}}"),
}
_GLYPH = re.compile(r"(?:^|mjx-c)([0-9A-F]{2,5})\b")
_VERTICAL_OFFSET = re.compile(r"translate\([^,)]*,\s*(-?[0-9]{1,9})")
_ACCENTS = {"^": "hat", "ˆ": "hat", "¯": "bar", "‾": "bar", "―": "bar", "→": "vec", "⃗": "vec", "~": "tilde", "˙": "dot"}
# Function application and invisible operators are dropped; TeX's own special characters are escaped.
_TOKENS = str.maketrans(
    {"\\": r"\backslash "} | {sign: "\\" + sign for sign in "{}%#&$_"} | dict.fromkeys("\u2061\u2062\u2063\u2064", "")
)


def to_tex(node: LexborNode, depth: int = 0) -> str:
    tag = _name(node)
    if tag in ("annotation", "annotation-xml", "mphantom"):
        return ""
    elements = [] if tag in _LEAVES or depth == _MAX_DEPTH else _operands(node, tag)
    if not elements:
        return _token(tag, (node.text().strip() or _glyphs(node)).translate(_TOKENS))
    parts = [to_tex(child, depth + 1) for child in elements]
    if tag == "mover" and len(parts) == 2 and parts[1] in _ACCENTS:
        return rf"\{_ACCENTS[parts[1]]}{{{parts[0]}}}"
    if tag in _FORMS and len(parts) == _FORMS[tag][0]:
        if tag.startswith("ms") and _name(elements[0]) not in _LEAVES:
            parts[0] = f"{{{parts[0]}}}"
        return _FORMS[tag][1].format(*parts)
    match tag:
        case "msqrt":
            return rf"\sqrt{{{''.join(parts)}}}"
        case "mtable":
            return r"\begin{matrix}" + r" \\ ".join(parts) + r"\end{matrix}"
        case "mtr" | "mlabeledtr":
            return " & ".join(parts)
        case "mfenced":
            return f"{node.attributes.get('open', '(') or ''}{','.join(parts)}{node.attributes.get('close', ')') or ''}"
    return "".join(parts)


def _name(node: LexborNode) -> str:
    return (node.attributes.get("data-mml-node") or node.tag or "").removeprefix("mjx-").lower()


def _operands(node: LexborNode, name: str) -> list[LexborNode]:
    """The children in MathML's order. A drawing wraps them in boxes, and stacks them from the top."""
    found, pending = [], list(node.iter())[::-1]
    drawn = node.tag != name or name == "svg"
    while pending:
        child = pending.pop()
        if not child.is_element_node or child.tag in ("defs", "mjx-surd"):
            continue
        # CHTML draws the lower half of a `munderover` as a `munder` of its own.
        boxed = name == "munderover" and child.tag == "mjx-munder"
        if not drawn or (_name(child).startswith(("m", "texatom")) and not boxed):
            found.append(child)
        else:
            pending += list(child.iter())[::-1]
    if not drawn:
        return found
    if name in ("msqrt", "mroot") and node.tag == "g":
        return found[:-1]
    if name in ("msubsup", "munderover") and len(found) == 3:
        if node.tag == "g":
            return [found[0], *sorted(found[1:], key=_vertical_offset)]
        over_first = node.first_child is not None and node.first_child.tag == "mjx-over"
        return [found[1], found[2], found[0]] if over_first else [found[0], found[2], found[1]]
    return found[::-1] if name == "mroot" or (name == "mover" and node.tag != "g") else found


def _vertical_offset(node: LexborNode) -> int:
    found = _VERTICAL_OFFSET.search(node.attributes.get("transform") or "")
    return int(found[1]) if found else 0


def _glyphs(node: LexborNode) -> str:
    """MathJax names each glyph by its code point, in the mathematical alphabets."""
    names = (each.attributes.get("data-c") or each.attributes.get("class") or "" for each in node.traverse())
    points = [int(found[1], 16) for found in map(_GLYPH.search, names) if found]
    return "".join(filter(str.isprintable, (unicodedata.normalize("NFKC", chr(point)) for point in points)))


def _token(tag: str, text: str) -> str:
    if tag == "mspace":
        return " "
    if tag == "mtext" and text:
        return rf"\text{{{text}}}"
    return rf"\mathrm{{{text}}}" if tag == "mi" and len(text) > 1 and text.isalpha() else text
