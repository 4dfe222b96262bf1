"""TeX for MathML, or MathJax's drawing of it, that carries no source.

Symbols stay as the Unicode characters they are.
"""

import unicodedata
from itertools import cycle

from selectolax.lexbor import LexborNode

from extractors._patterns import lazy_pattern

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
_BRACES = {"munder": "underbrace", "mover": "overbrace"}
_ALPHABETS: dict[str | None, str] = {
    "double-struck": "mathbb",
    "bold": "mathbf",
    "script": "mathcal",
    "fraktur": "mathfrak",
}
_FENCES = (("open", "("), ("close", ")"))
_ENCLOSURES = {"strike": "cancel", "radical": "sqrt", "box": "boxed", "top": "overline", "bottom": "underline"}
_ZERO = lazy_pattern(r"\s*0[0.]*[a-z%]*\s*")
_STACK = lazy_pattern(r"\{(?P<above>.{0,500}?) \\atop (?P<below>.{0,500})\}")
_GLYPH = lazy_pattern(r"(?:^|mjx-c)([0-9A-F]{2,5})\b")
_VERTICAL_OFFSET = lazy_pattern(r"translate\([^,)]*,\s*(-?[0-9]{1,9})")
ACCENTS = {"^": "hat", "ˆ": "hat", "→": "vec", "⃗": "vec", "~": "tilde", "˜": "tilde", "˙": "dot", "¨": "ddot"}
ACCENTS |= dict.fromkeys(["¯", "‾", "―", "–", " \u0304"], "bar")
# Function application and invisible operators are dropped; TeX's own special characters are escaped.
TOKENS = str.maketrans(
    {"\\": r"\backslash "} | {sign: "\\" + sign for sign in "{}%#&$_"} | dict.fromkeys("\u2061\u2062\u2063\u2064", "")
)


def to_tex(node: LexborNode, depth: int = 0) -> str:
    tag = _name(node)
    if tag in ("annotation", "annotation-xml", "mphantom", "none", "mprescripts"):
        return ""
    elements = [] if tag in _LEAVES or depth == _MAX_DEPTH else _operands(node, tag)
    if not elements:
        text = _token(tag, (node.text().strip() or _glyphs(node)).translate(TOKENS))
        alphabet = _ALPHABETS.get(node.attributes.get("mathvariant")) if tag == "mi" else None
        return rf"\{alphabet}{{{text}}}" if alphabet else text
    parts = [to_tex(child, depth + 1) for child in elements]
    if tag == "mover" and len(parts) == 2 and parts[1] in ACCENTS:
        return rf"\{ACCENTS[parts[1]]}{{{parts[0]}}}"
    if tag in _BRACES and len(parts) == 2 and parts[1] in ("⏟", "⏞"):
        return rf"\{_BRACES[tag]}{{{parts[0]}}}"
    if tag == "mfrac" and len(parts) == 2 and _has_no_bar(node):
        return rf"{{{parts[0]} \atop {parts[1]}}}"
    if tag in _FORMS and len(parts) == _FORMS[tag][0]:
        if tag.startswith(("ms", "munder")) and _name(elements[0]) not in _LEAVES:
            parts[0] = f"{{{parts[0]}}}"
        return _FORMS[tag][1].format(*parts)
    match tag:
        case "msqrt":
            return rf"\sqrt{{{join_atoms(parts)}}}"
        case "mtable":
            return r"\begin{matrix}" + r" \\ ".join(parts) + r"\end{matrix}"
        case "mtr" | "mlabeledtr":
            return " & ".join(parts)
        case "mfenced":
            return _fenced(node.attributes, parts)
        case "mmultiscripts":
            return _multiscripts(elements, parts)
        case "menclose":
            return _enclosed(_notation(node), join_atoms(parts))
        case "maction":
            return parts[0]
    return join_atoms(parts)


def join_atoms(parts: list[str]) -> str:
    """A row of atoms. Two numbers stay two, and a stack in parentheses is a binomial coefficient."""
    row: list[str] = []
    for part in filter(None, parts):
        if part == ")" and row[-2:-1] == ["("] and (stack := _STACK.fullmatch(row[-1])):
            row[-2:] = [rf"\binom{{{stack['above']}}}{{{stack['below']}}}"]
        elif row and row[-1][-1].isdigit() and part[0].isdigit():
            row += [r"\,", part]
        else:
            row.append(part)
    return "".join(row)


def _has_no_bar(fraction: LexborNode) -> bool:
    if (fraction.tag or "").rpartition(":")[2] == "mfrac":
        return _ZERO.fullmatch(fraction.attributes.get("linethickness") or "") is not None
    # MathJax draws the bar as an element of the fraction, and marks a stack that has none.
    return "atop" in fraction.attributes or fraction.css_first("rect, mjx-line") is None


def _fenced(attributes: dict[str, str | None], parts: list[str]) -> str:
    opening, closing = ((attributes.get(name, usual) or "").translate(TOKENS) for name, usual in _FENCES)
    separator = (attributes.get("separators", ",") or "").strip()[:1]
    return join_atoms([opening, separator.join(parts) if separator else join_atoms(parts), closing])


def _multiscripts(elements: list[LexborNode], parts: list[str]) -> str:
    """A base, pairs of a subscript and a superscript after it, then such pairs before it, as in an isotope."""
    names = [_name(element) for element in elements]
    split = names.index("mprescripts") if "mprescripts" in names else len(names)
    after, before = (
        "".join(f"{sign}{{{script}}}" for sign, script in zip(cycle("_^"), scripts) if script)
        for scripts in (parts[1:split], parts[split + 1 :])
    )
    return f"{{}}{before}{parts[0]}{after}" if before else parts[0] + after


def _notation(enclosure: LexborNode) -> str:
    is_struck = enclosure.tag != "menclose" and enclosure.css_first("line, mjx-ustrike, mjx-dstrike") is not None
    return "strike" if is_struck else enclosure.attributes.get("notation") or ""


def _enclosed(notation: str, tex: str) -> str:
    command = next((command for word, command in _ENCLOSURES.items() if word in notation), None)
    return rf"\{command}{{{tex}}}" if command else tex


def _name(node: LexborNode) -> str:
    return (node.attributes.get("data-mml-node") or node.tag or "").removeprefix("mjx-").rpartition(":")[2].lower()


def _operands(node: LexborNode, name: str) -> list[LexborNode]:
    """The children in MathML's order. A drawing wraps them in boxes, and stacks them from the top."""
    found, pending = [], list(node.iter())[::-1]
    drawn = not f":{node.tag}".endswith(f":{name}") or name == "svg"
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
