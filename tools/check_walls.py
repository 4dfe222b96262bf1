"""Count the real pages that are mistaken for a wall, a shell or an error page.

    python -m tools.check_walls CORPUS...

Long pages are hardly ever judged, so each page is also cut down: it keeps all its elements, forms and scripts, but
only the first words of its content. One cut keeps the other short labels, and the bare ones only those in forms.
"""

import argparse
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from selectolax.lexbor import LexborHTMLParser, LexborNode

import extractors
from extractors.text import count_words, decode
from tools.corpora import UTF8, Page, letters, plain, read, read_corpus

CUTS = {"60 words": (60, False), "20 words, bare": (20, True), "8 words, bare": (8, True)}
_LABEL_WORDS = 5
_NOT_TEXT = ("script", "style", "title", "h1")


def cut_down(page: Page, content: str, words: int, *, bare: bool) -> bytes | None:
    """`page` with about `words` words of `content` and no other sentence. None if it has not that many."""
    tree = LexborHTMLParser(decode(page.body, page.content_type))
    if tree.body is None:
        return None
    for node in list(tree.body.traverse(include_text=True)):
        text = node.text_content or "" if node.is_text_node else ""
        size = count_words(text)
        if not size or node.parent is None or node.parent.tag in _NOT_TEXT:
            continue
        is_content = letters(text) in content
        if size > _LABEL_WORDS and is_content and words > 0:
            node.replace_with(text[: len(text) * words // size] if size > words else text)
            words -= size
        elif size > _LABEL_WORDS or (is_content and words <= 0) or (bare and not _is_control(node)):
            node.remove()
    return (tree.html or "").encode() if words <= 0 else None


def _is_control(text: LexborNode) -> bool:
    node = text.parent
    while node is not None and node.tag not in ("form", "button"):
        node = node.parent
    return node is not None


def editions(page: Page) -> Iterator[tuple[str, Page]]:
    yield "whole", page
    content = letters(page.truth.get("main_content") or plain(read(page).markdown))
    for name, (words, bare) in CUTS.items():
        if body := cut_down(page, content, words, bare=bare):
            yield name, page._replace(body=body, content_type=UTF8)


def verdict(page: Page) -> str:
    try:
        document = extractors.extract(page.body, url=page.url, content_type=page.content_type)
    except extractors.NoContent as refusal:
        return type(refusal).__name__
    return "error page" if any("error page" in note for note in document.notes) else "content"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", nargs="+", type=Path)
    totals: dict[str, Counter[str]] = {}
    for folder in parser.parse_args().corpora:
        for page in read_corpus(folder):
            for size, edition in editions(page):
                found = verdict(edition)
                totals.setdefault(size, Counter())[found] += 1
                if found != "content":
                    print(f"{found}: {folder.name}/{page.name}, {size}, {page.url}")
    for size, counts in totals.items():
        print(
            f"{size}: {counts.total():,} pages,", ", ".join(f"{count:,} {name}" for name, count in counts.most_common())
        )


if __name__ == "__main__":
    main()
