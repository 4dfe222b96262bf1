"""One API description: its references, its prose, and the work that it may cause."""

import re
from collections import Counter
from typing import Any
from urllib.parse import unquote

from extractors._errors import TooComplex
from extractors._formats.links import LinkBase
from extractors._formats.markdown import clean_markdown
from extractors._formats.openapi.fields import code
from extractors._formats.openapi.values import Node, as_node, as_text
from extractors._formats.writing import Draft
from extractors._urls import resolve

MAX_CHARS = 30_000_000
"""Of the manual. References and aliases can repeat a part of the source any number of times."""

_STEP_CHARS = 10
"""What a step that writes nothing counts for."""
_LONGEST_CHAIN = 50
_REFERENCE = re.compile(r"""\$ref["']?\s*:\s*["']?(#[^"'\s}]+)""")
_NEEDS_CLEANING = re.compile(
    r"""  < | ``` | ~~~ | !\[ | \]: | \r
        | \]\( (?!https?://)      # a link that is not absolute
        | ^[ ]* (?:\#|=+$|-+$)    # a heading""",
    re.VERBOSE | re.MULTILINE,
)


class ApiDescription:
    def __init__(self, root: Node, source: str, url: str, draft: Draft) -> None:
        self.root, self.url, self.draft = root, url, draft
        self.is_swagger = "swagger" in root
        self.uses = Counter(_REFERENCE.findall(source.replace("\\/", "/")))
        """How often each reference stands in the source."""
        self._targets: dict[str, Any] = {}
        self._prose: dict[str, str] = {}
        self._chars_left = MAX_CHARS

    def spend(self, chars: int = 0, *, steps: int = 0) -> None:
        self._chars_left -= chars + steps * _STEP_CHARS
        if self._chars_left < 0:
            raise TooComplex(f"its manual would be longer than {MAX_CHARS:,} characters")

    def write(self, markdown: str, *anchors: str) -> None:
        self.spend(len(markdown), steps=1)
        self.draft.add(markdown, *anchors)

    def target(self, reference: str) -> Any:
        """What a reference into this file names, or None."""
        if reference not in self._targets:
            value: Any = self.root if reference.startswith("#/") else None
            for step in unquote(reference).split("/")[1:]:
                name = step.replace("~1", "/").replace("~0", "~")
                if isinstance(value, list) and name.isdecimal() and len(name) < 9:
                    value = value[int(name)] if int(name) < len(value) else None
                else:
                    value = as_node(value).get(name)
            self._targets[reference] = value
        return self._targets[reference]

    def follow(self, value: Any) -> Node:
        """`value` with its references followed. One that leads nowhere, or to another file, keeps its `$ref`."""
        node = as_node(value)
        for _ in range(_LONGEST_CHAIN):
            target = self.target(reference) if (reference := as_text(node.get("$ref"))) else None
            if not isinstance(target, dict):
                break
            beside = {key: each for key, each in node.items() if key != "$ref"}
            self.spend(steps=len(target) + len(node) if beside else 1)
            node = target | beside if beside else target
        return node

    def unresolved(self, node: Node) -> str:
        """Words for a reference that `follow` left, or nothing."""
        if not (reference := as_text(node.get("$ref"))):
            return ""
        if reference.startswith("#"):
            return f"{code(reference)}, which was not found in this file"
        return f"{code(resolve(self.url, reference) or reference)}, in another file"

    def prose(self, value: Any) -> str:
        """A description's own Markdown, with its headings below ours and its links absolute."""
        if not (text := as_text(value)):
            return ""
        self.spend(len(text) // 10)
        if text not in self._prose:
            self._prose[text] = self._cleaned(text)
        return self._prose[text]

    def _cleaned(self, prose: str) -> str:
        options = self.draft.options
        if not (_NEEDS_CLEANING.search(prose) or (options.remove_links and "](" in prose)):
            return prose
        cleaned = clean_markdown(prose, LinkBase(self.url), options, below=3)
        self.draft.notes += cleaned.notes
        return cleaned.markdown.strip()
