"""What Chromium paints of a page, with its scripts off and no network."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal

from playwright.sync_api import BrowserContext, sync_playwright
from selectolax.lexbor import LexborHTMLParser, LexborNode

from extractors._html.css.values import LAPTOP
from extractors._html.parsing.shadow import SHADOW_ROOT
from extractors._html.parsing.tree import parse
from extractors.text import has_invisible
from reader._browser.chromium import NO_NETWORK, find_chromium
from reader._settings import Settings

Paint = Literal["painted", "unpainted", "undecided"]
"""Undecided is what is faint, a sliver, in a closed `details`, or reached only by scrolling a box or far down."""

_PROBE = Path(__file__).with_name("probe.js").read_text("utf-8")
_NO_SCRIPTS = """<meta http-equiv=Content-Security-Policy content="default-src 'none'; style-src 'unsafe-inline'">"""
_NOT_PROSE = "script, style, noscript, textarea, select, svg, math, iframe, object, canvas, video, audio, .__cf_email__"
_MAX_ROUNDS = 5
_MAX_HEIGHT = 6000
_LONG_TEXT = 30
_UNSEEN_CONTRAST = 14
_LEGIBLE_PIXELS = 4


def text_nodes(tree: LexborHTMLParser) -> list[LexborNode]:
    """The texts that are compared, in the same order for every parse of a page."""
    nodes, roots = [], [tree.body] if tree.body else []
    for root in roots:
        roots += (fragment for template in root.css(SHADOW_ROOT) for fragment in template.template_fragments())
        skipped = {node.mem_id for outer in root.css(_NOT_PROSE) for node in outer.traverse(include_text=True)}
        for node in root.traverse(include_text=True):
            text = (node.text_content or "") if node.is_text_node and node.mem_id not in skipped else ""
            if any(map(str.isalnum, text)) and not has_invisible(text):
                nodes.append(node)
    return nodes[:100_000]


def _numbered(html: bytes) -> str:
    tree = parse(html)
    for number, node in enumerate(text_nodes(tree)):
        mark, text = f"\u2063{number:05}", node.text_content or ""
        node.replace_with(f"{mark} {text} {mark}" if len(text.strip()) > _LONG_TEXT else f"{mark} {text}")
    # The focus would scroll the page.
    for node in tree.css("[autofocus]"):
        del node.attrs["autofocus"]
    for node in tree.css("meta[http-equiv]"):
        node.decompose()
    return (tree.html or "").replace(tree.head.html.partition(">")[0] + ">", f"<head>{_NO_SCRIPTS}", 1)  # type: ignore[union-attr]


class Oracle:
    def __init__(self, context: BrowserContext) -> None:
        self._pictures = context.new_page().evaluate_handle(_PROBE)
        self._page = context.new_page()
        self._session = context.new_cdp_session(self._page)

    def look(self, html: bytes) -> dict[int, Paint]:
        """The verdict on each of the page's `text_nodes`, by its number."""
        page, session = self._page, self._session
        page.set_content(_numbered(html), wait_until="domcontentloaded", timeout=120_000)
        probe = page.evaluate_handle(_PROBE)
        found = probe.evaluate("(probe, limits) => probe.collect(...limits)", [_MAX_ROUNDS, _MAX_HEIGHT])
        paints: dict[int, Paint] = {int(number): paint for number, paint in found["settled"].items()}
        area = {"x": 0, "y": 0, "width": LAPTOP.width, "height": found["height"], "scale": 1}
        request = {"clip": area, "captureBeyondViewport": True, "optimizeForSpeed": True}
        before = session.send("Page.captureScreenshot", request)["data"]
        for number, texts in enumerate(found["rounds"]):
            probe.evaluate("(probe, round) => probe.change(round)", number)
            after = session.send("Page.captureScreenshot", request)["data"]
            changes = self._pictures.evaluate("(probe, given) => probe.compare(...given)", [[before, after], texts])
            paints.update((text["number"], _paint(text, change)) for text, change in zip(texts, changes, strict=True))
            before = after
        return paints


def _paint(text: dict[str, Any], change: dict[str, int]) -> Paint:
    if change["extent"] >= _LEGIBLE_PIXELS:
        return "painted"
    is_unseen = change["contrast"] <= _UNSEEN_CONTRAST or change["extent"] == 1
    return "unpainted" if is_unseen and not text["isScrolled"] else "undecided"


@contextmanager
def open_oracle() -> Iterator[Oracle]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=find_chromium(Settings()), args=[*NO_NETWORK, "--disable-gpu"]
        )
        try:
            yield Oracle(browser.new_context(offline=True, viewport={"width": LAPTOP.width, "height": LAPTOP.height}))
        finally:
            browser.close()
