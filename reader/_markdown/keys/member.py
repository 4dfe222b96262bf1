"""What the scanners of JSON and YAML find."""

from typing import NamedTuple


class Member(NamedTuple):
    """A key with its value, or an item of a list."""

    key: str
    start: int
    end: int
    value: int
    """Where its value starts."""
    is_item: bool = False


def whole_file(text: str) -> Member:
    return Member("", 0, len(text), 0)
