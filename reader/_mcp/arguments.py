"""Reads a call's arguments as models really write them, and refuses those that are not a model's to give."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from reader._declared import describe, nearest
from reader._errors import UsageError
from reader._mcp.tools import MOST_URLS, Tool
from reader._settings import known_settings

_WORD_START = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|-")
_MEANINGLESS_HERE = {"batch_concurrency"}


def understand(tool: Tool, given: Mapping[str, Any]) -> dict[str, Any]:
    """`given` under our own names. The values are checked later, by their declarations."""
    advertised = tool.advertised()
    arguments: dict[str, Any] = {}
    for spelt, value in given.items():
        name, value = _translated(tool, spelt, value)
        known = name in advertised or name in tool.unadvertised
        # Some models fill every argument that they have ever seen with a blank.
        if value in (None, "", [], {}) or (not known and value is False) or name in _MEANINGLESS_HERE:
            continue
        if not known:
            # Ignoring it would let a model believe that a filter or a proxy had been applied.
            operators = name in known_settings() or name in describe(tool.options)
            advice = "Only the user can set that. Call again without it." if operators else nearest(name, advertised)
            raise UsageError(f"{tool.name} has no argument {spelt[:60]!r}. {advice}")
        if name == "url" and name in arguments:
            value = [*_listed(arguments[name]), *_listed(value)]
        elif arguments.get(name, value) != value:
            raise UsageError(f"The argument {name} was given twice, under different names. Give only {name}.")
        arguments[name] = value
    if tool.subject not in arguments:
        raise UsageError(f"{tool.name} needs {tool.subject}. {tool.subject_help}")
    return _with_negated_domains(arguments)


def addresses(value: object) -> str | list[str]:
    """One address, or a list of them without repeats."""
    if isinstance(value, str) and value.lstrip().startswith('["'):
        with suppress(ValueError, RecursionError):
            value = json.loads(value)
    if isinstance(value, str):
        return value
    if not isinstance(value, list) or not all(isinstance(url, str) for url in value):
        raise UsageError("The argument url must be an address or a list of addresses, as text.")
    urls = list(dict.fromkeys(value))
    if len(urls) > MOST_URLS:
        raise UsageError(f"One call reads at most {MOST_URLS} addresses, not {len(urls)}. Split the list.")
    return urls


def _translated(tool: Tool, spelt: str, value: Any) -> tuple[str, Any]:
    name = _WORD_START.sub("_", spelt[:80]).lower()
    if name == "timeout_ms" and isinstance(value, int | float | str):
        with suppress(ValueError, OverflowError):
            return "timeout", float(value) / 1000 or None
    return tool.aliases.get(name, name), value


def _with_negated_domains(arguments: dict[str, Any]) -> dict[str, Any]:
    """Other tools have one list of domains, in which `-example.com` excludes."""
    domains = _listed(arguments.get("include_domains", []))
    negated = [domain for domain in domains if isinstance(domain, str) and domain.startswith("-")]
    if not negated:
        return arguments
    return arguments | {
        "include_domains": [domain for domain in domains if not (isinstance(domain, str) and domain.startswith("-"))],
        "exclude_domains": [*_listed(arguments.get("exclude_domains", [])), *(domain[1:] for domain in negated)],
    }


def _listed(value: object) -> list[object]:
    return value if isinstance(value, list) else [value]
