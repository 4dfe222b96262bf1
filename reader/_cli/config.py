"""`reader config`."""

import json
import re
import sys
from typing import Any

import click

from reader._cli.common import emit, note, warn
from reader._declared import Declared, nearest
from reader._errors import SettingsError
from reader._result import json_line, printable
from reader._settings import (
    edit_user_file,
    known_settings,
    load_settings,
    project_file,
    read_file,
    unknown_variables,
    user_file,
    variable_of,
)


@click.group("config", invoke_without_command=True)
@click.option("--all", "everything", is_flag=True, help="Include the providers' and the server's defaults.")
@click.option("--format", "-f", type=click.Choice(["text", "json"]), default="text", help="Output format.")
@click.pass_context
def command(context: click.Context, everything: bool, format: str) -> None:
    """Show each setting and where it came from, or change one."""
    if context.invoked_subcommand:
        return
    settings = load_settings()
    warn(settings)
    for name in unknown_variables():
        note(f"Warning: {name} is not a setting. {nearest(name, map(variable_of, known_settings()))[:120]}")
    rows = {}
    for key, field in known_settings().items():
        value, source = settings.given.get(key, (field.default, "default"))
        if everything or "." not in key or key in settings.given:
            rows[key] = {"value": _shown(value, field), "source": source, "help": field.help}
    for host, headers in settings.host_headers.items():
        source, help = settings.given["host_headers"][1], "The names of the headers that this host is sent."
        rows[f'host_headers."{host}"'] = {"value": list(headers), "source": source, "help": help}
    if format == "json":
        emit(json_line({"user_file": str(user_file()), "project_file": str(project_file() or ""), "settings": rows}))
        return
    lines = [f"# User's file: {user_file()}", f"# Project's file: {project_file() or 'none'}"]
    for key, row in rows.items():
        value = "(not set)" if row["value"] is None else json.dumps(row["value"], ensure_ascii=False)
        lines.append(f"{key + ' = ' + value:48} # {row['source']}")
    emit(printable("\n".join(lines)))


@command.command("set")
@click.argument("key")
@click.argument("value", required=False)
def set_value(key: str, value: str | None) -> None:
    """Save KEY in the user's file. Leave VALUE out to type it unseen, or to pipe it in."""
    key = key.replace("-", "_")
    if value is None:
        value = click.prompt(key, hide_input=True, err=True) if sys.stdin.isatty() else sys.stdin.readline()
    path = edit_user_file({key: value})
    emit(printable(f"Saved {key} in {path}."))
    source = load_settings().given[key][1]
    if source != str(user_file()):
        note(f"Warning: {source} overrides it.")


@command.command("unset")
@click.argument("key")
def unset_value(key: str) -> None:
    """Remove KEY from the user's file."""
    key = key.replace("-", "_")
    if key not in known_settings() and key not in read_file(user_file()):
        raise SettingsError(f"There is no setting {key!r}. `reader config --all` lists them.")
    emit(printable(f"Removed {key} from {edit_user_file({key: None})}."))


def _shown(value: Any, field: Declared) -> Any:
    if not isinstance(value, str):
        return value
    if field.marks.get("secret") and not field.marks.get("proxy"):
        return "(set)"
    return re.sub(r"^(\w+://)?.*@", r"\1***@", value) if field.name == "url" or field.marks.get("proxy") else value
