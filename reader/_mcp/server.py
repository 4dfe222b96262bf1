"""The protocol's side of the tools, on the official SDK."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from mcp import MCPError, types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from reader._declared import nearest
from reader._mcp.calls import Report, call
from reader._mcp.tools import TOOLS
from reader._reader import Reader
from reader._settings import APP
from reader._version import __version__

_Context = ServerRequestContext[Any]


async def serve(reader: Reader) -> None:
    """Over standard input and output, until the input ends."""
    server = build_server(reader)
    async with stdio_server() as (incoming, outgoing):
        await server.run(incoming, outgoing, server.create_initialization_options())


def build_server(reader: Reader) -> Server[Any]:
    """A server for any transport. The caller keeps `reader`, and closes it."""
    listing = types.ListToolsResult(tools=[types.Tool.model_validate(tool.definition()) for tool in TOOLS.values()])

    async def list_tools(context: _Context, params: types.PaginatedRequestParams | None) -> types.ListToolsResult:
        return listing

    async def call_tool(context: _Context, params: types.CallToolRequestParams) -> types.CallToolResult:
        if params.name not in TOOLS:
            raise MCPError(
                types.INVALID_PARAMS, f"There is no tool {params.name[:60]!r}. {nearest(params.name, TOOLS)}"
            )
        async with _reporting(context) as report:
            result = await call(reader, TOOLS[params.name], params.arguments or {}, params.meta or {}, report)
        return types.CallToolResult.model_validate(result)

    return Server(APP, version=__version__, on_list_tools=list_tools, on_call_tool=call_tool)


@asynccontextmanager
async def _reporting(context: _Context) -> AsyncIterator[Report]:
    """Lets plain callbacks send progress: in order, all before the result, and without holding up the work."""
    steps: asyncio.Queue[tuple[int, int | None, str] | None] = asyncio.Queue()

    async def send() -> None:
        while step := await steps.get():
            await context.session.report_progress(*step)

    async with asyncio.TaskGroup() as group:
        group.create_task(send())
        yield lambda done, total, message: steps.put_nowait((done, total, message))
        steps.put_nowait(None)
