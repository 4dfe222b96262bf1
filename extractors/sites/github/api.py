"""GitHub's REST API (docs.github.com/rest). Without a token it answers 60 requests an hour, so it is asked last."""

from typing import Any, NamedTuple

from extractors.sites._registry import SOURCES
from extractors.sites._rule import SourceFailed, SourceRequest, Steps

API = SOURCES["github"]

MAX_PAGES = 5
_PAGE_SIZE = 100


class PagedList(NamedTuple):
    items: list[Any]
    cut_short: str = ""
    """Why the list is not whole, as a clause."""


def ask(path: str, media: str = "application/vnd.github+json") -> SourceRequest:
    return SourceRequest(API, path, {"Accept": media, "X-GitHub-Api-Version": "2022-11-28"})


def get(path: str) -> Steps[Any]:
    return (yield ask(path)).json()


def get_all(path: str) -> Steps[PagedList]:
    items: list[Any] = []
    for page in range(1, MAX_PAGES + 1):
        try:
            reply = yield ask(f"{path}?per_page={_PAGE_SIZE}&page={page}")
        except SourceFailed as failure:
            return PagedList(items, str(failure))
        items += reply.json()
        if 'rel="next"' not in reply.headers.get("link", ""):
            return PagedList(items)
    return PagedList(items, f"only the first {len(items)} of a list are asked for")


def login(user: dict[str, Any] | None) -> str:
    return str(user["login"]) if user else "ghost"
