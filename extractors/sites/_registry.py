"""The one list of sites and their sources. The settings read it too, so it imports no rule."""

import re
from typing import NamedTuple
from urllib.parse import urlsplit

_HEAD_BYTES = 65_536
_SHEET = re.compile(
    r"""
    (?P<path> \s* (?:https?://)? docs\.google\.com/spreadsheets/ [^?\#]*+ )
    (?: \? (?P<query> [^\#]*+ ) )?
    \# (?P<sheet> gid=\d+ )
    """,
    re.VERBOSE,
)


class SiteSource(NamedTuple):
    """A service that rules read from."""

    name: str
    """The operator can move it with `READER_<NAME>_URL`. It is empty for the host of the page that is read."""
    base: str
    label: str
    """What a note calls it."""
    is_for_browsers: bool = False
    """It serves pages, and is asked with the read's browser profile. An API is asked in our own name."""


class SiteRule(NamedTuple):
    name: str
    """Its module, which is imported only once the rule matches."""
    missing: str
    """What the page itself may lack, should the rule's source fail."""
    hosts: tuple[str, ...] = ()
    """Exact names. One that starts with a dot stands for all its subdomains."""
    marks: tuple[bytes, ...] = ()
    """Each identifies, in the head of a page, software that runs on any host."""
    sources: tuple[SiteSource, ...] = ()
    reads_saved_pages: bool = False
    """It can do without the network, given the page."""
    has_routes: bool = False
    """The fragment, such as `#/guide`, says which page is meant, and so is part of the address that it is given."""

    def serves(self, host: str) -> bool:
        return any(
            host.endswith(name) if name.startswith(".") else host in (name, f"www.{name}") for name in self.hosts
        )


_STACK_EXCHANGE = ("stackoverflow.com", "serverfault.com", "superuser.com", "askubuntu.com", "mathoverflow.net")

RULES = (
    SiteRule(
        "github",
        missing="Comments or a file's text",
        hosts=("github.com", "gist.github.com"),
        sources=(
            SiteSource("github", "https://api.github.com", "GitHub's API"),
            SiteSource("github_raw", "https://raw.githubusercontent.com", "GitHub's file server"),
            SiteSource("github_web", "https://github.com", "GitHub's site", is_for_browsers=True),
        ),
        reads_saved_pages=True,
    ),
    SiteRule(
        "gitlab",
        missing="Comments, changes or files",
        hosts=("gitlab.com",),
        marks=(b'content="GitLab" property="og:site_name"',),
        sources=(SiteSource("gitlab", "https://gitlab.com", "GitLab"),),
    ),
    SiteRule(
        "stackexchange",
        missing="Some answers and comments",
        hosts=(*_STACK_EXCHANGE, *(f".{host}" for host in _STACK_EXCHANGE), "stackapps.com", ".stackexchange.com"),
        sources=(SiteSource("stackexchange", "https://api.stackexchange.com", "the Stack Exchange API"),),
    ),
    SiteRule(
        "hackernews",
        missing="Some comments",
        hosts=("news.ycombinator.com",),
        sources=(SiteSource("hackernews", "https://news.ycombinator.com", "Hacker News"),),
    ),
    SiteRule(
        "reddit",
        missing="Comments",
        hosts=("reddit.com", ".reddit.com"),
        sources=(SiteSource("reddit", "https://www.reddit.com", "Reddit"),),
        reads_saved_pages=True,
    ),
    SiteRule("discourse", missing="Later posts", marks=(b'name="generator" content="Discourse',)),
    SiteRule("bugzilla", missing="Comments", marks=(b'id="bugzilla-body"',), reads_saved_pages=True),
    SiteRule(
        "wikipedia",
        missing="Parts of the article",
        hosts=(".wikipedia.org",),
        sources=(SiteSource("wikipedia", "https://en.wikipedia.org", "Wikipedia's API"),),
    ),
    SiteRule(
        "arxiv",
        missing="The paper's full text or its formulas",
        hosts=("arxiv.org",),
        sources=(SiteSource("arxiv", "https://arxiv.org", "arXiv's HTML edition"),),
    ),
    SiteRule(
        "youtube",
        missing="The description and captions",
        hosts=("youtube.com", "m.youtube.com", "youtu.be"),
        sources=(SiteSource("youtube", "https://www.youtube.com", "YouTube"),),
        reads_saved_pages=True,
    ),
    SiteRule(
        "api_viewers",
        missing="The API's operations",
        marks=(
            b"swagger-ui",
            b"redoc",
            b"Redoc.",
            b"<rapi-doc",
            b"<elements-api",
            b'id="api-reference"',
            b"createApiReference",
            b"scalar.aspnetcore",
            b"data-spec-url",
        ),
    ),
    SiteRule(
        "terraform",
        missing="The documentation",
        hosts=("registry.terraform.io",),
        sources=(SiteSource("terraform", "https://registry.terraform.io", "the Terraform Registry's API"),),
    ),
    SiteRule(
        "google_docs",
        missing="Most of the document",
        hosts=("docs.google.com",),
        sources=(SiteSource("google_docs", "https://docs.google.com", "Google's export"),),
    ),
    SiteRule(
        "x",
        missing="The post",
        hosts=("x.com", "twitter.com", "mobile.twitter.com", "mobile.x.com"),
        sources=(SiteSource("x", "https://publish.twitter.com", "X's embedding service"),),
    ),
    SiteRule("docsify", missing="All of its text", marks=(b"$docsify", b"/docsify"), has_routes=True),
    # Last, because other pages have this mark too, and only the first rule that matches is tried.
    SiteRule(
        "docc",
        missing="The documentation",
        hosts=("developer.apple.com",),
        marks=(b'var baseUrl = "',),
        sources=(SiteSource("apple", "https://developer.apple.com", "Apple's documentation"),),
    ),
)

SOURCES = {source.name: source for rule in RULES for source in rule.sources}


def find_rule(url: str, page: bytes | None = None, *, is_saved: bool = False) -> SiteRule | None:
    """The rule for the host of `url`. With `page`, the rule for the software that the page is marked with."""
    try:
        address = urlsplit(url)
        host, port = (address.hostname or "").rstrip("."), address.port
    except ValueError:
        return None  # A saved page may come with any text as its address.
    if page is None:
        return next((rule for rule in RULES if rule.serves(host) and port is None), None)
    head = page[:_HEAD_BYTES]
    rules = (rule for rule in RULES if rule.reads_saved_pages or not is_saved)
    return next((rule for rule in rules if any(mark in head for mark in rule.marks) and not rule.serves(host)), None)


def with_sheet_in_query(url: str) -> str:
    """Google Sheets names a sheet in the fragment, but addresses that differ only there share one document."""
    if not (found := _SHEET.match(url)):
        return url
    kept = [pair for pair in (found["query"] or "").split("&") if pair and not pair.startswith("gid=")]
    return f"{found['path']}?{'&'.join([*kept, found['sheet']])}"
