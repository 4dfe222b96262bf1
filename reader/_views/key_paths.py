"""Finds a key path, such as `limits > burst`, in a JSON or YAML text."""

import re
from collections.abc import Sequence
from urllib.parse import unquote

from reader._markdown.keys import Member, members_of, name_of, title_of, whole_file

_MOST_STEPS = 40
_DOTTED_STEP = re.compile(
    r"""\[?"(?P<double>[^"]*+)"\]? | \['(?P<single>[^']*+)'\] | (?P<bare>[^.\[\]]++)""", re.VERBOSE
)


def find_key_path(text: str, notation: str, name: str) -> list[Member]:
    """The members on the way from the top, or none. It also takes `limits.burst`, `a[0].b` and JSON pointers."""
    spellings = [[name], [step.strip() for step in name.split(">")], _dotted_steps(name), _pointer_steps(name)]
    for steps in dict.fromkeys(map(tuple, spellings)):
        if 0 < len(steps) <= _MOST_STEPS and (found := _descend(text, notation, steps)):
            return found
    return []


def _dotted_steps(name: str) -> list[str]:
    """As jq and JSONPath write them: `$.labels["app.kubernetes.io/name"]`."""
    steps = _DOTTED_STEP.finditer(name.removeprefix("$."))
    return [step["bare"] or step["double"] or step["single"] or "" for step in steps]


def _pointer_steps(name: str) -> list[str]:
    if not name.startswith(("/", "#/")):
        return []
    return [step.replace("~1", "/").replace("~0", "~") for step in unquote(name).split("/")[1:]]


def _descend(text: str, notation: str, steps: Sequence[str]) -> list[Member]:
    path = [whole_file(text)]
    for step in steps:
        if (member := _member_called(text, notation, path[-1], step)) is None:
            return []
        path.append(member)
    return path[1:]


def _member_called(text: str, notation: str, holder: Member, step: str) -> Member | None:
    """An index counts before a name: `2` is the third item, even if the first has the id 2."""
    items = []
    for member in members_of(holder, text, notation):
        if member.key == step:
            return member
        if not member.is_item:
            continue
        if step.startswith(f"{member.key}: ") and step == title_of(member, text, notation):
            return member
        if text.find(step, member.start, member.end) >= 0:
            items.append(member)
    return next((item for item in items if name_of(item, text, notation) == step), None)
