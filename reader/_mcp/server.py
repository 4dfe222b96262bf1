"""The protocol's side of the tools, on the official SDK."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from mcp import MCPError, types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server

from reader._declared import nearest
from reader._mcp.calls import Report, call
from reader._mcp.tools import TOOLS
from reader._reader import Reader
from reader._settings import APP
from reader._version import __version__

WANTS_DATA = f"{APP}/structured"
"""A call with this key in its `_meta` also gets `structuredContent`. Most hosts would show a model both."""

_Context = ServerRequestContext[Any]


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
            reply = await call(reader, TOOLS[params.name], params.arguments or {}, report)
        result = types.CallToolResult(content=[types.TextContent(type="text", text=reply.text)], is_error=reply.failed)
        for image in reply.images:
            media_type, _, data = image.removeprefix("data:").partition(";base64,")
            result.content.append(types.ImageContent(type="image", data=data, mime_type=media_type))
        if (params.meta or {}).get(WANTS_DATA):
            result.structured_content = reply.data
        return result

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
