"""Puts in place the content that a browser would move there: streamed fragments, shadow trees, fallbacks."""

import re

from selectolax.lexbor import LexborHTMLParser, LexborNode

from extractors._html.limits import paced
from extractors._html.parsing.index import ElementIndex
from extractors._html.parsing.shadow import SHADOW_ROOT, ShadowTrees
from extractors._html.parsing.tree import (
    ancestors,
    attribute,
    children,
    detach,
    parse,
    previous_element,
    replace_with_children,
    text_length,
)
from extractors._patterns import lazy_pattern

# A placeholder `B:1` or `P:1` awaits the fragment `S:1`; an application may put a prefix before both.
_PLACEHOLDER = lazy_pattern(r"(?P<prefix>.{0,64})(?P<kind>[BP]):(?P<number>\w+)")
_TOGGLE_ATTRIBUTES = frozenset({"aria-expanded", "aria-controls", "data-toggle", "data-bs-toggle"})
_MAX_FALLBACKS = 500
_MAX_FALLBACK_IMAGE = 4096
_TAG = lazy_pattern(r"<[^<>]*+>")
_GIST = lazy_pattern(r"(?:https?:)?//(gist\.github\.com/(?:[\w-]{1,40}/)?[0-9a-f]{1,40})\.js")
_HEADINGS = ("h2", "h3", "h4", "h5", "h6", "dt")
_SCRIPT_NOTICE = lazy_pattern(r"javascript|\bscripts?\b|\bJS\b", re.IGNORECASE)


def reveal(tree: LexborHTMLParser, body: LexborNode) -> tuple[ElementIndex, ShadowTrees]:
    """Return the page's elements as they stand afterwards, and the bounds of its shadow trees."""
    shadows = ShadowTrees()
    if templates := tree.tags("template"):
        _place_streamed(body, templates)
        if any(node.css_matches(SHADOW_ROOT) for node in templates):
            shadows.flatten(body)
    _use_fallbacks(body, tree.tags("noscript"))
    return ElementIndex(body.parent or body), shadows


def _place_streamed(body: LexborNode, templates: list[LexborNode]) -> None:
    """Do what React's inline scripts do: swap each placeholder for the fragment that was sent later."""
    placeholders = {
        (found["prefix"], found["number"]): (node, found["kind"])
        for node in templates
        if (found := _PLACEHOLDER.fullmatch(node.id or ""))
    }
    if not placeholders:
        return
    placed: set[tuple[str, str]] = set()
    for fragment in paced(body.css("[id*='S:']")):
        prefix, _, number = (fragment.id or "").rpartition("S:")
        if (prefix, number) in placed or (prefix, number) not in placeholders:
            continue
        placeholder, kind = placeholders[prefix, number]
        # A fragment that holds its own placeholder cannot be moved there.
        if any(node.mem_id == placeholder.mem_id for node in fragment.css("template[id]")):
            continue
        placed.add((prefix, number))
        if kind == "B":
            _remove_suspense_fallback(placeholder)
        replace_with_children(placeholder, fragment)
        detach(fragment)


def _remove_suspense_fallback(placeholder: LexborNode) -> None:
    """Remove what follows `placeholder`, up to the comment that closes its boundary."""
    depth, node = 0, placeholder.next
    fallback: list[LexborNode] = []
    while node is not None and depth >= 0:
        mark = node.comment_content or ""
        if mark.startswith("$"):
            depth += 1
        elif mark == "/$":
            depth -= 1
        fallback.append(node)
        node = node.next
    # A minifier may have dropped the comments, and then nothing tells the fallback from content.
    if depth < 0:
        for node in fallback:
            detach(node)


