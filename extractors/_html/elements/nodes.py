"""Questions about a node that stay cheap however large or deep the page is."""

from functools import lru_cache

from selectolax.lexbor import LexborNode

from extractors._patterns import lazy_pattern

HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})

_INTEGER = lazy_pattern(r"\s*([-+]?[0-9]{1,6})")
_NAME_WORD = lazy_pattern(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")


def classes(node: LexborNode) -> list[str]:
    return (node.attributes.get("class") or "").split()


def integer(value: str | None, default: int) -> int:
    """An attribute read as browsers read it: by its leading digits."""
    found = _INTEGER.match(value) if value else None
    return int(found[1]) if found else default


def containers(nodes: list[LexborNode]) -> set[int]:
    """The `mem_id` of every node that holds one of `nodes`. Asking each node instead would be quadratic."""
    found: set[int] = set()
    for node in nodes:
        parent = node.parent
        while parent is not None and parent.mem_id not in found:
            found.add(parent.mem_id)
            parent = parent.parent
    return found


def neighbour(node: LexborNode, *, after: bool) -> LexborNode | None:
    """The nearest sibling that is not blank text or a comment."""
    other = node.next if after else node.prev
    while other is not None and not other.is_element_node and not (other.text_content or "").strip():
        other = other.next if after else other.prev
    return other


def short_text(node: LexborNode, separator: str = "") -> str | None:
    """The text of an element as small as a label or a control, and None for anything larger."""
    child = node.first_child
    if child is not None and (child.next is not None or not child.is_text_node):
        for count, _ in enumerate(node.traverse()):
            if count > 24:
                return None
    text = node.text(separator=separator).strip()
    return text if len(text) <= 200 else None


def opens_with_heading(node: LexborNode) -> bool:
    for count, each in enumerate(node.traverse(include_text=True)):
        if each.tag in HEADINGS:
            return True
        if count > 24 or (each.text_content or "").strip():
            break
    return False


def class_words(node: LexborNode) -> frozenset[str]:
    """The words that its classes are made of, in lower case: `code__headerBar` has three."""
    return words_in(node.attributes.get("class") or "")


@lru_cache(maxsize=1024)
def words_in(names: str) -> frozenset[str]:
    return frozenset(word.lower() for word in _NAME_WORD.findall(names[:300]))
