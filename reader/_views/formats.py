"""A view's Markdown in the format that was asked for."""

from dataclasses import replace

from reader._options import ReadOptions
from reader._result import Result


def formatted(result: Result, options: ReadOptions, verbatim: bool, head: str = "") -> Result:
    """`head` holds the lines that open the code block or table in which the content starts."""
    if options.format not in ("text", "html") or not result.content:
        return result

    from reader._markdown import conversion

    return replace(result, content=conversion.convert(head, result.content, options.format, verbatim))
