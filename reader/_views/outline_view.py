"""The view for `outline`."""

from dataclasses import replace

from reader._markdown.inline import without_tags
from reader._result import Result
from reader._views.budget import Build
from reader._views.page_index import PageIndex


def outline_view(page_index: PageIndex, base: Result, verbatim: bool) -> Build:
    base = replace(base, view="outline")
    if not page_index.structure.complete:
        last = page_index.structure.blocks[-1].start
        base = base.noting(f"The page has so many blocks that headings past offset {last} are not listed.")

    def build(room: int) -> Result:
        headings, hidden, next_offset = page_index.outline(base.offset, base.end, room, anchored=True)
        lines = "\n".join(heading.line() for heading in headings)
        content = lines if verbatim else without_tags(lines)
        result = replace(base, content=content, outline=headings, hidden=hidden, next_offset=next_offset)
        if hidden:
            return result.noting(f"{hidden} more headings do not fit. Outline one section, or raise max_chars.")
        return result if headings else result.noting("There are no headings here. Use query, find or offset.")

    return build
