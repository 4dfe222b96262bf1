"""Writes docs/reference.md from the declarations of options and settings: `python -m tools.write_reference`."""

import json
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from reader._declared import Declared, describe
from reader._options import ReadOptions
from reader._search.options import ResearchOptions, SearchOptions, SummaryOptions
from reader._settings import known_settings
from reader._site.options import MapOptions

REFERENCE = Path(__file__).parents[1] / "docs" / "reference.md"


def reference() -> str:
    read, settings = describe(ReadOptions), known_settings()
    commands = {"search": SearchOptions, "research": ResearchOptions, "map": MapOptions, "summarize": SummaryOptions}
    plain = {key: field for key, field in settings.items() if "." not in key and key not in read}
    return f"""# Reference

Options belong to one call, as in `--max-chars 2000` or `max_chars=2000`. [Settings](settings.md) last, as in
`reader config set cache_ttl 600`. `python -m tools.write_reference` writes this page.

## Read options

{_table(_row(name, field) for name, field in read.items())}

## Search, research and map options

{_table(_command_rows({command: describe(options) for command, options in commands.items()}))}

## Settings

These read options are settings too: {_names(key for key in settings if key in read)}.

{_table(_row(key, field) for key, field in plain.items())}

## Tables of settings

`brave.url` is the key `url` in the table `[brave]`.

{_table(_table_rows({key: field for key, field in settings.items() if "." in key}))}
"""


def _command_rows(commands: Mapping[str, Mapping[str, Declared]]) -> Iterator[str]:
    """An option that several commands share has one row."""
    fields = ((command, field) for command, options in commands.items() for field in options.values())
    for field, owners in _alike(fields):
        yield _row(field.name, field, "" if len(owners) == len(commands) else f" For {_names(owners)}.")


def _table_rows(settings: Mapping[str, Declared]) -> Iterator[str]:
    """A key that several tables share has one row."""
    for field, tables in _alike((key.partition(".")[0], field) for key, field in settings.items()):
        if len(tables) == 1:
            yield _row(f"{tables[0]}.{field.name}", field)
        else:
            yield _row(f"NAME.{field.name}", field, f" For {_names(tables)}.")


def _alike(fields: Iterable[tuple[str, Declared]]) -> Iterable[tuple[Declared, list[str]]]:
    """Each field that would make a different row, with the names of its owners."""
    groups: dict[str, tuple[Declared, list[str]]] = {}
    for owner, field in fields:
        _, owners = groups.setdefault(_row(field.name, field), (field, []))
        owners.append(owner)
    return groups.values()


def _row(name: str, field: Declared, remark: str = "") -> str:
    values = ", ".join(field.choices) or field.schema().get("type", "string or array")
    default = "" if field.default in (None, (), {}) else f"`{json.dumps(field.default)}`"
    usual = "".join(f" Also `{variable}`." for variable in field.marks.get("env", ())[-1:])
    return f"| `{name}` | {values} | {default} | {field.help}{usual}{remark} |"


def _table(rows: Iterable[str]) -> str:
    return "\n".join(["| Name | Values | Default | Meaning |", "|---|---|---|---|", *rows])


def _names(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


if __name__ == "__main__":
    REFERENCE.write_bytes(reference().encode())
