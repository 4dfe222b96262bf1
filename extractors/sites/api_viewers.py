"""Swagger UI, Redoc, Scalar and their kin draw an API description with a script. We read the description itself."""

import re
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from extractors._document import Document
from extractors._errors import TooComplex, Unreadable
from extractors._formats.openapi import read_description, write_manual
from extractors._formats.openapi.loading import load_json_at
from extractors._formats.verbatim import decode_json
from extractors._urls import resolve_page
from extractors.sites._rule import DocumentSteps, SourceFailed, SourceReply, Steps, Target, fetch_address
from extractors.sites._viewer_set_up import VIEWER_CALL, SetUp, find_set_up, settings_in
from extractors.text import decode, strip_invisible

_MOST_OTHERS = 20
_MOST_INLINE_TRIES = 20
_INLINE_DESCRIPTION = re.compile(
    r"""
    (?: \b(?:swaggerDoc|spec|content)["']? \s* [:=]     # a key of the set-up, or a variable
      | "spec":\{"data":                                # the state of a page that Redoc built
      | Redoc\.init\( )
    \s* (?= \{\s*"(?!data"|url") | " )                  # JSON, or a string that holds JSON or YAML
    """,
    re.VERBOSE,
)
_READS_QUERY = re.compile(r"""queryConfigEnabled["']? \s*: \s* true""", re.VERBOSE)


def read(target: Target) -> DocumentSteps | None:
    set_up = find_set_up(decode(target.page or b"", ""), target.url)
    return _read(target, set_up) if set_up else None


def _read(target: Target, set_up: SetUp) -> DocumentSteps:
    base_url, scripts = resolve_page(target.url, set_up.base_url), set_up.scripts
    if not (set_up.addresses or scripts):
        scripts = [_text_of((yield from _fetch(base_url, set_up.script_file)))]
    for script in scripts:
        with suppress(TooComplex):
            if inline := _inline_description(script, target):
                return inline
    addresses = set_up.addresses or (yield from _named_addresses(target, "\n".join(scripts)))
    if not (first := next(iter(addresses), set_up.default_address)):
        raise SourceFailed("its script works out the address of the API description, or it is written inside")
    reply = yield from _fetch(base_url, first)
    manual = _manual_in(reply, target)
    notes = [f"This is the API description that the page shows, from {reply.url}"]
    if others := [resolve_page(base_url, address) for address in addresses[1 : _MOST_OTHERS + 1]]:
        notes.append(f"The page offers other descriptions too: {' '.join(others)}")
    return replace(manual, notes=(*notes, *manual.notes))


def _manual_in(reply: SourceReply, target: Target) -> Document:
    try:
        manual = read_description(_text_of(reply), reply.url, target.options)
    except (Unreadable, TooComplex) as fault:
        raise SourceFailed(f"{reply.url} cannot be read as an API description, because {fault}") from None
    if manual is None:
        raise SourceFailed(f"{reply.url} describes no operations of an API")
    return manual


def _inline_description(script: str, target: Target) -> Document | None:
    if "openapi" not in script and "swagger" not in script:
        return None
    if not VIEWER_CALL.search(script) and (manual := _written_out(script, target)):
        return manual
    for found in islice(_INLINE_DESCRIPTION.finditer(script), _MOST_INLINE_TRIES):
        value = load_json_at(script, found.end())
        if isinstance(value, str):
            manual = _written_out(value, target)
        else:
            manual = write_manual(value, script, target.url, target.options)
        if manual:
            return manual
    return None


def _written_out(text: str, target: Target) -> Document | None:
    """None if `text` is not itself a description."""
    try:
        return read_description(text, target.url, target.options)
    except Unreadable:
        return None


def _named_addresses(target: Target, script: str) -> Steps[list[str]]:
    """The one that a browser would show comes first."""
    if _READS_QUERY.search(script) and (asked := target.query.get("url")):
        return [asked]
    settings = settings_in(script)
    # springdoc leaves the pet store's address in place, and overrides it from `configUrl`.
    if settings.config_url:
        fetched = settings_in(_text_of((yield from _fetch(target.url, settings.config_url))))
        settings = fetched if fetched.names else settings
    wanted = target.query.get("urls.primaryName") or settings.primary_name
    addresses = list(settings.names)
    return sorted(addresses, key=lambda address: settings.names[address] != wanted) if wanted else addresses


def _text_of(reply: SourceReply) -> str:
    return strip_invisible(decode_json(reply.body))


def _fetch(base_url: str, reference: str) -> Steps[SourceReply]:
    return fetch_address(resolve_page(base_url, reference), "the API description")
