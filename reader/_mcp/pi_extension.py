"""The little of MCP that our own extension for Pi speaks.

Importing the SDK would take four times as long as the rest of a session's first call, and double the memory of a
reader that Pi has started but may never use. Every other host gets the SDK.
"""

import asyncio
import json
import os
from functools import partial
from typing import Any

from reader._deadline import in_background
from reader._mcp.calls import call
from reader._mcp.tools import TOOLS
from reader._reader import Reader
from reader._result import json_line
from reader._settings import APP
from reader._version import __version__

_METHOD_NOT_FOUND, _INTERNAL_ERROR = -32601, -32603


async def serve(reader: Reader) -> None:
    """Over standard input and output, until the input ends."""
    await _Session(reader).run()


class _Session:
    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._calls: dict[int, asyncio.Task[None]] = {}
        # Whatever a library prints must not land among the replies.
        self._output = os.fdopen(os.dup(1), "wb")
        os.dup2(2, 1)
        self._warming_up = asyncio.create_task(reader.pipeline.warm_up())

    async def run(self) -> None:
        await asyncio.wrap_future(in_background(partial(self._listen, asyncio.get_running_loop())))
        unfinished = [self._warming_up, *self._calls.values()]
        for task in unfinished:
            task.cancel()
        await asyncio.gather(*unfinished, return_exceptions=True)

    def _listen(self, loop: asyncio.AbstractEventLoop) -> None:
        """On a thread, since the event loop cannot watch a pipe on Windows."""
        with open(0, "rb", closefd=False) as lines:
            for line in lines:
                loop.call_soon_threadsafe(self._receive, json.loads(line))

    def _receive(self, message: dict[str, Any]) -> None:
        match message:
            case {"method": "tools/call", "id": id, "params": params}:
                self._warming_up.cancel()
                self._calls[id] = asyncio.create_task(self._call(id, params))
                self._calls[id].add_done_callback(lambda _: self._calls.pop(id))
            case {"method": "notifications/cancelled", "params": {"requestId": id}} if id in self._calls:
                self._calls[id].cancel()
            case {"method": "initialize", "id": id, "params": {"protocolVersion": version}}:
                about = {"capabilities": {"tools": {}}, "serverInfo": {"name": APP, "version": __version__}}
                self._send(id=id, result={"protocolVersion": version, **about})
            case {"method": "ping", "id": id}:
                self._send(id=id, result={})
            case {"id": id}:
                self._send(id=id, error={"code": _METHOD_NOT_FOUND, "message": "Method not found"})

    async def _call(self, id: int, params: dict[str, Any]) -> None:
        meta = params["_meta"]

        def report(done: int, total: int | None, message: str) -> None:
            step = {"progressToken": meta["progressToken"], "progress": done, "total": total, "message": message}
            self._send(method="notifications/progress", params=step)

        try:
            self._send(id=id, result=await call(self._reader, TOOLS[params["name"]], params["arguments"], meta, report))
        except Exception as error:
            # Without an answer, Pi would wait for ever.
            self._send(
                id=id, error={"code": _INTERNAL_ERROR, "message": f"The call failed with {type(error).__name__}."}
            )

    def _send(self, **message: Any) -> None:
        self._output.write(f"{json_line({'jsonrpc': '2.0', **message})}\n".encode())
        self._output.flush()
