"""The names of all settings, and the checks on their values."""

import os
import re
from functools import cache
from typing import Any

from extractors import lazy_pattern
from reader._declared import Declared, describe, nearest
from reader._errors import SettingsError, UsageError
from reader._net.guard import Guard
from reader._net.identity import choose_identity
from reader._options import ReadOptions
from reader._settings.host_headers import HOST_HEADERS, checked_host_headers
from reader._settings.model import Settings
from reader._settings.providers import PROVIDER_TABLES
from reader._settings.tables import TABLES

_PROXY = lazy_pattern(r"(?:(?:https?|socks|socks4a?|socks5h?)://)?[^\s/]+/?", re.IGNORECASE)


@cache
def known_settings() -> dict[str, Declared]:
    """Each setting by its key: a name, or `table.name`."""
    options = {name: field for name, field in describe(ReadOptions).items() if field.marks.get("setting")}
    tables = {f"{table}.{name}": field for table, kind in TABLES.items() for name, field in describe(kind).items()}
    return {**describe(Settings), **options, **tables}


def variable_of(key: str) -> str:
    return "READER_" + key.replace(".", "_").upper()


def checked(key: str, value: object, origin: str) -> Any:
    """`value` as the setting `key` holds it. Raises SettingsError, naming `origin` and the key."""
    if key == HOST_HEADERS:
        return checked_host_headers(value, origin)
    field = known_settings().get(key)
    if field is None:
        raise SettingsError(f"{origin}: there is no setting {key[:80]!r}. {_suggestion(key)}")
    if field.type is tuple and isinstance(value, str):
        value = [item for item in re.split(r"[\s,]+", value) if item]
    try:
        result = field.check(value.strip() if isinstance(value, str) else value)
        if key in ("allow_hosts", "block_hosts", "only_hosts"):
            Guard(result)
        if field.marks.get("proxy") and result and not _PROXY.fullmatch(result):
            raise ValueError("must be like http://host:port or socks5://host:port")
        if key.endswith(".url") and not re.match(r"https?://[^\s/]", result):
            raise ValueError("must start with http:// or https://")
        if field.marks.get("path") and re.search(r"[\x00-\x1f]", result):
            raise ValueError("holds a control character; write a Windows path in 'single quotes'")
        if key == "browser":
            choose_identity(result, None)
        if key == "os":
            choose_identity("safari" if result.lower() in ("ios", "iphone") else "chrome", result)
        if field.marks.get("providers") and (
            unknown := [name for name in result if name.lower() not in PROVIDER_TABLES]
        ):
            raise ValueError(
                f"has {unknown[0][:40]!r}, which is no provider. {nearest(unknown[0], PROVIDER_TABLES)[:-1]}"
            )
        if field.marks.get("path") and result.startswith("~"):
            result = os.path.expanduser(result)  # noqa: PTH111 (Path raises for an unknown user)
    except UsageError as error:
        raise SettingsError(f"{origin}: {key} is wrong. {error}") from None
    except ValueError as error:
        raise SettingsError(f"{origin}: {key} {error}.") from None
    # Desktops write `socks://` for what curl calls socks5.
    return re.sub(r"^socks:", "socks5:", result) if field.marks.get("proxy") else result


def _suggestion(key: str) -> str:
    name = key.rpartition(".")[2]
    if name in known_settings():
        return f"Move {name} above the first [table]."
    offer = nearest(key, known_settings())
    return offer if offer.startswith("Did") else "`reader config --all` lists them."
