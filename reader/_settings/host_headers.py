"""Checks the tables `[host_headers."host:port"]`. No message repeats a value."""

from collections.abc import Mapping

from reader._errors import SettingsError, UsageError
from reader._net.client import check_headers
from reader._net.host_rules import parse_rule

HOST_HEADERS = "host_headers"
_EXAMPLE = 'Write [host_headers."wiki.example.com"], with its quotes, and below it Authorization = "Bearer $TOKEN".'


def checked_host_headers(tables: object, origin: str) -> dict[str, dict[str, str]]:
    if not isinstance(tables, Mapping):
        raise SettingsError(f"{origin}: {HOST_HEADERS} must be tables of headers. {_EXAMPLE}")
    for host, headers in tables.items():
        if not (isinstance(headers, Mapping) and all(isinstance(value, str) for value in headers.values())):
            raise SettingsError(f"{origin}: {HOST_HEADERS} must give each host a table of texts. {_EXAMPLE}")
        try:
            if not parse_rule(host).is_one_host:
                raise ValueError(f"has {host!r}, but credentials must go to one host, not to a range of them")
            check_headers(headers)
        except ValueError as error:
            raise SettingsError(f"{origin}: {HOST_HEADERS} {error}.") from None
        except UsageError as error:
            raise SettingsError(f"{origin}: {HOST_HEADERS} for {host} is wrong. {error}") from None
    return {host: dict(headers) for host, headers in tables.items()}
