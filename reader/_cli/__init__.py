"""The command line. Each command is a module here, imported only when it runs."""

import os
from importlib import import_module
from typing import Any

import click

from reader._cli.streams import prepare_streams
from reader._errors import ReaderError, UsageError
from reader._version import __version__
from reader._workers.tuning import take_over_process

_READING = ("fetch", "extract", "search", "research", "map", "crawl", "summarize")
_COMMANDS = (*_READING, "mcp", "serve", "cache", "config", "doctor")


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return import_module(f"reader._cli.{cmd_name}").command if cmd_name in _COMMANDS else None

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except ReaderError as error:
            from reader._cli.common import report

            report(error)
            ctx.exit(2 if isinstance(error, UsageError) else 1)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120})
@click.version_option(__version__, prog_name="smart-fetch-reader")
def commands() -> None:
    """Read the web as faithful Markdown, and only the part that you need."""


def is_started_by_pi() -> bool:
    """Our extension starts `reader mcp` before any call, and may make its first at once."""
    return os.environ.get("SMART_FETCH_READER_CLIENT") == "pi-extension"


def main() -> None:
    take_over_process()
    # Our matrices are tiny, and starting a thread for each core takes longer than a whole page.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    prepare_streams()
    if is_started_by_pi():
        from reader._workers.process import start_ahead

        start_ahead()
    # On Windows click would expand the `*` and `?` of a URL as if it named files.
    commands(prog_name="reader", windows_expand_args=False)
