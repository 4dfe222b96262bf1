"""Images, however lazily they load, and embedded players as links."""

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborNode

from extractors._html.elements import marks
from extractors._html.elements.builder import Builder, Visit, children
from extractors._html.elements.maths import formula_image
from extractors._html.elements.nodes import integer, neighbour
from extractors._patterns import lazy_pattern
from extractors._urls import resolve

_LAZY = (
    "data-src",
    "data-lazy-src",
    "data-original",
    "data-lazy",
    "data-orig-src",
    "data-url",
    "nitro-lazy-src",
    "data-echo",
    "data-lazyload",
    "data-actualsrc",
    "data-original-src",
    "data-cfsrc",
    "data-hi-res-src",
    "data-image",
    "data-img-url",
    "zoomfile",
    "file",
)
_LAZY_SETS = ("data-srcset", "data-lazy-srcset")
_ALL_LAZY = frozenset(_LAZY + _LAZY_SETS)
_TINY = frozenset({"0", "1", "1px", "0px"})
_SETS = (*_LAZY_SETS, "srcset")
_CANDIDATE = lazy_pattern(
    r"""
    [\s,]* (?P<address> \S+? )
    (?: ,+ (?: \s | $ ) | \s+ (?P<size> [0-9.]* ) [^,]* | $ )
    """,
    re.VERBOSE,
)
_PLACEHOLDER = lazy_pattern(
    r"(?:spacer|blank|none|gr[ae]y|pixel|transparent|clear|1x1|lazy|loading|placeholder)\.(?:gif|png|svg)\b.*"
)
_PICTURE = lazy_pattern(r"[^\s{\"]{1,500}\.(?:jpe?g|png|webp|avif|gif)(?:\?\S*)?")
_PLAYER = lazy_pattern(
    r"""
    https?:// (?: [\w-]+ \. )*
    (?: youtube (?:-nocookie)? \.com | youtu\.be | vimeo\.com | dailymotion\.com | loom\.com | wistia\.net
      | twitch\.tv | bilibili\.com | ted\.com | spotify\.com | soundcloud\.com | asciinema\.org
      | codepen\.io | jsfiddle\.net | codesandbox\.io | stackblitz\.com | speakerdeck\.com | slideshare\.net
      | bandcamp\.com | videopress\.com | jwplayer\.com | instagram\.com | docs\.google\.com
      | dwcdn\.net | flourish\.studio | uri\.sh | infogram\.com | tableau\.com | observablehq\.com | airtable\.com )
    /
    """,
    re.VERBOSE,
)
_YOUTUBE = lazy_pattern(r"youtube(?:-nocookie)?\.com/embed/([\w-]{11})(?:\?|$)")


def image(node: LexborNode, out: Builder) -> None:
    attributes = node.attributes
    if formula_image(attributes, out):
        return
    alt = " ".join((attributes.get("alt") or "").split())
    if alt and ("emoji" in (attributes.get("class") or "") or (len(alt) < 3 and not alt.isascii())):
        out.text(alt)
        return
    if out.options.remove_images or _is_spacer(attributes):
        return
    if source := _address(node, attributes, out.base_url).replace("&", "&amp;"):
        html = f'<img src="{source}" alt="{marks.escape(alt)}">'
        out.count_added(len(source))
        # A lazy image is often followed by its copy for browsers without scripts.
        if html not in out.run[-3:]:
            out.run.append(html)
    elif alt and not _has_twin(node):
        out.text(f" {alt} ")


def embedded_image(node: LexborNode, out: Builder) -> Visit | None:
    """Diagrams are often embedded as objects, so that their links work."""
    source = node.attributes.get("data") or ""
    if not source.endswith((".svg", ".png")) or node.css_first("img") is not None:
        return children(node, out)
    if not out.options.remove_images and (address := resolve(out.base_url, source)):
        out.count_added(len(address))
        out.run.append(f'<img src="{marks.escape(address)}" alt="">')
    return None


def _is_spacer(attributes: dict[str, str | None]) -> bool:
    """A tracking pixel or a spacer. Some lazy loaders give a real image that size until it loads."""
    is_tiny = attributes.get("width") in _TINY or attributes.get("height") in _TINY
    return is_tiny and not any(map(attributes.get, _LAZY))


def _address(node: LexborNode, attributes: dict[str, str | None], base_url: str) -> str:
    for source in _sources(node, attributes):
        is_placeholder = _PLACEHOLDER.fullmatch(source.partition("?")[0].rpartition("/")[2])
        if source and not is_placeholder and (address := resolve(base_url, source)):
            return address
    return ""


def _sources(node: LexborNode, attributes: dict[str, str | None]) -> Iterator[str]:
    if not _ALL_LAZY.isdisjoint(attributes):
        # Some of these hold only a switch or a number.
        yield from (each for each in map(attributes.get, _LAZY) if each and ("/" in each or "." in each))
        yield from map(_largest, filter(None, map(attributes.get, _LAZY_SETS)))
    stated = attributes.get("src") or ""
    if not stated or stated.startswith("data:") or "lazy" in (attributes.get("class") or ""):
        # Every loader has a name of its own for the attribute.
        values = (value for name, value in attributes.items() if value and name.startswith("data-"))
        yield from filter(_PICTURE.fullmatch, values)
    yield stated
    yield from map(_largest, filter(None, map(attributes.get, _SETS)))
    source = neighbour(node, after=False)
    if source is not None and source.tag == "source":
        yield from map(_largest, filter(None, map(source.attributes.get, _SETS)))


def _largest(srcset: str) -> str:
    candidates = _CANDIDATE.finditer(srcset.strip(", \t\n")[:4000])
    largest = max(candidates, key=lambda candidate: integer(candidate["size"], 1), default=None)
    return largest["address"] if largest else ""


def _has_twin(node: LexborNode) -> bool:
    after = neighbour(node, after=True)
    return after is not None and after.tag in ("img", "noscript")


def player(node: LexborNode, out: Builder) -> None:
    attributes = node.attributes
    source = attributes.get("data-src") or attributes.get("src")
    if not source:
        source = next((child.attributes.get("src") for child in node.iter() if child.tag == "source"), None)
    if video := attributes.get("videoid"):
        source = f"https://www.youtube.com/embed/{video}"
    target = resolve(out.base_url, source) if source else ""
    if not target or out.link or out.options.remove_links:
        return
    if node.tag in ("iframe", "embed") and not _PLAYER.match(target):
        return
    if found := _YOUTUBE.search(target):
        target = f"https://www.youtube.com/watch?v={found[1]}"
    kind = {"audio": "Audio", "video": "Video"}.get(node.tag or "", "Video" if found else "Embed")
    out.count_added(len(target))
    label = (attributes.get("title") or "").strip() or kind
    out.run.append(f' <a href="{marks.escape(target)}">{marks.escape(label)}</a> ')
