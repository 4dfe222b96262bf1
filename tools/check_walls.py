"""Count the real pages that are mistaken for a wall or a shell.

    python -m tools.check_walls CORPUS...

Only a short page can be either, so each page is also cut down. It keeps all its elements, forms and scripts, and
loses every sentence but the first words of its content. The bare cut also loses the short labels outside forms.
"""

import argparse
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from selectolax.lexbor import LexborHTMLParser, LexborNode

import extractors
from extractors._html.judging.judge import judge
from extractors._html.prepare import prepare_html
from extractors.text import count_words, html_as_utf8
from tools.corpora import Page, letters, plain, read, read_corpus

KEPT_WORDS = 20
_LABEL_WORDS = 5
_NOT_CUT = ("script", "style", "title", "h1")


def cut_down(html: bytes, content: str) -> bytes | None:
    """The page with the first words of `content` and no other sentence. None if it has not that many."""
    tree, wanted = LexborHTMLParser(html), KEPT_WORDS
    for node, text, size in _texts(tree):
        is_content = letters(text) in content
        if size > _LABEL_WORDS and is_content and wanted > 0:
            node.replace_with(text[: len(text) * wanted // size] if size > wanted else text)
            wanted -= size
        elif size > _LABEL_WORDS or (is_content and wanted <= 0):
            node.remove()
    return (tree.html or "").encode() if wanted <= 0 else None


def without_labels(html: bytes) -> bytes:
    tree = LexborHTMLParser(html)
    controls = {node.mem_id for node in tree.css("form, form *, button, button *")}
    for node, _, size in _texts(tree):
        if size <= _LABEL_WORDS and node.parent is not None and node.parent.mem_id not in controls:
            node.remove()
    return (tree.html or "").encode()


def _texts(tree: LexborHTMLParser) -> Iterator[tuple[LexborNode, str, int]]:
    """Each text node but the headline's, with its text and how many words that has."""
    for node in list(tree.body.traverse(include_text=True)) if tree.body else ():
        text = (node.text_content or "") if node.is_text_node else ""
        is_shown = text.strip() and node.parent is not None and node.parent.tag not in _NOT_CUT
        if is_shown and (size := count_words(text)):
            yield node, text, size


def editions(page: Page) -> Iterator[tuple[str, bytes]]:
    html = html_as_utf8(page.body, page.content_type)
    yield "whole", html
    if short := cut_down(html, letters(page.truth.get("main_content") or plain(read(page).markdown))):
        yield "cut", short
        yield "bare", without_labels(short)


def verdict(html: bytes, url: str) -> str:
    try:
        judge(prepare_html(html, url), html, url)
    except extractors.NoContent as refusal:
        return type(refusal).__name__
    return "content"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", nargs="+", type=Path)
    totals: dict[str, Counter[str]] = {}
    for folder in parser.parse_args().corpora:
        for page in read_corpus(folder):
            for size, html in editions(page):
                found = verdict(html, page.url)
                totals.setdefault(size, Counter())[found] += 1
                if found != "content":
                    print(f"{found}: {folder.name}/{page.name}, {size}, {page.url}")
    for size, counts in totals.items():
        verdicts = ", ".join(f"{count:,} {name}" for name, count in counts.most_common())
        print(f"{size}: {counts.total():,} pages: {verdicts}")


if __name__ == "__main__":
    main()
