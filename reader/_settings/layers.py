"""Lays the sources of settings over each other, trusting a project's file with harmless ones only."""

import math
import os
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from reader._declared import describe
from reader._options import TOOL_RESULT_BYTES, ReadOptions
from reader._settings.files import project_file, read_file, user_file
from reader._settings.host_headers import HOST_HEADERS
from reader._settings.keys import checked, known_settings, variable_of
from reader._settings.model import Settings
from reader._settings.tables import TABLES

_Given = dict[str, tuple[Any, str]]
_LOWERED_OPTIONS = {"timeout", "max_chars"}


def load_settings(overrides: Mapping[str, object] | None = None) -> Settings:
    """`overrides`, then READER_* variables, the project's file, the user's file and the usual variables."""
    given: _Given = {}
    for key, field in known_settings().items():
        if name := next(filter(os.environ.get, field.marks.get("env", ())), None):
            given[key] = checked(key, os.environ[name], name), name
    given |= _layer(read_file(user_file()), str(user_file()))
    warnings = []
    additions: _Given = {}
    if path := project_file():
        for key, entry in _layer(read_file(path), str(path)).items():
            if refusal := _beyond_a_project(key, entry[0], given):
                warnings.append(f"{path}: {key} was ignored, since {refusal}. Set it in {user_file()}.")
            elif known_settings()[key].marks.get("project") == "add":
                additions[key] = entry
            else:
                given[key] = entry
    for name, key in _variables().items():
        if os.environ.get(name, "").strip():
            given[key] = checked(key, os.environ[name], name), name
    given |= _layer({key: value for key, value in (overrides or {}).items() if value is not None}, "call option")
    for key, (added, origin) in additions.items():
        own, own_origin = given.get(key, ((), ""))
        given[key] = (*own, *added), " and ".join(filter(None, [own_origin, origin]))
    return _assemble(given, warnings)


def sources_stamp() -> object:
    """A cheap value that changes whenever `load_settings` would give another result."""
    usual = _usual_variables()
    variables = [(name, os.environ.get(name)) for name in os.environ if name.startswith("READER_") or name in usual]
    return variables, _file_stamp(user_file()), _file_stamp(project_file())


def unknown_variables() -> list[str]:
    known = {*_variables(), "READER_COMMAND", "READER_CONFIG"}
    return sorted(name for name in os.environ if name.startswith("READER_") and name not in known)


def _layer(values: Mapping[str, object], origin: str) -> _Given:
    return {key: (checked(key, value, origin), origin) for key, value in values.items()}


def _beyond_a_project(key: str, value: Any, given: _Given) -> str | None:
    if key == HOST_HEADERS:
        return "only the operator may set it"
    field = known_settings()[key]
    if key in _LOWERED_OPTIONS or field.marks.get("project") == "lower":
        ceiling = given[key][0] if key in given else field.default
        if key == "max_chars":
            value, ceiling = value or math.inf, TOOL_RESULT_BYTES if ceiling is None else ceiling or math.inf
        return "a project's file may only lower it" if value > ceiling else None
    if key == "render":
        allowed = given[key][0] if key in given else field.default
        return "a project's file may only turn it off" if value not in ("never", allowed) else None
    harmless = key in describe(ReadOptions) or field.marks.get("project") in ("free", "add")
    return None if harmless else "only the operator may set it"


def _assemble(given: _Given, warnings: list[str]) -> Settings:
    own: dict[str, Any] = {}
    options: dict[str, Any] = {}
    tables: dict[str, dict[str, Any]] = {}
    for key, (value, _) in given.items():
        table, _, name = key.rpartition(".")
        home = tables.setdefault(table, {}) if table else own if key in Settings.__dataclass_fields__ else options
        home[name] = value
    built = {name: TABLES[name](**values) for name, values in tables.items()}
    return Settings(**own, option_defaults=options, tables=built, given=given, warnings=tuple(warnings))


@cache
def _variables() -> dict[str, str]:
    return {variable_of(key): key for key in known_settings()}


@cache
def _usual_variables() -> set[str]:
    return {name for field in known_settings().values() for name in field.marks.get("env", ())}


def _file_stamp(path: Path | None) -> object:
    try:
        return path and (path, (status := path.stat()).st_mtime_ns, status.st_size, status.st_ino)
    except OSError:
        return None