def _use_fallbacks(body: LexborNode, noscripts: list[LexborNode]) -> None:
    """Replace a `noscript` by its content where that is an image, a listing or the page itself."""
    fallbacks = [(node, node.text()) for node in noscripts[:_MAX_FALLBACKS]]
    longest = max((len(markup) for _, markup in fallbacks), default=0)
    for node, markup in paced(fallbacks):
        may_be_page = len(markup) == longest > 150 and len(_TAG.sub("", markup)) > 150
        if may_be_page or "<pre" in markup:
            content = parse(markup).body
            if content is not None and ("<pre" in markup or _is_the_page(content, body)):
                replace_with_children(node, content)
        elif "<img" in markup and len(markup) < _MAX_FALLBACK_IMAGE and 'width="1"' not in markup:
            _use_image(node, markup)


def _is_the_page(content: LexborNode, body: LexborNode) -> bool:
    length = _shown_length(content)
    if length < 150 or (length < 600 and _SCRIPT_NOTICE.search(content.text())):
        return False
    return length > _shown_length(body)


def _shown_length(root: LexborNode) -> int:
    return text_length(root) - sum(map(text_length, root.css("script, style, noscript, iframe")))


def _use_image(noscript: LexborNode, markup: str) -> None:
    lazy = previous_element(noscript)
    if lazy is not None and lazy.tag == "picture":
        lazy = lazy.css_first("img")
    if lazy is not None and lazy.tag != "img":
        lazy = None
    if lazy is not None and any(name.startswith("data-") and name.endswith("src") for name in lazy.attrs):
        return
    if lazy is None and 'alt=""' in markup and markup.count("<img") == 1:
        return
    image = parse(markup).css_first("img[src]")
    if image is None or attribute(image, "width") in ("0", "1"):
        return
    following = noscript.next
    if lazy is None and following is not None and following.tag == "img":
        lazy = following
    if lazy is not None:
        lazy.attrs["src"] = attribute(image, "src")
    elif "alt" in image.attrs:
        noscript.replace_with(image)


def unwrap_accordion_heads(buttons: list[LexborNode], titles: list[LexborNode]) -> None:
    """A button is dropped as a control, but the one that opens an answer holds its question."""
    for title in paced(titles):
        if title.parent is not None and title.text().strip():
            title.unwrap()
    for button in paced(buttons):
        if button.parent is None or _TOGGLE_ATTRIBUTES.isdisjoint(button.attrs):
            continue
        text = button.text()
        if "aria-haspopup" in button.attrs or len(text) > 300 or text.isspace():
            continue
        if (
            "?" in text
            or len(text.split()) > 3
            or any(up.tag in _HEADINGS for up in (*ancestors(button, 2), *children(button)))
        ):
            button.unwrap()


def restore_addresses(nodes: list[LexborNode]) -> None:
    """Cloudflare encodes all that looks like a mail address, `git@host` too, for a script to restore."""
    for node in paced(nodes):
        code, parent = attribute(node, "data-cfemail"), node.parent
        if parent is None or not re.fullmatch(r"(?:[0-9a-f]{2}){2,256}", code):
            continue
        key, *encoded = bytes.fromhex(code)
        text = bytes(byte ^ key for byte in encoded).decode(errors="replace")
        node.replace_with(text)
        if "/cdn-cgi/l/email-protection" in attribute(parent, "href"):
            parent.attrs["href"] = f"mailto:{text}"


def link_gist(script: LexborNode, source: str) -> None:
    """A script would have written the gist's code here, so the reader is told where to find it."""
    if found := _GIST.match(source):
        address = f"https://{found[1]}"
        holder = parse(f'<body><p>Embedded code: <a href="{address}">{address}</a></p>').body
        if holder is not None:
            replace_with_children(script, holder)


def unwrap_page_form(forms: list[LexborNode], page_length: int) -> None:
    """Some frameworks wrap the whole page in one form, which must not be taken for a search box."""
    for form in forms[:8]:
        if 2 * len(form.text()) > page_length and form.css_first("h1, h2, main, article, table, [name=__VIEWSTATE]"):
            form.unwrap()
