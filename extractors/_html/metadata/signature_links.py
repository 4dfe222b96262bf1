"""The types that an API reference links to in its signatures, which are written as code and so hold no links."""

import re

from selectolax.lexbor import LexborNode

from extractors._html.parsing.tree import attribute
from extractors._urls import resolve_page

_LINKS = ":is(h2, h3, h4, h5, dt, .member-signature, .tsd-signature, .memproto) a[href]:not([href^='#'], .primitive)"
_MOST_LINKS = 20_000
_NAME = re.compile(r"[^\W\d][\w.:]{0,80}")


def signature_links(body: LexborNode, base_url: str) -> dict[str, str]:
    """Each name with its address. One that leads to several places is left out."""
    references: dict[str, set[str]] = {}
    for node in body.css(_LINKS)[:_MOST_LINKS]:
        if _NAME.fullmatch(name := node.text(strip=True)):
            references.setdefault(name, set()).add(attribute(node, "href"))
    targets = {name: resolve_page(base_url, found.pop()) for name, found in references.items() if len(found) == 1}
    return {name: target for name, target in targets.items() if target}
