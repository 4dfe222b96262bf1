"""Who we fetch as: a browser profile whose headers and handshake agree, or the tool itself."""

import re
from functools import lru_cache

from reader._errors import UsageError
from reader._version import __version__

PLAIN = "plain"
PLAIN_HEADERS = {
    "User-Agent": f"smart-fetch-reader/{__version__} (a web reader for coding agents)",
    # No browser asks for Markdown, so only this identity can without giving itself away.
    "Accept": "text/markdown, text/html;q=0.9, */*;q=0.8",
    "Accept-Language": "en-US,en;q=0.9",
}

# curl_cffi has no choice of system: each target has the one in its User-Agent. Oldest first.
_TARGETS = {
    "windows": """chrome99 chrome100 chrome101 chrome104 chrome107 chrome110 chrome116 chrome151 chrome152
        edge99 edge101 firefox153 firefox154 firefox155 firefox160""",
    "macos": """chrome119 chrome120 chrome123 chrome124 chrome131 chrome133a chrome136 chrome142 chrome145 chrome146
        chrome150 chrome151_macos chrome152_macos chrome154 firefox133 firefox135 firefox144 firefox147
        safari153 safari155 safari170 safari180 safari184 safari260 safari2601 safari270 tor145""",
    "android": "chrome99_android chrome131_android",
    "ios": "safari172_ios safari180_ios safari184_ios safari260_ios safari270_ios",
}
# curl_cffi's newest profiles send `Host` last. Chromium's order is as observed; the others are the profiles' own.
_CHROMIUM = ("chrome", "edge")
_HEADER_ORDERS = {
    _CHROMIUM: """host connection content-length cache-control sec-ch-ua sec-ch-ua-mobile sec-ch-ua-platform
        upgrade-insecure-requests content-type user-agent origin accept sec-fetch-site sec-fetch-mode sec-fetch-user
        sec-fetch-dest referer accept-encoding accept-language cookie if-none-match if-modified-since priority""",
    ("firefox",): """host user-agent accept accept-language accept-encoding referer upgrade-insecure-requests
        sec-fetch-dest sec-fetch-mode sec-fetch-site sec-fetch-user priority te cookie""",
    ("safari270",): """host sec-fetch-dest user-agent accept referer sec-fetch-site sec-fetch-mode accept-language
        priority accept-encoding cookie""",
}
_USUAL_SYSTEM = {"chrome": "macos", "safari": "macos", "tor": "macos"}
_SYSTEM_SPELLINGS = {"win": "windows", "mac": "macos", "osx": "macos", "darwin": "macos", "iphone": "ios"}
_PROFILE_NAME = re.compile(
    rf"""
    (?P<family> [a-z]+? )
    (?P<system_before> {"|".join(_TARGETS)} )?
    (?P<version> \d* ) a?
    (?P<system_after> {"|".join(_TARGETS)} )?
    """,
    re.VERBOSE,
)


@lru_cache(maxsize=256)
def choose_identity(browser: str, system: str | None) -> str:
    """A curl_cffi target, or PLAIN."""
    spelt = re.sub(r"[\s_./-]", "", browser.lower())
    if spelt == PLAIN:
        return PLAIN
    named = _PROFILE_NAME.fullmatch(spelt[:40])
    family, version = (named["family"], named["version"]) if named else ("", "")
    wanted = {_SYSTEM_SPELLINGS.get(system.lower(), system.lower())} if system else set()
    wanted |= {name for name in (named.group("system_before", "system_after") if named else ()) if name}
    for name in sorted(_TARGETS, key=lambda name: name != _USUAL_SYSTEM.get(family)):
        if wanted <= {name}:
            for target in reversed(_TARGETS[name].split()):
                # Safari's targets carry a minor version, which people leave out.
                if _parts(target)[0] == family and version in ("", _parts(target)[1], _major(target)):
                    return target
    offer = "; ".join(f"{name}: {_listing(targets)}" for name, targets in _TARGETS.items())
    asked = repr(browser[:40]) + (f" on {system[:40]!r}" if system else "")
    raise UsageError(f"There is no browser profile for {asked}. Choose plain, or one of these. {offer}.")


def is_chromium(identity: str) -> bool:
    return identity.startswith(_CHROMIUM)


def header_order(identity: str) -> list[str]:
    """Empty where the profile's own order will do."""
    return next((order.split() for prefixes, order in _HEADER_ORDERS.items() if identity.startswith(prefixes)), [])


def _parts(target: str) -> tuple[str, str]:
    family, version = re.split(r"(\d+)", target)[:2]
    return family, version


def _major(target: str) -> str:
    return _parts(target)[1][:2] if target.startswith("safari") else ""


def _listing(targets: str) -> str:
    return ", ".join("_".join(_parts(target)) for target in targets.split())
