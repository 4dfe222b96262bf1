"""Every setting, declared once.

A setting is the operator's alone unless marked: `project="free"` lets a project's file set it,
`project="lower"` lets that file lower it, and `project="add"` add to it.
`env` names the usual variables that stand in for it, `secret`
keeps its value out of all output, and `path` expands a leading `~`.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar, cast

from reader._declared import declare, describe
from reader._net.config import NetworkConfig
from reader._options import build

T = TypeVar("T")


def _proxy(help: str, *env: str) -> str | None:
    return declare(None, help, secret=True, proxy=True, env=env)


@dataclass(frozen=True, slots=True, kw_only=True, eq=False, repr=False)
class Settings:
    """The values from all sources, checked and laid over each other."""

    allow_hosts: tuple[str, ...] = declare((), "Private hosts, host:port pairs or CIDR ranges that may be read.")
    block_hosts: tuple[str, ...] = declare(
        (), "Hosts that are never read, whatever else allows them. A project's file may add to them.", project="add"
    )
    only_hosts: tuple[str, ...] = declare((), "If set, the only hosts that may be read, beside those in allow_hosts.")
    proxy: str | None = _proxy("An http, https, socks4, socks5 or socks5h proxy for every request.")
    # Upper-case HTTP_PROXY is honoured too, as most Python tools do.
    http_proxy: str | None = _proxy("The proxy for http addresses.", "http_proxy", "HTTP_PROXY")
    https_proxy: str | None = _proxy("The proxy for https addresses.", "https_proxy", "HTTPS_PROXY")
    all_proxy: str | None = _proxy("The proxy when neither of those two applies.", "all_proxy", "ALL_PROXY")
    no_proxy: tuple[str, ...] = declare((), "Domains and ranges reached without a proxy.", env=("no_proxy", "NO_PROXY"))
    ca_bundle: str | None = declare(
        None,
        "A file or folder of trusted certificate authorities.",
        path=True,
        env=("REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "SSL_CERT_FILE"),
    )

    max_bytes: int = declare(50_000_000, "The most decoded bytes in one reply.", least=1, most=2**40, project="lower")
    max_timeout: float = declare(60.0, "The longest timeout that a model or an HTTP caller may ask for.", least=0.001)
    max_result_chars: int = declare(
        1_000_000, "The largest result that a model or an HTTP caller may ask for.", least=1, project="lower"
    )
    concurrency: int = declare(8, "Pages read at once in a batch.", least=1, most=1024, project="lower")
    per_host: int = declare(6, "Requests in flight to one host.", least=1, most=1024, project="lower")

    cache_dir: str | None = declare(None, "The cache's folder, if not the platform's usual one.", path=True)
    cache_ttl: float = declare(3600.0, "Seconds that a page stays fresh; 0 stores nothing.", least=0, project="lower")
    cache_size: int = declare(500_000_000, "The most bytes that the cache keeps.", least=100_000, most=2**50)
    redis_url: str | None = declare(None, "Share the cache and per-host limits through Redis or Valkey.", secret=True)

    semantic: bool = declare(False, "Rank passages by meaning too. Needs the semantic extra.")
    semantic_model: str = declare("Xenova/all-MiniLM-L6-v2", "A Hugging Face model, or a folder.", path=True)
    chromium: str | None = declare(None, "The browser that renders pages, if it is not on PATH.", path=True)
    github_token: str | None = declare(
        None,
        "Sent to GitHub's API only, for a higher rate limit. Give it no scopes: a model can read what it opens.",
        secret=True,
    )

    search_providers: tuple[str, ...] = declare(
        (), "Search providers, in the order in which they are tried.", providers=True
    )
    remote_readers: tuple[str, ...] = declare((), "Third-party readers that may be sent a public URL.", providers=True)
    answer_providers: tuple[str, ...] = declare((), "Providers that may write answers and summaries.", providers=True)

    host_headers: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    """The headers of each host, as they are written."""
    option_defaults: Mapping[str, Any] = field(default_factory=dict)
    """The read options that were set, such as `timeout`."""
    tables: Mapping[str, Any] = field(default_factory=dict)
    """Each table of the settings file, such as `[brave]`, as a value of its class."""
    given: Mapping[str, tuple[Any, str]] = field(default_factory=dict)
    """Each setting that is not at its default, with where it came from."""
    warnings: tuple[str, ...] = ()

    def options(self, given: Mapping[str, Any], kind: type[T], *, trusted: bool = True) -> T:
        """Checked options over these defaults. Those of a model or an HTTP caller are held to the ceilings."""
        declaring: type = kind
        inherited = {name for name, option in describe(declaring).items() if option.marks.get("setting")}
        defaults = {name: value for name, value in self.option_defaults.items() if name in inherited}
        given = {name: value for name, value in given.items() if value is not None}
        options: Any = build(kind, defaults | given)
        if not trusted and "timeout" in given:
            options = replace(options, timeout=min(options.timeout, self.max_timeout))
        if not trusted and "max_chars" in given:
            options = replace(options, max_chars=min(options.max_chars or self.max_result_chars, self.max_result_chars))
        if not trusted and defaults.get("render") == "never":
            options = replace(options, render="never")
        return cast(T, options)

    def network(self) -> NetworkConfig:
        return NetworkConfig(**{name: getattr(self, name) for name in NetworkConfig.__dataclass_fields__})

    def table(self, name: str, kind: type[T]) -> T:
        return cast(T, self.tables[name]) if name in self.tables else kind()

    def url_of(self, name: str, default: str) -> str:
        """A provider's or a site API's base URL, which the operator may have moved."""
        return str(getattr(self.tables.get(name), "url", None) or default).rstrip("/")
