"""The headers that the operator has given a host, such as a company wiki's credentials."""

import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from string import Template
from urllib.parse import quote

from reader._codec import digest_of
from reader._errors import SettingsError
from reader._net.host_rules import HostRule, parse_rule
from reader._net.messages import Response
from reader._urls import URL

_SECRET_NAME = re.compile(r"auth|cookie|cred|jwt|key|pass|secret|session|token", re.IGNORECASE)
_SECRET_PART = re.compile(r"[^\s;]{8,}")
_SHORTEST_COOKIE_KEY = 16


class HostHeaders:
    def __init__(self, tables: Mapping[str, Mapping[str, str]]) -> None:
        # Those that name a port come last, and so win.
        rules = [(parse_rule(host), headers) for host, headers in tables.items()]
        self._tables = sorted(rules, key=lambda table: table[0].port is not None)

    def _written_for(self, url: URL) -> dict[str, str]:
        """A table without a port is for the whole host, as an entry of allow_hosts is."""
        matching = (headers for rule, headers in self._tables if _names(rule, url))
        return {name.lower(): value for headers in matching for name, value in headers.items()}

    def names_host(self, url: URL) -> bool:
        """On whichever port."""
        return any(_names(rule._replace(port=None), url) for rule, _ in self._tables)

    def covers(self, url: URL) -> bool:
        return bool(self._written_for(url))

    def for_host(self, url: URL) -> dict[str, str]:
        """Variables are read at each use, so a process that lacks one can still read all other hosts."""
        return filled(self._written_for(url), url.host)

    def digest(self, url: URL) -> str:
        """Equal for equal credentials, and empty for none."""
        written = self._written_for(url) if self._tables else {}
        values = sorted((name, Template(value).safe_substitute(os.environ)) for name, value in written.items())
        return digest_of(repr(values)) if values else ""

    def secrets(self, url: URL) -> list[str]:
        """The parts of its headers that may be keys: by the header's name, or because a variable holds them."""
        templates = [Template(written) for written in self._written_for(url).values()]
        values = [os.environ.get(variable, "") for template in templates for variable in template.get_identifiers()]
        values += [value for name, value in self.for_host(url).items() if _SECRET_NAME.search(name)]
        parts = [part for value in values for part in _SECRET_PART.findall(value)]
        cookie_values = [value for part in parts if len(value := part.partition("=")[2]) >= _SHORTEST_COOKIE_KEY]
        return [*parts, *cookie_values]


def filled(headers: Mapping[str, str], host: str) -> dict[str, str]:
    """With the values of their variables. Raises SettingsError if one is not set."""
    values = {}
    for name, written in headers.items():
        template = Template(written)
        if unset := [variable for variable in template.get_identifiers() if not os.environ.get(variable)]:
            # The name may be part of a key that merely has a dollar sign in it.
            which = f"the variable {unset[0]}" if unset[0].isupper() else "a variable"
            raise SettingsError(
                f"The header {name} in host_headers for {host} needs {which}, which is not set. "
                "The operator can set it, or write $$ for a dollar sign."
            )
        values[name] = template.safe_substitute(os.environ).strip()
    return values


def _names(rule: HostRule, url: URL) -> bool:
    """By the name in the address alone: a stranger's name may resolve to the same address."""
    return rule.matches(url.host, url.port, url.host if url.numeric else None)


def without_secrets(response: Response, secrets: Iterable[str]) -> Response:
    """Error pages and debugging addresses repeat a request's headers, and a model must not see those."""
    from html import escape  # Imported on use: it loads the table of all entities.

    body, headers = response.body, response.headers
    for secret in secrets:
        # As it is, and as an address, a page and JSON would hold it.
        for spelling in dict.fromkeys([secret, quote(secret, safe=""), escape(secret), secret.replace("/", "\\/")]):
            body = body.replace(spelling.encode(), b"***")
            headers = {name: value.replace(spelling, "***") for name, value in headers.items()}
    return replace(response, body=body, headers=headers)
