"""The names of schemas, and which of them get a section of their own."""

from collections import deque
from collections.abc import Iterator

from extractors._formats.openapi.values import Node
from extractors._markup import escape

_LONGEST_NAME = 100


class SchemaSections:
    def __init__(self) -> None:
        self._names: dict[int, str] = {}
        self._taken: set[str] = set()
        self._sectioned: set[int] = set()
        self._unwritten: deque[Node] = deque()

    def __contains__(self, schema: Node) -> bool:
        return id(schema) in self._sectioned

    def name_of(self, schema: Node) -> str:
        return self._names.get(id(schema), "")

    def give_name(self, schema: Node, wanted: str) -> None:
        """Unless it has one. A name that is taken gets a number."""
        if id(schema) not in self._names:
            name = wanted[-_LONGEST_NAME:] or "unnamed"
            name = f"{name} {len(self._names)}" if name.lower() in self._taken else name
            self._names[id(schema)] = name
            self._taken.add(name.lower())

    def add(self, schema: Node, wanted_name: str) -> str:
        """Returns the section's title, in Markdown."""
        if schema not in self:
            self._sectioned.add(id(schema))
            self._unwritten.append(schema)
            self.give_name(schema, wanted_name)
        return f"Schema {escape(self.name_of(schema))}"

    def unwritten(self) -> Iterator[Node]:
        """Writing one may add others."""
        while self._unwritten:
            yield self._unwritten.popleft()
