"""Check, without labels, that each word and number we write stands in the page as a browser separates it.

    python -m tools.check_words CORPUS... [--manuals SHARE] --cache FOLDER [--list]

Chromium lays each page out with its scripts and network off, and its text is kept in the cache. A word of ours is
`fused` if the browser draws it as several, `split` if it and the next are one, and `added` if it is nowhere in the
source. A corpus has no linked style sheets, so a split may be right where a fusion is always wrong.
The manuals are opened with their sheets.
"""

import argparse
import hashlib
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

from selectolax.lexbor import LexborHTMLParser

from extractors.text import decode, strip_invisible
from reader._browser.chromium import NO_NETWORK, find_chromium
from reader._settings import Settings
from tools.corpora import COMMONMARK, Page, read, read_corpus, read_manuals

_SCRIPT = Path(__file__).with_name("browser_text.js").read_text("utf-8")
# Scripts without spaces have no words to fuse.
_WORD = re.compile(r"[^\W_\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff]+")
_FORMULA = re.compile(r"\$\$.+?\$\$|\$[^$\n]*[\\^_{][^$\n]*\$")
# A drop cap, an ordinal's ending and a chemical formula are drawn on two levels, and are one word all the same.
_STYLED_IN_PARTS = re.compile(r"[A-Z] [a-z]+|\d+ (?:st|nd|rd|th|er?|re|ème)|\w+ TM|(?:[A-Z][A-Za-z]* \d ?)+[A-Z]*")


class Fault(NamedTuple):
    kind: str
    word: str
    context: str


def find_faults(markdown: str, browser_text: str, source: str) -> Iterator[Fault]:
    ours, theirs = _written_words(markdown), _WORD.findall(strip_invisible(browser_text))
    known, pairs = set(theirs), set(pairwise(theirs))
    spaced = " ".join(theirs)
    for at, word in enumerate(ours):
        context = " ".join(ours[max(at - 3, 0) : at + 4])
        following = ours[at + 1] if at + 1 < len(ours) else ""
        if following and (word, following) not in pairs and word + following in known:
            yield Fault("split", f"{word} {following}", context)
        elif word not in known and (apart := re.search(rf"\b{' ?'.join(word)}\b", spaced)):
            if not _STYLED_IN_PARTS.fullmatch(apart[0]):
                yield Fault("fused", apart[0], context)
        elif word not in known and word not in spaced and word.isascii() and word not in source:
            yield Fault("added", word, context)


def _written_words(markdown: str) -> list[str]:
    """Formulas are written from their source, and so are left out, as are images."""
    html = COMMONMARK.render(_FORMULA.sub(" ", markdown))
    return _WORD.findall(LexborHTMLParser(re.sub(r"<(?=br|img|/?sub)", " <", html)).text())


@contextmanager
def offline_tab() -> Iterator[Any]:
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=find_chromium(Settings()),
            args=[*NO_NETWORK, "--blink-settings=imagesEnabled=false"],
        )
        yield browser.new_context(java_script_enabled=False, offline=True).new_page()


def browser_text(tab: Any, page: Page, file: Path | None = None) -> str:
    if file:
        tab.goto(file.resolve().as_uri())
    else:
        if tab.url != "about:blank":
            tab.goto("about:blank")
        tab.set_content(decode(page.body, page.content_type), timeout=60_000)
    return str(tab.evaluate(_SCRIPT))


def _cached_texts(pages: list[Page], share: Path | None, cache: Path) -> list[Path]:
    from playwright.sync_api import Error

    files = [cache / hashlib.sha256(_SCRIPT.encode() + page.body).hexdigest() for page in pages]
    if missing := [(page, file) for page, file in zip(pages, files, strict=True) if not file.exists()]:
        with offline_tab() as tab:
            for page, file in missing:
                try:
                    file.write_text(browser_text(tab, page, share and share / page.name), "utf-8")
                except Error as error:
                    print(f"{page.name}: Chromium failed: {error.message.splitlines()[0]}")
    return files


def check(name: str, pages: list[Page], texts: list[Path], *, listed: bool) -> None:
    faults, faulty_pages = Counter[str](), Counter[str]()
    checked = [(page, text) for page, text in zip(pages, texts, strict=True) if text.exists()]
    for page, text in checked:
        found = list(find_faults(read(page).markdown, text.read_text("utf-8"), page.body.decode("latin-1")))
        faults.update(fault.kind for fault in found)
        faulty_pages.update({fault.kind for fault in found})
        for fault in found if listed else ():
            print(name, page.name, *fault, sep="\t")
    counts = (f"{faults[kind]} {kind} on {faulty_pages[kind]}" for kind in ("fused", "split", "added"))
    print(f"{name}, {len(checked)} pages: {', '.join(counts)}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", type=Path, nargs="*", help="folders in the layout of WCXB")
    parser.add_argument("--manuals", type=Path, help="the usr/share that holds the packages of tools/manuals.json")
    parser.add_argument("--cache", type=Path, required=True, help="where the browser's texts are kept")
    parser.add_argument("--every", type=int, default=1, help="take only every Nth page")
    parser.add_argument("--list", action="store_true", help="print each fault")
    args = parser.parse_args()
    args.cache.mkdir(parents=True, exist_ok=True)
    for folder in args.corpora:
        pages = read_corpus(folder)[:: args.every]
        check(folder.name, pages, _cached_texts(pages, None, args.cache), listed=args.list)
    if args.manuals:
        pages = [page for train in (True, False) for page in read_manuals(args.manuals, train=train)][:: args.every]
        check("manuals", pages, _cached_texts(pages, args.manuals, args.cache), listed=args.list)


if __name__ == "__main__":
    main()
