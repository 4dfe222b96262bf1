"""The headers that the operator has given a host, such as a company wiki's credentials."""

import os
import re
from collections.abc import Mapping
from dataclasses import replace
from string import Template

from reader._codec import digest_of
from reader._errors import SettingsError
from reader._net.host_rules import parse_rule
from reader._net.messages import Response
from reader._urls import URL

_SECRET_NAME = re.compile(r"auth|cookie|key|pass|secret|session|token", re.IGNORECASE)
_SECRET_PART = re.compile(r"[^\s;]{8,}")


class HostHeaders:
    def __init__(self, tables: Mapping[str, Mapping[str, str]]) -> None:
        # Those for one port come last, and so win over those for the whole host.
        rules = [(parse_rule(host), headers) for host, headers in tables.items()]
        self._tables = sorted(rules, key=lambda table: table[0].port is not None)

    def _written_for(self, url: URL) -> dict[str, str]:
        """By the name in the address alone: a stranger's name may resolve to the same address."""
        address = url.host if url.numeric else None
        matching = (headers for rule, headers in self._tables if rule.matches(url.host, url.port, address))
        return {name.lower(): value for headers in matching for name, value in headers.items()}

    def covers(self, url: URL) -> bool:
        return bool(self._written_for(url))

    def for_host(self, url: URL) -> dict[str, str]:
        """Variables are read at each use, so a process that lacks one can still read all other hosts."""
        filled = {}
        for name, written in self._written_for(url).items():
            template = Template(written)
            if unset := [variable for variable in template.get_identifiers() if not os.environ.get(variable)]:
                # The name may be part of a key that merely has a dollar sign in it.
                which = f"the variable {unset[0]}" if unset[0].isupper() else "a variable"
                raise SettingsError(
                    f"The header {name} in host_headers for {url.host} needs {which}, which is not set. "
                    "The operator can set it, or write $$ for a dollar sign."
                )
            filled[name] = template.safe_substitute(os.environ).strip()
        return filled

    def digest(self, url: URL) -> str:
        """Equal for equal credentials, and empty for none."""
        written = self._written_for(url) if self._tables else {}
        filled = sorted((name, Template(value).safe_substitute(os.environ)) for name, value in written.items())
        return digest_of(repr(filled)) if filled else ""


def without_secrets(response: Response, sent: Mapping[str, str]) -> Response:
    """Error pages and debugging addresses repeat a request's headers, and a model must not see those."""
    parts = [part for name, value in sent.items() if _SECRET_NAME.search(name) for part in _SECRET_PART.findall(value)]
    cookie_values = [value for part in parts if len(value := part.partition("=")[2]) >= 16]
    body, headers = response.body, response.headers
    for secret in [*parts, *cookie_values]:
        body = body.replace(secret.encode(), b"***")
        headers = {name: value.replace(secret, "***") for name, value in headers.items()}
    return replace(response, body=body, headers=headers)
