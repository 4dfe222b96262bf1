"""`reader mcp`."""

import asyncio
from collections.abc import Mapping
from typing import Any

import click

from reader._cli import is_started_by_pi
from reader._cli.common import settings_flags, stop_on_interrupt, take_settings, warn


@click.command("mcp")
@settings_flags
def command(**arguments: Any) -> None:
    """Serve web_fetch, web_search, web_research and web_map to an MCP host, over standard input and output."""
    stop_on_interrupt()
    asyncio.run(_serve(take_settings(arguments)))


async def _serve(settings: Mapping[str, object]) -> None:
    # Imported on use, since `reader --help` imports this module.
    if is_started_by_pi():
        from reader._mcp.pi_extension import serve
    else:
        from reader._mcp.server import serve
    from reader._reader import Reader

    async with Reader(settings, isolated=True) as reader:
        warn(reader.settings)
        await serve(reader)
