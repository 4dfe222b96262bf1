import hashlib
import random

import pytest

from extractors import Document
from reader._options import ReadOptions
from reader._page import Page
from reader._views.viewer import Viewer

MANUAL = """\
# Kettle

Kettle moves files between machines. See [the site](https://kettle.test/zebra "Zebra").

## Install

Fetch the archive and unpack it:

```sh
# not a heading
tar xf kettle.tar
```

## Configuration

Settings are read from `kettle.toml`.

### Cache

Entries expire after one hour.

### Network

- **`--max-retries N`**

  How often a failed request is sent again.

- **`kettle.connect(host, port=22)`**

  Opens a session. The *idle\\_timeout* closes it when **nothing** is sent.

| Key | Default | Meaning |
| --- | --- | --- |
| proxy | none | Gateway for all traffic |
| pool | 4 | Sockets held open |
| agent | kettle | Name given to servers |

## Commands

### Cache

Prints the size of the store.
"""

_SCRAPS = [
    *[
        "# ",
        "## ",
        "###### ",
        "- ",
        "  - ",
        "1. ",
        "> ",
        "    ",
        "\t",
        "```",
        "```py\n",
        "~~~",
        "===",
        "---",
        "| a | b |\n",
    ],
    *[
        "| - | - |\n",
        "\n",
        "\n",
        "\n\n",
        "\r\n",
        "**",
        "`",
        "[",
        "](x)",
        "](",
        "\\",
        "_",
        "- **term**\n\n  ",
        ". ",
        " ",
    ],
    *[
        "word ",
        "word ",
        "maxRetries ",
        "設定。",
        "ภาษาไทย",
        "हिन्दी ",
        "مُثبّت ",
        "e\u0301",
        "👩‍💻",
        "\x1b[31m",
        '"',
        "<b>",
        "İ",
    ],
]


def sections(*texts):
    return "".join(f"## {number}\n\n{text}\n\n" for number, text in enumerate(texts))


@pytest.fixture
def manual():
    return MANUAL


@pytest.fixture
def make_page():
    def make(markdown=MANUAL, *, url="https://kettle.test/", fragment="", previous=None, **fields):
        return Page(
            url=url,
            final_url=url,
            status=200,
            document=Document(markdown=markdown, **fields),
            digest=hashlib.sha256(markdown.encode(errors="replace")).hexdigest(),
            fetched_at=0,
            fragment=fragment,
            previous=None if previous is None else Document(markdown=previous),
        )

    return make


@pytest.fixture
def show(make_page):
    viewer = Viewer()

    def show(page=MANUAL, **options):
        return viewer.show(make_page(page) if isinstance(page, str) else page, ReadOptions(**options))

    return show


@pytest.fixture
def scramble():
    """Seeded Markdown, mostly malformed, in many scripts."""

    def scramble(seed, scraps=200):
        return "".join(random.Random(seed).choices(_SCRAPS, k=scraps))

    return scramble
