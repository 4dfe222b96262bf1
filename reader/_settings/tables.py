"""The tables of the settings file. The key `url` of `[brave]` is `brave.url`, or READER_BRAVE_URL."""

from dataclasses import dataclass

from extractors.sites import SOURCES
from reader._declared import declare
from reader._settings.providers import PROVIDER_TABLES
from reader._settings.server import ServerSettings


@dataclass(frozen=True, slots=True, kw_only=True)
class SourceSettings:
    url: str | None = declare(None, "Another base URL for this site's API.")


TABLES: dict[str, type] = {**PROVIDER_TABLES, "server": ServerSettings, **dict.fromkeys(SOURCES, SourceSettings)}
