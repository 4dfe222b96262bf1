"""The unified diff that one of GitHub's tables shows, whether side by side or in one column."""

from html import escape
from typing import TYPE_CHECKING

from extractors.sites._nodes import attribute_of, closest, has_class, parse_html, text_of

if TYPE_CHECKING:
    from selectolax.lexbor import LexborNode

_NO_NEWLINE = "\\ No newline at end of file"


def table_as_diff(table: "LexborNode") -> str:
    lines: list[str] = []
    additions: list[str] = []  # Side by side, each stands beside a deletion, and must follow the last of them.
    for cells in _code_cells(table):
        for cell in cells:
            sign = _sign(cell)
            if sign == "+":
                additions += _lines(cell, sign)
            elif sign == "-":
                lines += _lines(cell, sign)
            else:
                lines += [*additions, *_lines(cell, sign)]
                additions = []
                break  # The other side repeats it.
    return "\n".join(lines + additions)


def rewrite_code_tables(body: "LexborNode") -> None:
    """Turn a comment's suggested changes and quoted lines of code into code blocks."""
    from extractors._html.parsing.tree import detach

    for table in body.css("table:has(.blob-code-inner)"):
        if table.css_first(":is(.blob-code-addition, .blob-code-deletion)") is None:
            language, code = "text", "\n".join(_code(cell) for cells in _code_cells(table) for cell in cells)
        else:
            language, code = "diff", table_as_diff(table)
        block = parse_html(f'<pre><code class="language-{language}">{escape(code)}</code></pre>').css_first("pre")
        assert block is not None
        table.insert_before(block)
        detach(table)


def file_around(node: "LexborNode") -> str:
    """The path of the file in whose box `node` stands."""
    box = closest(node, lambda ancestor: has_class(ancestor, "file"))
    return "" if box is None else path_of(box)


def path_of(box: "LexborNode") -> str:
    return attribute_of(box, ".file-header[data-path]", "data-path") or text_of(box, ".file-header a")


def _code_cells(table: "LexborNode") -> list[list["LexborNode"]]:
    """Row by row. A remark between the rows may hold a table of its own, which is passed over."""
    rows = [row for group in table.iter() for row in group.iter() if row.tag == "tr"]
    return [[cell for cell in row.iter() if cell.tag == "td" and _holds_code(cell)] for row in rows]


def _holds_code(cell: "LexborNode") -> bool:
    is_code = has_class(cell, "blob-code", "blob-code-inner")
    return is_code and not has_class(cell, "blob-code-empty", "blob-code-marker-cell", "blob-code-expandable")


def _sign(cell: "LexborNode") -> str:
    if has_class(cell, "blob-code-hunk"):
        return ""
    if (marker := attribute_of(cell, "[data-code-marker]", "data-code-marker")) in ("+", "-"):
        return marker
    if has_class(cell, "blob-code-addition"):
        return "+"
    return "-" if has_class(cell, "blob-code-deletion") else " "


def _code(cell: "LexborNode") -> str:
    """The space around the inner element is the markup's, not the code's."""
    inner = cell.css_first(".blob-code-inner")
    return (cell if inner is None else inner).text().strip("\r\n")


def _lines(cell: "LexborNode", sign: str) -> list[str]:
    code = _code(cell)
    if not sign:
        return [code.strip()] if code.strip() else []
    # Until 2018 the sign was part of the text. Since then a style has drawn it.
    row = cell.parent
    is_drawn = row is not None and row.css_first(":is([data-code-marker], [class*=blob-code-marker])") is not None
    line = code if code.startswith(sign) and not is_drawn else sign + code
    return [line, _NO_NEWLINE] if cell.css_first(".no-nl-marker") is not None else [line]
