"""Finds a key path, such as `limits > burst`, in a JSON or YAML text."""

import re
from collections.abc import Sequence
from urllib.parse import unquote

from reader._markdown.blocks import Structure
from reader._markdown.keys import Member, members_of, whole_file

_MOST_STEPS = 40


def find_key_path(structure: Structure, name: str) -> list[Member]:
    """The members on the way from the top, or none. It also takes `limits.burst`, `a[0].b` and JSON pointers."""
    pointer = [step.replace("~1", "/").replace("~0", "~") for step in unquote(name).split("/")[1:]]
    spellings = [
        [name],
        [step.strip() for step in name.split(">")],
        re.split(r"\.|\]?\[|\]\.?", name.removeprefix("$").lstrip(".[").rstrip("]")),
        pointer if name.startswith(("/", "#/")) else [],
    ]
    for steps in dict.fromkeys(map(tuple, spellings)):
        if 0 < len(steps) <= _MOST_STEPS and (found := _descend(structure, steps)):
            return found
    return []


def _descend(structure: Structure, steps: Sequence[str]) -> list[Member]:
    text = structure.text
    path = [whole_file(text)]
    for step in steps:
        named = (
            member
            for member in members_of(path[-1], text, structure.notation)
            if member.key == step
            or (member.is_item and step in (title := member.title(text), title.partition(": ")[2]))
        )
        if (member := next(named, None)) is None:
            return []
        path.append(member)
    return path[1:]
