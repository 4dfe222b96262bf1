"""Runs one tool call on the pipeline."""

from collections.abc import Callable, Mapping
from itertools import count
from pkgutil import resolve_name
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
from reader._settings import APP
from reader._views.asked import check_view

Report = Callable[[int, int | None, str], None]
"""Tells the caller of a step: its number, how many there are if that is known, and what happened."""

WANTS_DATA = f"{APP}/structured"
"""A call with this key in its `_meta` also gets `structuredContent`. Most hosts would show a model both."""

# Imported on use, so that a session's first fetch does not wait for them.
_ASKERS = {
    SEARCH.name: "reader._search.web:search",
    RESEARCH.name: "reader._search.researcher:research",
    MAP.name: "reader._site.lookup:site_map",
}


async def call(
    reader: Reader, tool: Tool, given: Mapping[str, Any], meta: Mapping[str, Any], report: Report
) -> dict[str, Any]:
    """The result, as the protocol writes it."""
    reply = await _reply(reader, tool, given, report)
    content = [{"type": "text", "text": reply.text}]
    for image in reply.images:
        media_type, _, data = image.removeprefix("data:").partition(";base64,")
        content.append({"type": "image", "data": data, "mimeType": media_type})
    result = {"content": content, "isError": reply.failed}
    return result | {"structuredContent": reply.data} if meta.get(WANTS_DATA) else result


async def _reply(reader: Reader, tool: Tool, given: Mapping[str, Any], report: Report) -> ToolReply:
    try:
        with translating():
            arguments = understand(tool, given)
            subject = arguments.pop(tool.subject)
            options: Any = reader.options(arguments, tool.options, trusted=False)
            if tool is FETCH:
                return await _fetch(reader, addresses(subject), options, report)
            steps, ask = count(1), resolve_name(_ASKERS[tool.name])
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
