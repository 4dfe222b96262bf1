"""The form of Jina Reader: `GET /<address>`, steered by headers or by the fields of a POST."""

import re
from dataclasses import replace
from typing import Any
from urllib.parse import parse_qs, unquote

from starlette.convertors import PathConvertor
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response

from reader._errors import ReaderError, UsageError
from reader._options import ReadOptions
from reader._result import Result, json_line, one_line, printable
from reader._server.errors import ServiceError, headers_of, status_of
from reader._server.messages import arguments_of, json_reply, service_of, take_text
from reader._server.reply_cache import age_of, noting_cut
from reader._server.service import Service

_TEXT, _JSON, _EVENTS = "text/plain", "application/json", "text/event-stream"
_CHARS_PER_TOKEN = 4
# In the original, only the default form looks for the main content.
_FORMS = {"content": "markdown", "markdown": "markdown", "text": "text", "html": "html"}
_ENGINES = {"browser": "always", "cf-browser-rendering": "always", "curl": "never", "direct": "never"}
_PASSED_ON = {"x-user-agent": "User-Agent", "x-referer": "Referer", "x-locale": "Accept-Language"}
# Going on without these could show the caller's address to a site, or ignore its rules, against their will.
_REFUSED = ("x-proxy-url", "x-proxy", "x-robots-txt")
_IGNORED = (
    "x-wait-for-selector",
    "x-with-generated-alt",
    "x-with-images-summary",
)
_FIELDS = """respondWith returnFormat noCache cacheTolerance timeout retainImages retainLinks withLinksSummary engine
    userAgent referer locale maxTokens tokenBudget targetSelector removeSelector waitForSelector withGeneratedAlt
    withImagesSummary proxyUrl proxy robotsTxt"""
_HEADERS_BY_FIELD = {name: "x-" + re.sub(r"[A-Z]", r"-\g<0>", name).lower() for name in _FIELDS.split()}
_HEADERS_BY_FIELD["setCookies"] = "x-set-cookie"
_FORM_BODY = re.compile(rb"\w+=")
_COOKIE_ATTRIBUTE = re.compile(r"(?:domain|path|expires|max-age|samesite|priority)=", re.IGNORECASE)


class Address(PathConvertor):
    """A path that is a web address, with or without its scheme, and not a file that browsers and crawlers ask for."""

    regex = r"""(?isx:
          [a-z]+: .*                                            # with a scheme
        | (?! [^/]* \.(?:ico|png|txt|xml|json|yaml|html) $ )    # not favicon.ico, robots.txt and their like
          [\w-]+ (?:\.[\w-]+)+                                  # a host
          (?: [:/] .* )?                                        # its port and path
    )"""


def is_jina_request(request: Request) -> bool:
    path = request.scope["path"]
    return path == "/" or re.fullmatch(Address.regex, path[1:]) is not None


async def read_path(request: Request) -> Response:
    # The raw path, since decoding would change the address's own escapes.
    url, query = request.scope["raw_path"][1:].decode(errors="replace"), request.scope["query_string"]
    if re.match(r"https?%3a", url, re.IGNORECASE):
        url = unquote(url)
    fields = await _fields_of(request) if request.method == "POST" else {}
    fields.pop("url", None)
    return await _read(request, f"{url}?{query.decode(errors='replace')}" if query else url, fields)


async def read_root(request: Request) -> Response:
    """The address is a field of the query or the body, where it may have a fragment."""
    fields = await _fields_of(request)
    return await _read(request, take_text(fields, "url"), fields)


async def _fields_of(request: Request) -> dict[str, Any]:
    """Those of a GET's query, or of a POST's form or JSON object. Clients mislabel the two, so the body decides."""
    body = (await request.body()).strip()
    if request.method != "POST" or (body and not _FORM_BODY.match(body)):
        return await arguments_of(request)
    form = parse_qs(body.decode(errors="replace"))
    return {name: values if len(values) > 1 else values[0] for name, values in form.items()}


def error_response(request: Request, error: ReaderError) -> Response:
    status = status_of(error)
    if "json" not in request.headers.get("accept", ""):
        return PlainTextResponse(printable(f"Error ({error.kind}): {error.message}\n"), status, headers_of(error))
    words = {"name": error.kind, "message": error.message, "readableMessage": f"{error.kind}: {error.message}"}
    return json_reply({"code": status, "status": status * 100, "data": None, **words}, status, headers_of(error))


async def _read(request: Request, url: str, fields: dict[str, Any]) -> Response:
    service, headers = service_of(request), dict(request.headers.items())
    headers["x-set-cookie"] = ", ".join(request.headers.getlist("x-set-cookie"))
    headers |= _as_headers(fields)
    unknown = [name for name in fields if name not in _HEADERS_BY_FIELD][:10]
    warnings = [f"The option {one_line(name, 40)} is not supported, and was ignored." for name in unknown]
    asked, ignored = _options(service, headers)
    options = service.options(asked, ReadOptions)
    tolerance, budget = _number(headers, "x-cache-tolerance"), _number(headers, "x-token-budget")
    page = await service.pipeline.load(url, options)
    if page.cached and tolerance is not None and age_of(page) >= tolerance:
        page = await service.pipeline.load(url, replace(options, refresh=True))
    media = _media_for(headers.get("accept") or "*/*")
    body = await service.reply_cache.body(page, options, _write, options.format, media, budget, (*warnings, *ignored))
    return Response(body, media_type=media)


