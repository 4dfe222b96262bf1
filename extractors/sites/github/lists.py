"""A page of a repository's issues, pull requests or commits."""

from typing import TYPE_CHECKING, Any
from urllib.parse import unquote, urlencode

from extractors._formats.writing import Draft
from extractors._markup import day, escape, facts
from extractors._urls import resolve
from extractors.sites._nodes import attribute_of, text_of
from extractors.sites._rule import DocumentSteps, Target
from extractors.sites.github.api import login
from extractors.sites.github.changes import commit_in_data, commit_line
from extractors.sites.github.conversation import SITE
from extractors.sites.github.from_data import state_of, title_of
from extractors.sites.github.pages import get_page, nodes, unknown_form

if TYPE_CHECKING:
    from selectolax.lexbor import LexborNode

_STATES = ("merged", "closed", "draft", "open")


def read_issue_list(target: Target, repo: str, kind: str) -> DocumentSteps:
    draft, page = Draft(target.options), (yield from get_page(target))
    searches = (found["search"] for found in page.find_all("search"))
    search = next((search for search in searches if isinstance(search, dict) and "edges" in search), None)
    if search is not None:
        rows = [_row_of_data(draft, repo, issue) for issue in nodes(search)]
        total, has_more = search.get("issueCount"), (search.get("pageInfo") or {}).get("hasNextPage")
    elif pulls := page.find("results", "currentPage", "totalPages"):
        rows = [_row_of_pull(draft, repo, pull) for pull in pulls["results"]]
        total, has_more = pulls.get("totalCount"), pulls["currentPage"] < pulls["totalPages"]
    elif rows := [_row_of_markup(draft, row) for row in page.root.css(".js-issue-row")]:
        total, has_more = None, page.root.css_first("a.next_page") is not None
    else:
        raise unknown_form()
    title = f"{'Issues' if kind == 'issues' else 'Pull requests'} of {unquote(repo)}"
    draft.heading(1, title)
    query = target.query.get("q")
    draft.add(escape(facts(query and f"Search: {query}", total is not None and f"{len(rows)} of {total:,} shown")))
    draft.add("\n".join(rows) or "Nothing matches.")
    if has_more:
        number = target.query.get("page", "1")
        following = urlencode({**target.query, "page": int(number) + 1 if number.isdecimal() else 2})
        draft.notes.append(f"More are at {SITE}/{repo}/{kind}?{following}.")
    return draft.finish("github", title=title, site="GitHub")


def _row_of_data(draft: Draft, repo: str, issue: dict[str, Any]) -> str:
    url = f"{SITE}/{repo}/{'pull' if issue.get('__typename') == 'PullRequest' else 'issues'}/{issue['number']}"
    if not title_of(issue):
        raise unknown_form()
    labels = [label["name"] for label in nodes(issue.get("labels"))]
    author = "author" in issue and f"by {login(issue['author'])}"
    about = facts(f"#{issue['number']}", state_of(issue), author, day(issue.get("createdAt")), *labels)
    return f"- {draft.link(title_of(issue), url)} ({escape(about)})"


def _row_of_pull(draft: Draft, repo: str, pull: dict[str, Any]) -> str:
    # A state is worded like REPO_PULL_REQUEST_DISPLAY_STATE_MERGED.
    state, author = (
        pull["displayState"].rpartition("_STATE_")[2].lower(),
        (pull.get("author") or {}).get("displayLogin"),
    )
    about = facts(f"#{pull['number']}", state, author and f"by {author}", day(pull.get("createdAt")))
    url = f"{SITE}/{repo}/pull/{pull['number']}"
    return f"- {draft.link(pull['title'], url)} ({escape(about)})"


def _row_of_markup(draft: Draft, row: "LexborNode") -> str:
    link = ":is(a.markdown-title, a.js-navigation-open)"
    if not text_of(row, link):
        raise unknown_form()
    described = attribute_of(row, ".tooltipped[aria-label]", "aria-label").lower()
    author = text_of(row, ".opened-by a")
    about = facts(
        "#" + (row.id or "").removeprefix("issue_"),
        next((state for state in _STATES if state in described), ""),
        author and f"by {author}",
        day(attribute_of(row, "relative-time", "datetime")),
        *map(text_of, row.css(".IssueLabel")),
    )
    return f"- {draft.link(text_of(row, link), resolve(SITE, attribute_of(row, link, 'href')))} ({escape(about)})"


def read_history(target: Target, repo: str) -> DocumentSteps:
    draft, page = Draft(target.options), (yield from get_page(target))
    if not (history := page.find("commitGroups")):
        raise unknown_form()
    title = unquote(f"Commits of {repo} {'/'.join(target.parts[3:])}").strip()
    draft.heading(1, title)
    commits = [commit for group in history["commitGroups"] for commit in group["commits"]]
    lines = [commit_line(draft, repo, commit["oid"], commit_in_data(commit)) for commit in commits]
    draft.add("\n".join(lines) or "No commits match.")
    paging = page.find("hasNextPage", "endCursor")
    if paging and paging["hasNextPage"]:
        following = urlencode({**target.query, "after": paging["endCursor"]})
        draft.notes.append(f"Older commits are at {SITE}/{'/'.join(target.parts)}?{following}.")
    return draft.finish("github", title=title, site="GitHub")
