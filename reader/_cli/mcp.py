"""`reader mcp`."""

import asyncio
from collections.abc import Mapping
from typing import Any

import click

from reader._cli.common import settings_flags, stop_on_interrupt, take_settings, warn


@click.command("mcp")
@settings_flags
def command(**arguments: Any) -> None:
    """Serve web_fetch, web_search, web_research and web_map to an MCP host, over standard input and output."""
    stop_on_interrupt()
    asyncio.run(_serve(take_settings(arguments)))


async def _serve(settings: Mapping[str, object]) -> None:
    # The SDK takes half a second to import, and `reader --help` imports this module.
    from mcp.server.stdio import stdio_server

    from reader._mcp import build_server
    from reader._reader import Reader

    async with Reader(settings, isolated=True) as reader, stdio_server() as (incoming, outgoing):
        warn(reader.settings)
        server = build_server(reader)
        await server.run(incoming, outgoing, server.create_initialization_options())
