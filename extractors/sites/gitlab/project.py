"""Where the parts of one project are asked for."""

from typing import Any, NamedTuple
from urllib.parse import quote, unquote

from extractors.sites._registry import SiteSource
from extractors.sites._rule import SourceFailed, SourceReply, SourceRequest, Steps

_MOST_PAGES = 10
_MOST_SLASHES_IN_BRANCH = 3


class Project(NamedTuple):
    source: SiteSource
    origin: str
    path: str
    has_login: bool
    """The operator gave the host credentials. If they are a token, only the API takes them."""

    @property
    def url(self) -> str:
        return f"{self.origin}/{self.path}"

    def api(self, rest: str = "") -> SourceRequest:
        """A request to the REST API (docs.gitlab.com/api)."""
        return SourceRequest(self.source, f"api/v4/projects/{quote(unquote(self.path), safe='')}/{rest}".rstrip("/"))

    def web(self, rest: str) -> SourceRequest:
        """A request that the project's own pages make or link to."""
        return SourceRequest(self.source, f"{self.path}/-/{rest}", {"Accept": "*/*"})

    def get_all(self, rest: str) -> Steps[tuple[list[Any], str]]:
        """The items of one of the API's lists and, if they are not all, the reason."""
        items: list[Any] = []
        for page in range(1, _MOST_PAGES + 1):
            try:
                reply = yield self.api(f"{rest}?per_page=100&page={page}")
            except SourceFailed as failure:
                return items, str(failure)
            items += reply.json()
            if not reply.headers.get("x-next-page"):
                return items, ""
        return items, "the list is very long"

    def get_file(self, place: str) -> Steps[SourceReply]:
        """`place` is the branch and the path."""
        try:
            reply = yield self.web(f"raw/{place}")
            # GitLab serves HTML files as plain text.
            if reply.headers.get("content-type", "").startswith("text/html"):
                raise SourceFailed("GitLab answered with a page, such as its sign-in form", 401)
            return reply
        except SourceFailed:
            if not self.has_login:
                raise
        for ref, path in branch_splits(place.split("/")[:-1]):
            file = quote(unquote(f"{path}/{place.rpartition('/')[2]}".lstrip("/")), safe="")
            try:
                return (yield self.api(f"repository/files/{file}/raw?ref={quote(unquote(ref), safe='')}"))
            except SourceFailed as failure:
                if failure.status != 404:
                    raise
        raise SourceFailed("GitLab has no such file", 404)


def branch_splits(folders: list[str]) -> list[tuple[str, str]]:
    """An address does not show where `release/1.2/docs` turns from branch to path, so each split is tried."""
    cuts = range(1, min(len(folders), _MOST_SLASHES_IN_BRANCH + 1) + 1)
    return [("/".join(folders[:cut]), "/".join(folders[cut:])) for cut in cuts]
