"""One call of a tool on an MCP server that keeps no session, which is how Parallel and Exa offer their free tiers."""

import re
from collections.abc import Mapping
from typing import Any

from reader._net.messages import Response
from reader._providers.call import Call, CallError
from reader._providers.contract import SearchHit
from reader._providers.replies import dig, items, text

_LIMITED = re.compile(r"rate.?limit|too many requests", re.IGNORECASE)


async def call_tool(
    call: Call,
    tool: str,
    arguments: Mapping[str, object],
    headers: Mapping[str, str],
    params: Mapping[str, str] | None = None,
) -> Any:
    """The tool's result. Raises if the server or the tool failed."""
    given = {name: value for name, value in arguments.items() if value is not None}
    response = await call.send(
        call.endpoint("/mcp"),
        params=params,
        body={"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": tool, "arguments": given}},
        headers={"Accept": "application/json, text/event-stream", **headers},
    )
    if response.status != 200:
        raise call.status_error(response)
    for message in _messages(call, response):
        if dig(message, "error"):
            raise _failure(call, text(message, "error", "message"))
        if dig(message, "result", "isError"):
            raise _failure(call, text(message, "result", "content", 0, "text"))
        if result := dig(message, "result"):
            return result
    raise call.error("provider_failed", "its reply has no result", f"Check {call.name}.url.")


def hits_of(call: Call, result: Any, excerpts: str) -> tuple[SearchHit, ...]:
    """The results of a search tool. `excerpts` names the list of quotations in each."""
    found = dig(result, "structuredContent") or call.parse(text(result, "content", 0, "text"))
    if not isinstance(found, dict):
        raise call.error("provider_failed", "its reply has no list of results", f"Check {call.name}.url.")
    return tuple(
        SearchHit(text(row, "title"), text(row, "url"), "\n\n".join(filter(None, map(text, items(row, excerpts)))))
        for row in call.rows(found, "results")
    )


def _messages(call: Call, response: Response) -> list[Any]:
    """The server chooses between one JSON message and a stream of events, each of which may span lines."""
    events = b"\n".join(response.body.splitlines()).split(b"\n\n")
    data = [[line[5:] for line in event.splitlines() if line.startswith(b"data:")] for event in events]
    return [call.parse(b"\n".join(lines)) for lines in data if lines] or [call.parse(response.body)]


def _failure(call: Call, said: str) -> CallError:
    return call.error("throttled") if _LIMITED.search(said) else call.error("provider_failed", said)
