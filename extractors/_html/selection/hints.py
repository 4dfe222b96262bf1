"""What a page says of its own content, outside that content."""

import re
from typing import NamedTuple

from extractors._html.metadata.declared import is_a, text_of
from extractors._html.prepare import Prepared

_LONGEST_TITLE = 300
_LONGEST_DESCRIPTION = 500
_LONGEST_BODY = 30_000

_SITE = re.compile(r"(?:https?:)?//(?:www\.)?(?P<site>[^/?#]+)", re.IGNORECASE)


class Hints(NamedTuple):
    """They only help to choose among the visible blocks. None of their text is ever written."""

    url: str = ""
    title: str = ""
    description: str = ""
    article_body: str = ""
    """The text of the article, where JSON-LD repeats it."""
    is_article: bool = False
    is_product: bool = False

    def is_elsewhere(self, target: str) -> bool:
        """Whether a link leads to another site."""
        linked, own = _SITE.match(target), _SITE.match(self.url)
        return linked is not None and (own is None or linked["site"].lower() != own["site"].lower())


def read_hints(page: Prepared, url: str) -> Hints:
    declared = page.declared
    open_graph_type = declared.first("og:type").lower()
    article_body = max((text_of(item, "articleBody") for item in declared.items), key=len, default="")
    return Hints(
        url,
        page.title[:_LONGEST_TITLE],
        declared.first("og:description", "description", "twitter:description")[:_LONGEST_DESCRIPTION],
        article_body[:_LONGEST_BODY].replace("\0", " "),
        is_article=open_graph_type == "article" or any(is_a(item, "Article", "BlogPosting") for item in declared.items),
        is_product="product" in open_graph_type
        or any(is_a(item, "Product", "ProductGroup") for item in declared.items),
    )
