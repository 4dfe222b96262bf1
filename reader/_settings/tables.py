"""The tables of the settings file. The key `url` of `[brave]` is `brave.url`, or READER_BRAVE_URL."""

from dataclasses import dataclass

from extractors.sites import SOURCES
from reader._declared import declare
from reader._settings.providers import PROVIDER_TABLES
from reader._settings.server import ServerSettings


@dataclass(frozen=True, slots=True, kw_only=True)
class SourceSettings:
    url: str | None = declare(None, "Another base URL for this site's API.")


@dataclass(frozen=True, slots=True, kw_only=True, repr=False)
class StackExchangeSettings(SourceSettings):
    key: str | None = declare(None, "A key from stackapps.com, for 10,000 requests a day in place of 300.", secret=True)


@dataclass(frozen=True, slots=True, kw_only=True)
class WikipediaSettings(SourceSettings):
    contact: str | None = declare(None, "Your e-mail or web address, for which Wikipedia allows more requests.")


TABLES: dict[str, type] = {
    **PROVIDER_TABLES,
    "server": ServerSettings,
    **dict.fromkeys(SOURCES, SourceSettings),
    "stackexchange": StackExchangeSettings,
    "wikipedia": WikipediaSettings,
}
