"""`reader doctor`."""

import platform
import sys
from collections.abc import Callable, Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Literal, NamedTuple

import click

from reader._cli.common import emit
from reader._errors import ReaderError, missing_extra
from reader._net.host_headers import filled
from reader._result import json_line, printable
from reader._settings import APP, Settings, load_settings, project_file, unknown_variables, user_file
from reader._version import __version__

_SAMPLE = b"<title>Check</title><h1>Check</h1><p>This small page was read by the same engine as every other.</p>"
_EXTRAS = {
    "semantic": ("onnxruntime", "tokenizers", "huggingface_hub"),
    "vertex": ("google.auth",),
    "server": ("prometheus_client",),
    "redis": ("redis",),
}


class Finding(NamedTuple):
    subject: str
    state: Literal["ok", "off", "warning", "fault"]
    detail: str


@click.command("doctor")
@click.option("--format", "-f", type=click.Choice(["text", "json"]), default="text", help="Output format.")
def command(format: str) -> None:
    """Check the install, the settings, the cache, the providers and the extras. Nothing is fetched."""
    providers: list[dict[str, Any]] = []
    findings = list(_examine(providers))
    if format == "json":
        emit(json_line({"checks": [finding._asdict() for finding in findings], "providers": providers}))
    else:
        emit(printable("\n".join(f"{state:8}{subject:11}{detail}" for subject, state, detail in findings)))
    sys.exit(any(finding.state == "fault" for finding in findings))


def _examine(providers: list[dict[str, Any]]) -> Iterator[Finding]:
    """Also fills `providers` with a row for each one, from which Pi's `/reader` builds its menu."""
    yield from _guarded("install", _install)
    try:
        settings = load_settings()
    except ReaderError as error:
        yield Finding("settings", "fault", f"{error.message} The other checks need the settings.")
        return
    yield from _guarded("settings", lambda: _settings(settings))
    yield from _guarded("cache", lambda: _cache(settings))
    yield from _guarded("providers", lambda: _providers(settings, providers))
    yield from _guarded("extras", lambda: _extras(settings))


def _guarded(subject: str, check: Callable[[], Iterator[Finding]]) -> Iterator[Finding]:
    """Each check imports what it needs, so that a broken dependency is a finding and not a traceback."""
    try:
        yield from check()
    except ReaderError as error:
        yield Finding(subject, "fault", error.message)
    except (ImportError, OSError) as error:
        yield Finding(subject, "fault", f"{error}. Install {APP} again, in a fresh environment.")


def _install() -> Iterator[Finding]:
    from importlib import import_module, metadata

    import extractors

    import_module("reader._pipeline.acquisition")
    try:
        # curl_cffi's native library is the likeliest part not to suit a machine, and it can fail in any way.
        import_module("reader._net.transport")
    except Exception as error:
        raise ImportError(f"curl_cffi cannot be loaded: {error}") from None
    document = extractors.extract(_SAMPLE, url="https://example.com/", content_type="text/html")
    absent = [name for name in ("mcp", "pypdfium2", "trafilatura") if not _installed(name)]
    if absent or "read by" not in document.markdown:
        raise ImportError(f"{', '.join(absent)} is missing" if absent else "A sample page came out wrong")
    versions = f"{APP} {__version__}, curl_cffi {metadata.version('curl_cffi')}, Python {platform.python_version()}"
    yield Finding("install", "ok", f"{versions}, in {sys.prefix}")


def _settings(settings: Settings) -> Iterator[Finding]:
    files = [str(file) for file in (user_file(), project_file()) if file and file.exists()]
    yield Finding("settings", "ok", " and ".join(files) or f"No file yet; `reader config set` makes {user_file()}")
    for warning in settings.warnings:
        yield Finding("settings", "warning", warning)
    for name in unknown_variables():
        yield Finding("settings", "warning", f"{name} is not a setting. `reader config --all` lists them.")
    if settings.ca_bundle and not Path(settings.ca_bundle).exists():
        origin = settings.given["ca_bundle"][1]
        yield Finding("settings", "fault", f"{origin}: ca_bundle names {settings.ca_bundle}, which does not exist.")
    allowed = ", ".join(settings.allow_hosts)
    yield Finding("guard", "ok", "Private addresses are refused" + (f", except {allowed}" if allowed else ""))
    for name, hosts in (("block_hosts", settings.block_hosts), ("only_hosts", settings.only_hosts)):
        if hosts:
            yield Finding("guard", "ok", f"{name}: {', '.join(hosts)}")
    for host, headers in settings.host_headers.items():
        try:
            filled(headers, host)
        except ReaderError as error:
            yield Finding("guard", "warning", error.message)
        else:
            yield Finding("guard", "ok", f"{host} is sent {', '.join(headers)}")


def _cache(settings: Settings) -> Iterator[Finding]:
    from reader._cache import PageCache
    from reader._pipeline.stores import open_store

    store = open_store(settings)
    pages, size = PageCache(store, settings.cache_ttl).count(), store.size()
    if not store.set("doctor", b"probe", 60) or store.get("doctor") != b"probe":
        yield Finding("cache", "fault", f"Nothing can be stored in {store.location}. Check its permissions and space.")
        return
    store.delete("doctor")
    usage = f"{pages} page{'' if pages == 1 else 's'}, {size / 1e6:.1f} MB of {settings.cache_size / 1e6:g} MB"
    yield Finding("cache", "ok" if settings.cache_ttl else "off", f"{usage}, in {store.location}")


def _providers(settings: Settings, rows: list[dict[str, Any]]) -> Iterator[Finding]:
    from reader._providers.choice import provider_status

    rows += provider_status(settings)
    for row in rows:
        if row["enabled"]:
            serves = f"Enabled for: {', '.join(row['enabled_for'])}"
            yield Finding(row["name"], "ok" if row["ready"] else "fault", row["missing"] or serves)
    if idle := [row["name"] for row in rows if not row["enabled"]]:
        yield Finding("providers", "off", ", ".join(idle))


def _extras(settings: Settings) -> Iterator[Finding]:
    from reader._browser import Browser

    lack = Browser().missing(settings)
    wanted = settings.chromium or settings.option_defaults.get("render") == "always"
    yield Finding("browser", "ok" if not lack else "fault" if wanted else "off", lack or "Pages' scripts can be run")
    needed = {"semantic": settings.semantic, "redis": settings.redis_url}
    for extra, modules in _EXTRAS.items():
        if all(map(_installed, modules)):
            yield Finding(extra, "ok", "Installed")
        elif needed.get(extra):
            yield Finding(extra, "fault", f"The settings need the {extra} extra. {missing_extra(extra)}")
        else:
            yield Finding(extra, "off", f"The {extra} extra is not installed")


def _installed(module: str) -> bool:
    try:
        return find_spec(module) is not None
    except ModuleNotFoundError:
        return False
