"""The one list of sites and their sources. The settings read it too, so it imports no rule."""

from typing import NamedTuple
from urllib.parse import urlsplit

_HEAD_BYTES = 65_536


class SiteSource(NamedTuple):
    """A service that rules read from."""

    name: str
    """The operator can move it with `READER_<NAME>_URL`. It is empty for the host of the page that is read."""
    base: str
    label: str
    """What a note calls it."""


class SiteRule(NamedTuple):
    name: str
    """Its module, which is imported only once the rule matches."""
    missing: str
    """What the page itself may lack, should the rule's source fail."""
    hosts: tuple[str, ...] = ()
    """Exact names. One that starts with a dot stands for all its subdomains."""
    mark: bytes = b""
    """Identifies, in the head of a page, software that runs on any host."""
    sources: tuple[SiteSource, ...] = ()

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
        ),
    ),
    SiteRule(
        "gitlab",
        missing="The file or README",
        hosts=("gitlab.com",),
        mark=b'content="GitLab" property="og:site_name"',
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
    ),
    SiteRule("discourse", missing="Later posts", mark=b'name="generator" content="Discourse'),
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
    ),
)

SOURCES = {source.name: source for rule in RULES for source in rule.sources}


def find_rule(url: str, page: bytes | None = None) -> SiteRule | None:
    """The rule for the host of `url`. With `page`, the rule for the software that the page is marked with."""
    address = urlsplit(url)
    host = (address.hostname or "").rstrip(".")
    if page is None:
        return next((rule for rule in RULES if rule.serves(host) and address.port is None), None)
    head = page[:_HEAD_BYTES]
    return next((rule for rule in RULES if rule.mark and rule.mark in head and not rule.serves(host)), None)
