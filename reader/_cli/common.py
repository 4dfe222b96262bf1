"""What the commands share: flags made from declarations, and the writing of results and errors."""

import os
import signal
import sys
from collections.abc import Awaitable, Callable, Iterable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any, TypeVar

import click

from reader._declared import Declared, describe
from reader._errors import ReaderError
from reader._result import Result, json_line, printable
from reader._settings import Settings

if TYPE_CHECKING:
    from reader._reader import Reader

T = TypeVar("T")
Command = TypeVar("Command", bound=Callable[..., Any])

_SINGULAR = {"allow_hosts": "allow_host", "headers": "header"}
_SHORT = {"headers": "-H", "query": "-q", "section": "-s", "format": "-f"}
_TYPES: dict[object, type] = {int: int, float: float}
_OPERATOR_SETTINGS = (
    "allow_hosts",
    "proxy",
    "ca_bundle",
    "max_bytes",
    "concurrency",
    "per_host",
    "cache_dir",
    "semantic",
)


def flags(fields: Iterable[Declared]) -> Callable[[Command], Command]:
    """A flag for each field. One that is not given arrives as None, so that the settings decide."""

    def decorate(command: Command) -> Command:
        for field in reversed(list(fields)):
            command = _flag(field)(command)
        return command

    return decorate


def settings_flags(command: Command) -> Command:
    """The operator's flags. `take_settings` separates their values from the rest."""
    return flags(describe(Settings)[name] for name in _OPERATOR_SETTINGS)(command)


def take_settings(arguments: dict[str, Any]) -> dict[str, object]:
    taken = {name: arguments.pop(name) for name in _OPERATOR_SETTINGS if name in arguments}
    return {name: ",".join(value) if isinstance(value, tuple) else value for name, value in taken.items()}


def run(settings: Mapping[str, object], job: Callable[["Reader"], Awaitable[T]]) -> T:
    """Do `job` with a reader that has the operator's flags."""
    import asyncio

    from reader._reader import Reader

    async def main() -> T:
        async with Reader(settings, isolated=True) as reader:
            warn(reader.settings)
            return await job(reader)

    stop_on_interrupt()
    return asyncio.run(main())


def stop_on_interrupt() -> None:
    # Nothing needs unwinding: the cache is transactional, files are renamed into place, and workers end with us.
    signal.signal(signal.SIGINT, lambda *_: os._exit(130))


def warn(settings: Settings) -> None:
    for warning in settings.warnings:
        note(f"Warning: {warning}")


def emit(text: str) -> None:
    sys.stdout.write(text if text.endswith("\n") else text + "\n")
    sys.stdout.flush()


def note(text: str) -> None:
    click.echo(printable(text), err=True)


def report(error: ReaderError, *, as_json: bool = False) -> None:
    if as_json:
        emit(json_line(error.to_dict()))
    else:
        place = f"{' '.join(error.url.split())[:300]}: " if error.url else ""
        note(f"Error ({error.kind}): {place}{error.message}")


def written(result: Result, format: str) -> str:
    if format == "json":
        return result.to_json()
    if format == "html":
        import html

        # The lines about the result quote the page, and this output may be opened in a browser.
        about = html.escape(replace(result, content="").render().strip(), quote=False)
        return f"<!--\n{about}\n-->\n{printable(result.content)}"
    return result.render()


def _flag(field: Declared) -> Callable[[Command], Command]:
    spelt = "--" + _SINGULAR.get(field.name, field.name).replace("_", "-")
    names = [field.name, spelt, *filter(None, [_SHORT.get(field.name)])]
    help = field.help + (f"  [default: {field.default}]" if field.default else "")
    if field.type is bool:
        if field.default or field.marks.get("setting"):
            names[1] += f"/--no-{spelt[2:]}"
        return click.option(*names, is_flag=True, default=None, help=help)
    if field.type is tuple:
        return click.option(*names, multiple=True, callback=_or_none, help=f"{help} Repeatable.")
    if field.type is Mapping:
        return click.option(*names, multiple=True, callback=_pairs, metavar="'NAME: VALUE'", help=f"{help} Repeatable.")
    kind = click.Choice(field.choices, case_sensitive=False) if field.choices else _TYPES.get(field.type, str)
    return click.option(*names, type=kind, metavar="SECONDS" if field.name == "timeout" else None, help=help)


def _or_none(context: click.Context, parameter: click.Parameter, values: tuple[str, ...]) -> tuple[str, ...] | None:
    return values or None


def _pairs(context: click.Context, parameter: click.Parameter, values: tuple[str, ...]) -> dict[str, str] | None:
    if not all(":" in value for value in values):
        raise click.BadParameter("write it as 'Name: value'")
    return {name.strip(): text.strip() for name, _, text in (value.partition(":") for value in values)} or None
