"""The public corpora that train and measure extraction, and the measures over them.

A corpus is a folder with ground-truth/NAME.json and html/NAME.html.gz, the layout of WCXB. Each JSON file has
`url`, `_internal.page_type.primary` and `ground_truth.main_content`. SNIPPETS has `content_type` too, and the lists
`ground_truth.with` and `ground_truth.without` in place of `main_content`.

extractors/_html/selection/CREDIT.md links to each corpus: WCXB, SNIPPETS (trafilatura's), NEWS, FORUMS (Harvest) and
MAGIC. Of WCXB, use the development split less the hosts that are also in the test split, and never train on that one.
MANUALS is the usr/share that `apt-get download` and `dpkg -x` give for the Debian 12 packages in manuals.json.
"""

import gzip
import json
import re
from collections import Counter
from pathlib import Path
from typing import Any, NamedTuple

from markdown_it import MarkdownIt
from selectolax.lexbor import LexborHTMLParser

import extractors

COMMONMARK = MarkdownIt("commonmark", {"maxNesting": 100}).enable(["table", "strikethrough"])
UTF8 = "text/html; charset=utf-8"


class Page(NamedTuple):
    name: str
    url: str
    body: bytes
    content_type: str
    kind: str
    truth: dict[str, Any]

    def is_labelled(self) -> bool:
        return bool(self.truth["main_content"]) if "main_content" in self.truth else "with" in self.truth


def read_corpus(folder: Path) -> list[Page]:
    pages = []
    for file in sorted((folder / "ground-truth").glob("*.json")):
        entry = json.loads(file.read_text("utf-8"))
        body = gzip.decompress((folder / "html" / f"{file.stem}.html.gz").read_bytes())
        # A language may follow the kind, as in "forum-zh".
        kind = entry["_internal"]["page_type"]["primary"].partition("-")[0]
        pages.append(Page(file.stem, entry["url"], body, entry.get("content_type", UTF8), kind, entry["ground_truth"]))
    if not pages:
        raise SystemExit(f"{folder} holds no ground-truth/*.json. See tools/corpora.py for the layout.")
    return pages


def read_manuals(share: Path, *, train: bool) -> list[Page]:
    """The pages of the manuals that are trained on, or of those held out. Their `kind` is their package."""
    pages = []
    for manual in json.loads(Path(__file__).with_name("manuals.json").read_text("utf-8")):
        if manual.get("train", False) != train:
            continue
        files = sorted(share.glob(manual["pages"]))[:: manual["every"]]
        if not files:
            raise SystemExit(f"Unpack Debian's {manual['package']} so that {share / manual['pages']} exists.")
        for file in files:
            name = file.relative_to(share).as_posix()
            url = f"https://{manual['package'].partition(',')[0]}.example/{name}"
            pages.append(Page(name, url, file.read_bytes(), "text/html", manual["package"], manual))
    return pages


def read(page: Page) -> extractors.Document:
    """What the reader makes of `page`. A refusal is an empty document."""
    try:
        return extractors.extract(page.body, url=page.url, content_type=page.content_type)
    except extractors.NoContent:
        return extractors.Document(markdown="")


def words(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower())


def letters(text: str) -> str:
    """The text without case, spacing or punctuation."""
    return "".join(words(text))


def plain(markdown: str) -> str:
    return LexborHTMLParser(COMMONMARK.render(markdown).replace("<br", " <br")).text()


def word_f1(text: str, page: Page) -> float:
    got, wanted = Counter(words(text)), Counter(words(page.truth["main_content"]))
    return 2 * (got & wanted).total() / (got.total() + wanted.total())


def count_snippets(text: str, page: Page) -> Counter[str]:
    text = letters(text)
    counts = Counter("kept" if letters(snippet) in text else "lost" for snippet in page.truth["with"])
    counts["leaked"] = sum(letters(snippet) in text for snippet in page.truth["without"])
    return counts


def snippet_f1(counts: Counter[str]) -> float:
    return 2 * counts["kept"] / (2 * counts["kept"] + counts["lost"] + counts["leaked"])
