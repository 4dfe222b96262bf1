"""Addresses as people paste them, reduced to one ASCII spelling that we and curl read alike."""

import re
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import unquote

import ada_url

from extractors import lazy_pattern
from reader._errors import InvalidURL

MAX_URL_CHARS = 16_384

_WRAPPERS = {"<": ">", '"': '"', "'": "'", "`": "`", "“": "”", "(": ")"}
_BLANKS = " \t\r\n\xa0\u3000\ufeff\u200b\u200e\u200f"
# `host:8080/path` looks like a scheme, but no scheme is followed by a bare number.
_SCHEME = lazy_pattern(r"[a-z][a-z0-9+.-]*:(?!\d+(?:[/?#]|$))", re.IGNORECASE)
_RELATIVE = lazy_pattern(
    r"""
      \.\.?/ | /(?!/) | [\#?]
    | [^:?\#./]+ (?: /[^:?\#]* )? \.(?: x?html? | php | aspx? | jsp ) (?: [?\#] | $ )     # os.html, library/os.html
    """,
    re.VERBOSE,
)
_CONTROL = lazy_pattern(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")
_AUTHORITY = lazy_pattern(r"[a-z]+:/*([^/?#]*)", re.IGNORECASE)
_HOST = lazy_pattern(r"(?:[a-z0-9_-]{1,63}\.)*[a-z0-9_-]{1,63}\.?|\[[0-9a-f:]+\]")
_CREDENTIALS = lazy_pattern(
    r"""
    ^(?P<scheme> (?> (?: [^/?\#@]* :/+ )? ) )
    (?: [^/?\#:\[]*+ : (?! [0-9]{1,5} [/?\#] ) .*    # a user and a password, but not a host and a port
      | [^/?\#]*                                    # a user alone
    ) @
    """,
    re.DOTALL | re.VERBOSE,
)
_DEFAULT_PORTS = {"http": 80, "https": 443}


class URL(NamedTuple):
    href: str
    """The whole address, less its fragment."""
    scheme: str
    host: str
    """In lower case, without brackets or a trailing dot; numeric spellings are reduced to the usual one."""
    port: int
    fragment: str
    numeric: bool

    @property
    def origin(self) -> tuple[str, str, int]:
        return self.scheme, self.host, self.port

    @property
    def authority(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"

    @property
    def route(self) -> str:
        """The fragment, with its `#`, if it is of the kind by which a script-built site picks its page."""
        return f"#{self.fragment}" if self.fragment.startswith(("/", "!")) else ""

    def join(self, reference: str) -> "URL":
        """The address that a redirect or a link on this page leads to."""
        try:
            target = _canonical(ada_url.join_url(self.href, reference))
        except (ValueError, InvalidURL):
            raise InvalidURL(
                f"{self.host} pointed on to {_shown(reference)}, which is not a plain http or https address. "
                "Use another source."
            ) from None
        return target if "#" in reference else target._replace(fragment=self.fragment)


def parse_url(pasted: str) -> URL:
    text = pasted.strip(_BLANKS)
    if len(text) > 1 and _WRAPPERS.get(text[0]) == text[-1]:
        text = text[1:-1].strip(_BLANKS)
    if _SCHEME.match(text):
        return _canonical(text)
    if _RELATIVE.match(text):
        raise InvalidURL(
            f"{_shown(text)} is relative, and not a web address by itself. Complete it from the URL of the page that "
            "links to it: on https://example.com/a/b/c, ./x is https://example.com/a/b/x, ../x is "
            "https://example.com/a/x, and /x is https://example.com/x."
        )
    if not text or text.startswith((".", "~", "\\")):
        raise InvalidURL(f"{_shown(text)} is not a web address. Give one like https://example.com/page.")
    secure = _canonical("https://" + text.lstrip("/"))
    development = secure.numeric or secure.host.rpartition(".")[2] == "localhost" or secure.port != 443
    explicit_tls = re.match(r"/*[^/?#]*:8?443(?:[/?#]|$)", text)
    return _canonical("http://" + text.lstrip("/")) if development and not explicit_tls else secure


def without_credentials(pasted: str) -> str:
    """`pasted`, safe to echo. A password may hold any character, so all from its colon to the last `@` is masked."""
    return (
        _CREDENTIALS.sub(r"\g<scheme>***@", pasted[:MAX_URL_CHARS], count=1)
        if "@" in pasted
        else pasted[:MAX_URL_CHARS]
    )


@lru_cache(maxsize=1024)
def _canonical(text: str) -> URL:
    if len(text) > MAX_URL_CHARS:
        raise InvalidURL(f"The address has {len(text):,} characters; the limit is {MAX_URL_CHARS:,}. Shorten it.")
    if not text.lower().startswith(("http:", "https:")):
        raise InvalidURL(f"{_shown(text)} is not an http or https address, and only those can be read.")
    authority = match[1] if (match := _AUTHORITY.match(text)) else ""
    if "@" in authority:
        raise InvalidURL("The address holds a user name or password. Remove it; send credentials in a header.")
    if "\\" in authority or _CONTROL.search(text):
        raise InvalidURL(f"{_shown(text)} holds a backslash or a control character. Remove it.")
    try:
        parts = ada_url.parse_url(text, attributes=("href", "protocol", "hostname", "port", "host_type"))
    except ValueError:
        parts = None
    if not parts or not _HOST.fullmatch(parts["hostname"]) or len(parts["hostname"]) > 254 or parts["port"] == "0":
        raise InvalidURL(f"{_shown(text)} has no valid host and port. Give an address like https://example.com/page.")
    scheme = parts["protocol"][:-1]
    href, _, fragment = parts["href"].partition("#")
    return URL(
        href=href,
        scheme=scheme,
        host=parts["hostname"].strip("[]").rstrip("."),
        port=int(parts["port"] or _DEFAULT_PORTS[scheme]),
        fragment=unquote(fragment),
        numeric=parts["host_type"] != ada_url.HostType.DEFAULT,
    )


def _shown(text: str) -> str:
    return repr(without_credentials(text)[:200])
