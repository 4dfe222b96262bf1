"""Which of Markdown's containers, list items and quotations, a line continues and which it opens."""

import re
from itertools import takewhile
from typing import NamedTuple

QUOTE = 0
"""A container is this, or the width by which a list item indents its content."""

_DEEPEST = 32
_MARKER = re.compile(
    r"""
    (?P<indent> [ ]*+ )
    (?: (?P<quote> >[ ]? )
      | (?P<item> [-*+] | (?P<number>[0-9]++) [.)] ) (?P<gap> [ ]*+ )
    )?
    """,
    re.VERBOSE,
)


class Nesting(NamedTuple):
    containers: tuple[int, ...]
    """Those that the line is in, outermost first."""
    continues: bool
    """It is in all the containers that were open before it."""
    opens: bool
    """It has a marker that opens a new one."""
    opens_item: bool
    may_interrupt: bool
    """What it opens may end a paragraph."""
    indent: int
    """The spaces between the innermost container's margin and the text."""
    is_code: bool
    is_level: bool
    """It neither leaves nor opens a container, and is not indented as code."""
    is_quoted: bool
    margin: int
    """The column at which the content of its list items starts, not counting those inside a quotation."""
    outer_margin: int
    """The same, without the items that the line itself opens."""


def nest(before: tuple[int, ...], prefix: str, is_blank: bool, is_mdx: bool) -> Nesting:
    """`prefix` is a line's indentation and markers, and `is_blank` says that nothing follows them."""
    prefix = prefix.expandtabs(4)
    deepest_indent = len(prefix) if is_mdx else 3
    count, column = _continued(before, prefix, is_blank, deepest_indent)
    kept, continues = before[:count], count == len(before)
    opened: list[int] = []
    may_interrupt = True
    while True:
        marker = _marker(prefix, column)
        indent = len(marker["indent"])
        if indent > deepest_indent or not (marker["quote"] or marker["item"]) or count + len(opened) >= _DEEPEST:
            break
        if marker["quote"]:
            opened.append(QUOTE)
            column = marker.end()
            continue
        is_empty = is_blank and marker.end() == len(prefix)
        if continues and not opened:
            # Prose may wrap before "1984." or a lone "*", so a new list must start at one, and with text.
            may_interrupt = not is_empty and int(marker["number"] or 1) == 1
        content = marker.end("item") + 1 if is_empty or len(marker["gap"]) > 4 else marker.end()
        opened.append(content - column)
        column = min(content, len(prefix))
    containers = (*kept, *opened)
    is_code = indent > deepest_indent and not (is_blank and column + indent == len(prefix))
    return Nesting(
        containers=containers,
        continues=continues,
        opens=bool(opened),
        opens_item=any(container != QUOTE for container in opened),
        may_interrupt=may_interrupt,
        indent=indent,
        is_code=is_code,
        is_level=continues and not opened and not is_code,
        is_quoted=QUOTE in containers,
        margin=_margin(containers),
        outer_margin=_margin(kept),
    )


def _continued(containers: tuple[int, ...], prefix: str, is_blank: bool, deepest_indent: int) -> tuple[int, int]:
    """How many of `containers` the line is still in, and the column at which their markers end."""
    column = 0
    for count, container in enumerate(containers):
        marker = _marker(prefix, column)
        indent = len(marker["indent"])
        if container == QUOTE:
            if not marker["quote"] or indent > deepest_indent:
                return count, column
            column = marker.end()
        elif indent >= container or (is_blank and column + indent == len(prefix)):
            column += min(indent, container)
        else:
            return count, column
    return len(containers), column


def _marker(prefix: str, column: int) -> re.Match[str]:
    found = _MARKER.match(prefix, column)
    assert found
    return found


def _margin(containers: tuple[int, ...]) -> int:
    return sum(takewhile(lambda container: container != QUOTE, containers))
