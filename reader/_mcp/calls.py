"""Runs one tool call on the pipeline."""

from collections.abc import Awaitable, Callable, Mapping
from itertools import count
from typing import Any

from reader._errors import ReaderError, translating
from reader._mcp import replies
from reader._mcp.arguments import addresses, understand
from reader._mcp.replies import ToolReply
from reader._mcp.tools import FETCH, MAP, RESEARCH, SEARCH, Tool
from reader._options import ReadOptions
from reader._page import Page
from reader._reader import Reader
from reader._result import one_line, printable
from reader._search import research, search
from reader._site.lookup import site_map
from reader._views.viewer import check_view

Report = Callable[[int, int | None, str], None]
"""Tells the caller of a step: its number, how many there are if that is known, and what happened."""

_ASKERS: dict[str, Callable[..., Awaitable[replies.Renderable]]] = {
    SEARCH.name: search,
    RESEARCH.name: research,
    MAP.name: site_map,
}


async def call(reader: Reader, tool: Tool, given: Mapping[str, Any], report: Report) -> ToolReply:
    try:
        with translating():
            arguments = understand(tool, given)
            subject = arguments.pop(tool.subject)
            options: Any = reader.options(arguments, tool.options, trusted=False)
            if tool is FETCH:
                return await _fetch(reader, addresses(subject), options, report)
            steps, ask = count(1), _ASKERS[tool.name]
            outcome = await ask(
                reader.pipeline, subject, options, lambda news: report(next(steps), None, printable(news))
            )
            return replies.single(outcome, as_json=options.format == "json")
    except ReaderError as error:
        return replies.failure(error, as_json=given.get("format") == "json")


async def _fetch(reader: Reader, urls: str | list[str], options: ReadOptions, report: Report) -> ToolReply:
    check_view(options)
    as_json = options.format == "json"
    if isinstance(urls, str):
        report(0, 1, f"Reading {one_line(urls, 500)}")
        return replies.single(await reader.pipeline.show(urls, options), as_json=as_json)
    steps = count(1)

    def on_loaded(outcome: Page | ReaderError) -> None:
        verdict = f"Failed ({outcome.kind})" if isinstance(outcome, ReaderError) else "Read"
        report(next(steps), len(urls), f"{verdict} {one_line(outcome.url or '', 500)}")

    return replies.batch(await reader.pipeline.show_together(urls, options, on_loaded), as_json=as_json)
