"""A page that shows what selection kept and dropped, and how sure it was."""

from html import escape

from extractors._document import ExtractOptions
from extractors._html.prepare import prepare
from extractors._html.selection.hints import read_hints
from extractors._html.selection.layout import Layout, LayoutTooLarge, Role
from extractors._html.selection.model import shipped_model
from extractors._html.selection.verdict import Verdict, judge

_EXCERPT = 600
_PATH_STEPS = 4
_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Selection: {title}</title>
<style>
:root {{ color-scheme: light dark; font: 15px/1.45 system-ui, sans-serif }}
body {{ max-width: 72rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere }}
h1 {{ font-size: 1.4rem; margin-bottom: 0 }}
table {{ width: 100%; margin-top: 1rem; border-collapse: collapse; table-layout: fixed }}
th, td {{ padding: .3rem .6rem; text-align: start; vertical-align: top; border-bottom: 1px solid #8883 }}
th:nth-child(-n+2) {{ width: 6.5rem }}
meter {{ width: 3.5rem }}
small {{ display: block; font: 11px/1.5 ui-monospace, monospace; opacity: .65 }}
pre {{ margin: 0; white-space: pre-wrap }}
.kept {{ background: #2a52; box-shadow: inset 4px 0 #2a5 }}
.dropped {{ opacity: .7 }}
#hide-kept:checked ~ table .kept, #hide-dropped:checked ~ table .dropped {{ display: none }}
</style>
<h1 dir="auto">{title}</h1>
<p>{url}</p>
{content}
</html>
"""
_TABLE = """<p>{summary} A score is the model's estimate that a block is main content. Rules then keep documents,
lists, tables and posts whole, so a block with a low score may stay.</p>
<input type="checkbox" id="hide-kept"> <label for="hide-kept">Hide kept</label>
<input type="checkbox" id="hide-dropped"> <label for="hide-dropped">Hide dropped</label>
<table><tr><th>Outcome<th>Score<th>Block
{rows}
</table>"""


def explain(body: bytes, url: str, content_type: str, options: ExtractOptions) -> str:
    """Self-contained HTML that runs nothing and loads nothing. Raises `NoContent` for a page that cannot be parsed."""
    page = prepare(body, url, content_type)
    try:
        layout = Layout(page.body)
    except LayoutTooLarge:
        content = "<p>The page is too large for the model, so all of it is kept but its navigation.</p>"
    else:
        if layout.texts:
            content = _table(judge(layout, read_hints(page, url), options, shipped_model()))
        else:
            content = "<p>The page's markup has no visible text.</p>"
    return _PAGE.format(title=escape(page.title or "Untitled page"), url=escape(url), content=content)


def _table(verdict: Verdict) -> str:
    layout, shown = verdict.layout, verdict.shown
    summary = f"Kept {shown.sum():,} of {len(shown):,} blocks."
    if verdict.thread:
        summary += f" {len(verdict.thread.posts):,} posts are rewritten, each with its author."
    rows = []
    for block, text in enumerate(layout.texts):
        outcome, chance = "kept" if shown[block] else "dropped", verdict.chance[block]
        excerpt = escape(text[:_EXCERPT] + "…" if len(text) > _EXCERPT else text)
        if layout.within[layout.owner[block]] & Role.PRE:
            excerpt = f"<pre>{excerpt}</pre>"
        rows.append(
            f'<tr class="{outcome}"><td>{outcome}<td><meter value="{chance:.2f}"></meter> {chance:.2f}'
            f'<td><div dir="auto">{excerpt}</div><small>{escape(_path(layout, block))}</small>'
        )
    return _TABLE.format(summary=summary, rows="\n".join(rows))


def _path(layout: Layout, block: int) -> str:
    steps: list[str] = []
    element = layout.owner[block]
    while element and len(steps) < _PATH_STEPS:
        steps.append(layout.names[layout.name[element]][1:50].replace(" |", ""))
        element = layout.parent[element]
    return " › ".join(reversed(steps))
