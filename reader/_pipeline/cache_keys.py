"""Which reads may share one entry of the cache."""

from extractors import ExtractOptions
from reader._cache import Entry, page_key
from reader._codec import digest_of
from reader._net.host_headers import HostHeaders
from reader._net.identity import choose_identity
from reader._options import ReadOptions
from reader._settings import Settings
from reader._urls import URL


def entry_for(url: URL, options: ReadOptions, settings: Settings, host_headers: HostHeaders) -> Entry:
    request = {
        "identity": choose_identity(options.browser, options.os),
        "headers": {name.lower(): value for name, value in options.headers.items()},
        "rendered": options.render == "always",
        "route": url.route,
        "provider": options.provider,
        "token": _credentials(url, settings, host_headers),
    }
    extraction = {name: getattr(options, name) for name in ExtractOptions.__dataclass_fields__}
    # Choices that were not made are left out, so that a new option changes no key.
    request, extraction = ({name: value for name, value in each.items() if value} for each in (request, extraction))
    return Entry(url.href, key=page_key(url.href, request | extraction), request=page_key(url.href, request))


def credentials_digest(url: URL, settings: Settings, host_headers: HostHeaders) -> str:
    """Of what the operator has us send to `url`. What that opened must not be served to a process that lacks it."""
    credentials = _credentials(url, settings, host_headers)
    return digest_of(credentials) if credentials else ""


def may_get_token(url: URL) -> bool:
    return "github" in url.host


def _credentials(url: URL, settings: Settings, host_headers: HostHeaders) -> str:
    token = settings.github_token if may_get_token(url) else None
    return (token or "") + host_headers.digest(url)
