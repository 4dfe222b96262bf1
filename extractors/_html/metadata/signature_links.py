"""The types that an API reference links to in its signatures, which are written as code and so hold no links."""

from selectolax.lexbor import LexborNode

from extractors._html.parsing.tree import attribute
from extractors._patterns import lazy_pattern
from extractors._urls import resolve_page

_HOLDERS = ("h2", "h3", "h4", "h5", "dt", ".member-signature", ".tsd-signature", ".memproto", ".methodsynopsis")
_LINKS = ", ".join(f"{holder} a[href]" for holder in _HOLDERS)
_MOST_LINKS = 20_000
_NAME = lazy_pattern(r"[^\W\d][\w.:]{0,80}")


def signature_links(body: LexborNode, base_url: str) -> dict[str, str]:
    """Each name with its address. One that leads to several places is left out."""
    references: dict[str, set[str]] = {}
    for node in body.css(_LINKS)[:_MOST_LINKS]:
        if _NAME.fullmatch(name := node.text(strip=True)) and _leads_to_a_type(node):
            references.setdefault(name, set()).add(attribute(node, "href"))
    targets = {name: resolve_page(base_url, found.pop()) for name, found in references.items() if len(found) == 1}
    return {name: target for name, target in targets.items() if target}


def _leads_to_a_type(link: LexborNode) -> bool:
    """Not a place in the same page, one of Rust's primitives, or the source that Javadoc links a member's name to."""
    reference = attribute(link, "href")
    return not (reference.startswith("#") or "src-html/" in reference or attribute(link, "class") == "primitive")
