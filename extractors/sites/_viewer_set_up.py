"""Where a page tells Swagger UI, Redoc or Scalar what to show. Its scripts are searched as text, and never run."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from urllib.parse import unquote, urlsplit

from extractors._html.parsing.tree import parse
from extractors._markup import whole_characters

_SET_UP_CHARS = 20_000
_ADDRESS_ATTRIBUTES = {
    "redoc, rapi-doc": "spec-url",
    "elements-api": "apidescriptionurl",
    "script#api-reference": "data-url",
    "[data-spec-url]": "data-spec-url",
}
_DJANGO_SETTINGS = ("swagger-settings", "redoc-settings")
"""The ids under which drf-yasg and Django Ninja write a viewer's settings as JSON."""
_SET_UP_FILE = re.compile(
    r"""
    (?: swagger [\w.-]{0,20}? (?:init|config|setup) \w*+ | (?:^|/)index ) (?:\.\w++)? \.js (?:\?|$)
    | [?&]script(?:=|$)       # drf-spectacular's split view
    """,
    re.VERBOSE | re.IGNORECASE,
)
VIEWER_CALL = re.compile(
    r"""
    (?: SwaggerU[Ii](?:Bundle)? | Redoc\.(?:init|hydrate) | createApiReference ) \s*\(
    """,
    re.VERBOSE,
)
_DOTNET_SCALAR_CALL = re.compile(r"""\binitialize\( \s*+ ['"] (?P<page_path>[^'"\n]*+) ['"]""", re.VERBOSE)
_ADDRESS = re.compile(
    r"""
    (?: (?<![\w.]) (?P<key>url|configUrl|swaggerUrl|specUrl) ["']? \s*+ [:=] | Redoc\.init\( ) \s*+
    (?: (?:window\.)?location\.origin \s*+ \+ \s*+ )?
    (?: (?P<quote>["'`]) (?: \$\{(?:window\.)?location\.origin\} )? (?P<address>[^"'`\n]{1,2000}+) (?P=quote)
      | (?P<variable>[A-Za-z_]\w*+) (?=\s*+[,})]) )
    (?!\s*\+)
    """,
    re.VERBOSE,
)
_TEXT_VARIABLE = re.compile(
    r"""
    \b(?:const|let|var) \s++ (?P<name>\w++) \s*+ = \s*+ ["'] (?P<text>[^"'\n]{1,2000}+) ["'] (?!\s*\+)
    """,
    re.VERBOSE,
)
_NAME = re.compile(r"""\bname["']? \s*+ : \s*+ ["'] (?P<name>[^"'\n]*+)""", re.VERBOSE)
_PRIMARY_NAME = re.compile(r"""urls\.primaryName["'] \s*+ : \s*+ ["'] (?P<name>[^"'\n]*+)""", re.VERBOSE)
_COMMENT = re.compile(r"^[ \t]*+ (?: //[^\n]*+ | /\* .*? (?:\*/|\Z) )", re.MULTILINE | re.DOTALL | re.VERBOSE)
_ESCAPE = re.compile(r"\\ (?: u(?P<long>[0-9a-fA-F]{4}) | x(?P<short>[0-9a-fA-F]{2}) | (?P<itself>.) )", re.VERBOSE)


@dataclass(slots=True)
class SetUp:
    base_url: str
    """What its addresses are relative to."""
    addresses: list[str] = field(default_factory=list)
    scripts: list[str] = field(default_factory=list)
    script_file: str = ""
    """Where the set-up is if the page does not hold it."""
    default_address: str = ""


@dataclass(slots=True)
class ViewerSettings:
    """What a set-up script, or the file that its `configUrl` names, says."""

    names: dict[str, str]
    """The descriptions' names, if they have any, by their addresses."""
    primary_name: str
    config_url: str


def find_set_up(html: str, url: str) -> SetUp | None:
    page, found = parse(html), SetUp(url)
    for selector, name in _ADDRESS_ATTRIBUTES.items():
        found.addresses.extend(filter(None, (node.attributes.get(name) for node in page.css(selector))))
    has_swagger = page.css_first("#swagger-ui, #swagger-ui-container") is not None
    for script in page.css("script"):
        text, source = script.text(), script.attributes.get("src") or ""
        if script.id == "api-reference":
            found.scripts.extend(filter(None, [script.attributes.get("data-configuration"), text.strip()]))
        elif script.id in _DJANGO_SETTINGS or VIEWER_CALL.search(text):
            found.scripts.append(text)
        elif "scalar.aspnetcore" in html and (call := _DOTNET_SCALAR_CALL.search(text)):
            found.scripts.append(text)
            found.base_url = f"{urlsplit(url).path.removesuffix(unquote(call['page_path']))}/"
        elif "drf-yasg/" in source:
            found.default_address = "?format=openapi"
        elif has_swagger and _SET_UP_FILE.search(source):
            found.script_file = found.script_file or source
    return found if found.addresses or found.scripts or found.script_file else None


def settings_in(script: str) -> ViewerSettings:
    script = _COMMENT.sub("", script[:_SET_UP_CHARS])
    primary = _PRIMARY_NAME.search(script)
    settings = ViewerSettings({}, _unescaped(primary["name"]) if primary else "", "")
    for found, address in _addresses_in(script):
        if found["key"] == "configUrl":
            settings.config_url = address
        else:
            settings.names.setdefault(address, _name_beside(script, found))
    return settings


def _addresses_in(script: str) -> Iterator[tuple[re.Match[str], str]]:
    variables = {found["name"]: found["text"] for found in _TEXT_VARIABLE.finditer(script)}
    for found in _ADDRESS.finditer(script):
        address = found["address"] or variables.get(found["variable"])
        if address and "${" not in address:
            yield found, _unescaped(address)


def _name_beside(script: str, address: re.Match[str]) -> str:
    """In `{url: "/v1.json", name: "First"}`."""
    start, end = script.rfind("{", 0, address.start()), script.find("}", address.end())
    found = _NAME.search(script, start, end) if start >= 0 and end >= 0 else None
    return _unescaped(found["name"]) if found else ""


def _unescaped(string: str) -> str:
    """Templates write `/` as `\\/`, and `-` as `\\u002D`."""
    text = _ESCAPE.sub(lambda found: found["itself"] or chr(int(found["long"] or found["short"], 16)), string)
    return whole_characters(text)
