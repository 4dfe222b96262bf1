"""What a page says of its own content, outside that content."""

import re
from typing import NamedTuple

from extractors._html.metadata.declared import is_a
from extractors._html.parsing.tree import attribute
from extractors._html.prepare import Prepared

_LONGEST_TITLE = 300
_LONGEST_DESCRIPTION = 500
_LONGEST_TRAITS = 1000

_SITE = re.compile(r"(?:https?:)?//(?:www\.)?(?P<site>[^/?#]+)", re.IGNORECASE)


class Hints(NamedTuple):
    """They only help to choose among the visible blocks. None of their text is ever written."""

    url: str = ""
    title: str = ""
    description: str = ""
    traits: str = ""
    """What tells the kind of page: the words of its path, its declared types and the classes of its body."""
    is_article: bool = False
    is_product: bool = False

    @property
    def path_depth(self) -> int:
        """0 for a site's front page. Without an address, a page is taken for an ordinary one."""
        return min(len([part for part in _path(self.url).split("/") if part]), 2) if self.url else 2

    def is_elsewhere(self, target: str) -> bool:
        """Whether a link leads to another site."""
        linked, own = _SITE.match(target), _SITE.match(self.url)
        return linked is not None and (own is None or linked["site"].lower() != own["site"].lower())


def read_hints(page: Prepared, url: str) -> Hints:
    declared = page.declared
    open_graph_type = declared.first("og:type").lower()
    types = " ".join(str(item.get("@type"))[:40] for item in declared.items[:12])
    traits = f"{open_graph_type} {types} {_path(url)[:200]} {attribute(page.body, 'class')}"
    return Hints(
        url,
        page.title[:_LONGEST_TITLE],
        declared.first("og:description", "description", "twitter:description")[:_LONGEST_DESCRIPTION],
        traits[:_LONGEST_TRAITS].replace("\0", " "),
        is_article=open_graph_type == "article" or any(is_a(item, "Article", "BlogPosting") for item in declared.items),
        is_product="product" in open_graph_type
        or any(is_a(item, "Product", "ProductGroup") for item in declared.items),
    )


def _path(url: str) -> str:
    return url.partition("#")[0].partition("?")[0].partition("//")[2].partition("/")[2]
