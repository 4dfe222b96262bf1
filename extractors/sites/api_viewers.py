"""Swagger UI, Redoc, Scalar and their kin draw an API description with a script. We read the description itself.

Their set-up is searched as text, and never run.
"""

import json
import re
from dataclasses import replace
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from extractors._document import Document
from extractors._errors import Unreadable
from extractors._formats.openapi import read_description, write_manual
from extractors._formats.openapi.loading import load_json_at
from extractors._formats.verbatim import decode_json
from extractors._html.parsing.tree import parse
from extractors._urls import resolve_page
from extractors.sites._registry import SiteSource
from extractors.sites._rule import DocumentSteps, SourceFailed, SourceReply, SourceRequest, Steps, Target
from extractors.text import decode

_MOST_OTHERS = 20
_SET_UP_CHARS = 20_000
_ADDRESS_ATTRIBUTES = {
    "redoc, rapi-doc": "spec-url",
    "elements-api": "apidescriptionurl",
    "script#api-reference": "data-url",
    "[data-spec-url]": "data-spec-url",
}
_SET_UP_FILE = re.compile(r"(?:swagger-initializer|swagger-ui-init|(?:^|/)index)\.js(?:\?|$)")
_VIEWER_CALL = re.compile(r"SwaggerUI(?:Bundle)?\s*\(|Redoc\.(?:init|hydrate)\s*\(|createApiReference\s*\(")
_INLINE_DESCRIPTION = re.compile(
    r"""
    (?: \b(?:swaggerDoc|spec|content)["']? \s* [:=]     # a key of the set-up, or a variable
      | "spec":\{"data":                                # the state of a page that Redoc built
      | Redoc\.init\( )
    \s* (?=\{\s*"(?!data"|url"))
    """,
    re.VERBOSE,
)
_ADDRESS = re.compile(
    r"""
    (?: (?<![\w.]) (?P<key>url|configUrl|swaggerUrl|specUrl) ["']? \s* [:=] | Redoc\.init\( ) \s*
    (?P<quote>["'`]) (?P<address>[^"'`\n]{1,2000}) (?P=quote) (?!\s*\+)
    """,
    re.VERBOSE,
)
_COMMENT_LINE = re.compile(r"^[ \t]*//[^\n]*", re.MULTILINE)


class _SetUp(NamedTuple):
    addresses: list[str]
    scripts: list[str]
    script_files: list[str]


def read(target: Target) -> DocumentSteps | None:
    set_up = _find_set_up(target)
    return _read(target, set_up) if any(set_up) else None


def _find_set_up(target: Target) -> _SetUp:
    page = parse(decode(target.page or b"", ""))
    found = _SetUp([], [], [])
    for selector, name in _ADDRESS_ATTRIBUTES.items():
        found.addresses.extend(filter(None, (node.attributes.get(name) for node in page.css(selector))))
    has_swagger = page.css_first("#swagger-ui") is not None
    for script in page.css("script"):
        text, source = script.text(), script.attributes.get("src") or ""
        if script.id == "api-reference":
            found.scripts.extend(filter(None, [script.attributes.get("data-configuration"), text.strip()]))
        elif _VIEWER_CALL.search(text):
            found.scripts.append(text)
        elif has_swagger and _SET_UP_FILE.search(source):
            found.script_files.append(source)
    return found


def _read(target: Target, set_up: _SetUp) -> DocumentSteps:
    addresses, scripts = set_up.addresses, set_up.scripts
    if not (addresses or scripts):
        scripts = [decode_json((yield from _fetch(target, set_up.script_files[0])).body)]
    for script in scripts:
        if inline := _inline_description(script, target):
            return inline
    if not addresses:
        addresses = yield from _named_addresses(target, "\n".join(scripts))
    if not addresses:
        raise SourceFailed("its script works out the address of the API description, or it is written inside")
    reply = yield from _fetch(target, addresses[0])
    try:
        manual = read_description(decode_json(reply.body), reply.url, target.options)
    except Unreadable:
        manual = None
    if manual is None:
        raise SourceFailed(f"{reply.url} holds no API description")
    notes = [f"This is the API description that the page shows, from {reply.url}"]
    if others := [resolve_page(target.url, address) for address in addresses[1 : _MOST_OTHERS + 1]]:
        notes.append(f"The page offers other descriptions too: {' '.join(others)}")
    return replace(manual, notes=(*notes, *manual.notes))


def _inline_description(script: str, target: Target) -> Document | None:
    if "openapi" not in script and "swagger" not in script:
        return None
    try:
        if not _VIEWER_CALL.search(script) and (whole := read_description(script, target.url, target.options)):
            return whole
    except Unreadable:
        pass  # It is a set-up, then.
    for _, found in zip(range(_MOST_OTHERS), _INLINE_DESCRIPTION.finditer(script), strict=False):
        if manual := write_manual(load_json_at(script, found.end()), script, target.url, target.options):
            return manual
    return None


def _named_addresses(target: Target, script: str) -> Steps[list[str]]:
    named = list(_ADDRESS.finditer(_COMMENT_LINE.sub("", script[:_SET_UP_CHARS])))
    # springdoc leaves the pet store's address in place, and overrides it from `configUrl`.
    if config := next((found["address"] for found in named if found["key"] == "configUrl"), None):
        settings: Any = (yield from _fetch(target, _unescaped(config))).json()
        listed = [each["url"] for each in settings.get("urls") or ()] or [settings.get("url")]
        if any(listed):
            return list(filter(None, listed))
    addresses = (_unescaped(found["address"]) for found in named if found["key"] != "configUrl")
    return list(dict.fromkeys(address for address in addresses if "${" not in address))


def _unescaped(address: str) -> str:
    """Templates write `/` as `\\/`, and `-` as `\\u002D`."""
    return str(json.loads(f'"{address}"'))


def _fetch(target: Target, reference: str) -> Steps[SourceReply]:
    """The page may name any address, as a link can, and the guard decides."""
    address = urlsplit(resolve_page(target.url, reference))
    if not address.netloc:
        raise SourceFailed("the API description's address is not a web address")
    source = SiteSource("", f"{address.scheme}://{address.netloc}", "the API description")
    return (yield SourceRequest(source, address.path[1:] + (f"?{address.query}" if address.query else "")))
