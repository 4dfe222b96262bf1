"""Where the parts of one project are asked for."""

from typing import NamedTuple
from urllib.parse import quote, unquote

from extractors.sites._registry import SiteSource
from extractors.sites._rule import SourceRequest


class Project(NamedTuple):
    source: SiteSource
    origin: str
    path: str

    @property
    def url(self) -> str:
        return f"{self.origin}/{self.path}"

    def api(self, rest: str = "") -> SourceRequest:
        """A request to the REST API (docs.gitlab.com/api)."""
        return SourceRequest(self.source, f"api/v4/projects/{quote(unquote(self.path), safe='')}/{rest}".rstrip("/"))

    def web(self, rest: str) -> SourceRequest:
        """A request that the project's own pages make or link to."""
        return SourceRequest(self.source, f"{self.path}/-/{rest}", {"Accept": "*/*"})
