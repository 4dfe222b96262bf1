"""GitHub's own pages, which spend none of the API's quota, and the data that they carry for their scripts."""

import json
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote, urlsplit

from extractors._errors import TooComplex
from extractors.sites._nodes import parse_html, parse_reply, text_of
from extractors.sites._registry import SOURCES
from extractors.sites._rule import SourceFailed, SourceReply, SourceRequest, Steps, Target

if TYPE_CHECKING:
    from selectolax.lexbor import LexborNode

WEB = SOURCES["github_web"]


class ServedPage:
    def __init__(self, reply: SourceReply) -> None:
        self._path = urlsplit(reply.url).path
        try:
            self.root = parse_reply(reply)
        except TooComplex:
            raise SourceFailed("GitHub's page is too large to read") from None

    def find(self, *keys: str) -> Any:
        """The outermost object of the page's data that has all of `keys`, or None.

        GitHub often moves an object under a new name, and seldom changes what is in it.
        """
        return next(self.find_all(*keys), None)

    def find_all(self, *keys: str) -> Iterator[dict[str, Any]]:
        waiting = deque(self._data)
        while waiting:
            value = waiting.popleft()
            if isinstance(value, dict):
                if all(key in value for key in keys):
                    yield value
                waiting += value.values()
            elif isinstance(value, list):
                waiting += value

    @cached_property
    def _data(self) -> list[Any]:
        data = []
        for script in self.root.css("script[data-target$='.embeddedData']"):
            with suppress(ValueError):
                data += [json.loads(script.text())] if self._is_for_this_address(script) else []
        return data

    def _is_for_this_address(self, script: "LexborNode") -> bool:
        """A page that a browser saved after following a link still carries the data of the page before."""
        served_for = script.parent and script.parent.attrs.get("initial-path")
        return not served_for or _plain_path(self._path).endswith(_plain_path(urlsplit(served_for).path))


def _plain_path(path: str) -> str:
    return unquote(path).rstrip("/").lower()


def get_page(target: Target) -> Steps[ServedPage]:
    """The page at the address that is being read."""
    query = urlsplit(target.url).query
    path = "/".join(target.parts) + (f"?{query}" if query else "")
    return ServedPage((yield SourceRequest(WEB, path, is_page=True)))


def get_part(path: str) -> Steps["LexborNode"]:
    """Markup that a page would load later."""
    return ServedPage((yield SourceRequest(WEB, path.lstrip("/")))).root


def unknown_form() -> SourceFailed:
    return SourceFailed("GitHub's page was not in the expected form")


def nodes(connection: Any) -> list[Any]:
    """The members of one of the data's lists, which come bare or as the ends of edges."""
    connection = connection or {}
    members = connection.get("nodes") or [edge["node"] for edge in connection.get("edges") or () if edge]
    return [member for member in members if member]


def without_tags(html: str | None) -> str:
    return text_of(parse_html(html)) if html else ""
