"""What all of GitHub's page types share: requests, paging, and the Markdown that people write there."""

from typing import Any

from extractors._formats.links import LinkBase
from extractors._formats.markdown import clean_markdown
from extractors._formats.writing import Draft
from extractors.sites._registry import SOURCES
from extractors.sites._rule import SourceFailed, SourceRequest, Steps

WEB = "https://github.com"
API = SOURCES["github"]
RAW = SOURCES["github_raw"]

MAX_PAGES = 5
_PAGE_SIZE = 100


def ask(path: str, media: str = "application/vnd.github+json") -> SourceRequest:
    return SourceRequest(API, path, {"Accept": media, "X-GitHub-Api-Version": "2022-11-28"})


def get(path: str) -> Steps[Any]:
    return (yield ask(path)).json()


def get_all(draft: Draft, path: str, what: str) -> Steps[list[Any]]:
    """The items of a paged list. If some are left out, a note says so."""
    items: list[Any] = []
    for page in range(1, MAX_PAGES + 1):
        try:
            reply = yield ask(f"{path}?per_page={_PAGE_SIZE}&page={page}")
        except SourceFailed as failure:
            which = f"{what.capitalize()} after the first {len(items)}" if items else f"Any {what}"
            draft.omit(f"{which} are missing, because {failure}.")
            return items
        items += reply.json()
        if 'rel="next"' not in reply.headers.get("link", ""):
            return items
    draft.omit(f"Only the first {len(items)} {what} are shown.")
    return items


def login(user: dict[str, Any] | None) -> str:
    return str(user["login"]) if user else "ghost"


def written(draft: Draft, text: str | None, url: str) -> str:
    """A comment's Markdown, with its headings below ours and without its hidden template text."""
    cleaned = clean_markdown(text or "", LinkBase(url), draft.options, below=2)
    draft.notes += cleaned.notes
    return cleaned.markdown