def _as_headers(fields: dict[str, Any]) -> dict[str, str]:
    """The original takes each option as a field too: `noCache` for `X-No-Cache`."""
    headers = {}
    for name, value in fields.items():
        if name in _HEADERS_BY_FIELD and value is not None:
            values = value if isinstance(value, list) else [value]
            if not all(isinstance(each, str | int | float) for each in values):
                raise UsageError(f"The option {name} must be a text, a number, true or false. Correct it.")
            headers[_HEADERS_BY_FIELD[name]] = ", ".join(map(str, values))
    return headers


def _media_for(accept: str) -> str:
    """As in the original, text wins wherever it is acceptable at all, whatever else the client prefers."""
    acceptable = {}
    for entry in accept.lower().replace(" ", "").split(","):
        media_range, *parameters = entry.split(";")
        acceptable[media_range] = not any(re.fullmatch(r"q=0(?:\.0*)?", each) for each in parameters)
    for media in (_TEXT, _EVENTS, _JSON, "text/json"):
        ranges = [each for each in (media, f"{media.partition('/')[0]}/*", "*/*") if each in acceptable]
        if ranges and acceptable[ranges[0]]:
            return _JSON if media == "text/json" else media
    return _TEXT


def _write(result: Result, format: str, media: str, budget: int | None, warnings: tuple[str, ...]) -> str:
    tokens = len(result.content) // _CHARS_PER_TOKEN
    if budget and tokens > budget:
        raise ServiceError(
            "over_budget", f"The page has about {tokens} tokens, more than X-Token-Budget allows. Raise it."
        )
    result = noting_cut(result).noting(*warnings)
    if media == _EVENTS:
        return f"event: data\ndata: {json_line(_data(result, format, tokens))}\n\n"
    if media == _JSON:
        return json_line({"code": 200, "status": 20000, "data": _data(result, format, tokens)}) + "\n"
    return printable(_text(result, format))


def _options(service: Service, headers: dict[str, str]) -> tuple[dict[str, Any], list[str]]:
    """Our options for the original's headers, and a warning for each header that has no counterpart."""
    if refused := next((name for name in _REFUSED if _is_on(headers, name)), None):
        raise UsageError(f"The header {refused.title()} is not supported. Leave it out.")
    form = (headers.get("x-respond-with") or headers.get("x-return-format") or "content").lower()
    form = "content" if form == "default" else form
    if form not in _FORMS:
        raise UsageError(f"The form {form[:40]!r} is not supported. Ask for one of {', '.join(_FORMS)}.")
    ignored = [name for name in _IGNORED if _is_on(headers, name)]
    render = _ENGINES.get(headers.get("x-engine", "").lower())
    if render == "always" and service.runtime.browser.missing(service.settings):
        render, ignored = None, [*ignored, "x-engine"]
    sent = {theirs: headers[ours] for ours, theirs in _PASSED_ON.items() if headers.get(ours)}
    if cookies := _cookies(headers["x-set-cookie"]):
        sent["Cookie"] = cookies
    options = {
        "format": _FORMS[form],
        "whole_page": form != "content",
        "selector": headers.get("x-target-selector") or None,
        "remove_selector": headers.get("x-remove-selector") or None,
        "refresh": _is_on(headers, "x-no-cache"),
        "timeout": _number(headers, "x-timeout") or None,
        "max_chars": (_number(headers, "x-max-tokens") or 0) * _CHARS_PER_TOKEN,
        "remove_images": headers.get("x-retain-images") == "none" or None,
        "remove_links": headers.get("x-retain-links") in ("none", "text") or None,
        "list_links": _is_on(headers, "x-with-links-summary"),
        "render": render,
        "headers": sent,
    }
    return options, [f"The header {name.title()} is not supported here, and was ignored." for name in ignored]


def _is_on(headers: dict[str, str], name: str) -> bool:
    return headers.get(name, "").lower() not in ("", "false", "0", "none")


def _number(headers: dict[str, str], name: str) -> int | None:
    if not (value := headers.get(name)):
        return None
    if not (number := re.fullmatch(r"([0-9]{1,12})(?:\.[0-9]*)?", value)):
        raise UsageError(f"The header {name.title()} must be a whole number. Correct it.")
    return int(number[1])


def _cookies(set_cookie: str) -> str:
    pairs = (part.strip() for part in re.split(r";|, ", set_cookie))
    return "; ".join(pair for pair in pairs if "=" in pair and not _COOKIE_ATTRIBUTE.match(pair))


def _data(result: Result, format: str, tokens: int) -> dict[str, object]:
    data: dict[str, object] = {"title": result.title or "", "description": "", "url": result.final_url}
    data["content" if format == "markdown" else format] = result.content
    if result.published:
        data["publishedTime"] = result.published
    if result.links is not None:
        # The original keys links by their text. A repeated text must not cost a link.
        links: dict[str, str] = {}
        for target, text in result.links.items():
            links[target if not text or text in links else text] = target
        data["links"] = links
    if result.notes:
        data["warning"] = "\n".join(result.notes)
    return data | {"usage": {"tokens": tokens}}


def _text(result: Result, format: str) -> str:
    warnings = "\n".join(f"Warning: {one_line(note, 1000)}" for note in result.notes)
    content = result.content.rstrip("\n")
    if format == "html":
        parts = [content, warnings and f"<!--\n{warnings.replace('>', '&gt;')}\n-->"]
    elif format == "text":
        parts = [content, warnings]
    else:
        published = f"Published Time: {result.published}" if result.published else ""
        title = f"Title: {one_line(result.title or '', 500)}"
        parts = [title, f"URL Source: {result.final_url}", published, warnings, f"Markdown Content:\n{content}"]
        if result.links is not None:
            parts.append("\n".join(["Links/Buttons:", *(f"- [{text}]({to})" for to, text in result.links.items())]))
    return "\n\n".join(filter(None, parts)) + "\n"
