"""Site rules: sites whose API or raw files beat their pages. A rule names requests, and `reader` makes them."""

from importlib import import_module
from typing import NamedTuple
from urllib.parse import parse_qsl, unquote, urlsplit

from extractors._document import ExtractOptions
from extractors.sites._rule import Read, Reading, Target


class Rule(NamedTuple):
    name: str
    """Its module, which is imported only once the rule matches."""
    missing: str
    """What the page itself may lack, should the rule's source fail."""
    hosts: tuple[str, ...] = ()
    """Exact names. One that starts with a dot stands for all its subdomains."""
    mark: bytes = b""
    """Identifies, in the head of a page, software that runs on any host."""

    def serves(self, host: str) -> bool:
        return any(host.endswith(name) if name[0] == "." else host in (name, f"www.{name}") for name in self.hosts)


_STACK_EXCHANGE = ("stackoverflow.com", "serverfault.com", "superuser.com", "askubuntu.com", "mathoverflow.net")

RULES = (
    Rule("github", "Comments or a file's text", ("github.com", "gist.github.com")),
    Rule("gitlab", "The file or README", ("gitlab.com",), mark=b'content="GitLab" property="og:site_name"'),
    Rule(
        "stackexchange",
        "Some answers and comments",
        (*_STACK_EXCHANGE, *(f".{host}" for host in _STACK_EXCHANGE), "stackapps.com", ".stackexchange.com"),
    ),
    Rule("hackernews", "Some comments", ("news.ycombinator.com",)),
    Rule("reddit", "Comments", ("reddit.com", ".reddit.com")),
    Rule("discourse", "Later posts", mark=b'name="generator" content="Discourse'),
    Rule("wikipedia", "Parts of the article", (".wikipedia.org",)),
    Rule("arxiv", "The paper's full text or its formulas", ("arxiv.org",)),
    Rule("youtube", "The description and captions", ("youtube.com", "m.youtube.com", "youtu.be")),
)

_HEAD_BYTES = 65_536


def start(url: str, options: ExtractOptions, page: bytes | None = None) -> tuple[Rule, Reading] | None:
    """The rule that wants `url`, ready to run. With `page`, rules are chosen by markup instead of by host."""
    address = urlsplit(url)
    host = (address.hostname or "").rstrip(".")
    for rule in RULES:
        if page is None:
            matches = rule.serves(host) and address.port is None
        else:
            matches = bool(rule.mark) and not rule.serves(host) and page.find(rule.mark, 0, _HEAD_BYTES) >= 0
        if not matches:
            continue
        parts = tuple(part for part in address.path.split("/") if part)
        # Segments are copied into requests, some of which carry a token.
        if any(piece in (".", "..") for part in parts for piece in unquote(part).split("/")):
            return None
        origin = f"{address.scheme}://{address.netloc}"
        read: Read = import_module(f"{__name__}.{rule.name}").read
        if reading := read(Target(url, origin, host, parts, dict(parse_qsl(address.query)), options, page)):
            return rule, reading
    return None
