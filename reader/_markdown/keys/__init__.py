"""The keys of a JSON or YAML text, with the stretch that each takes up. The text is scanned one level at a time."""

from collections.abc import Iterator
from itertools import islice

from reader._markdown.keys.in_json import json_members, json_scalar
from reader._markdown.keys.in_yaml import yaml_members, yaml_scalar
from reader._markdown.keys.member import Member, whole_file

__all__ = ["Member", "members_of", "name_of", "title_of", "whole_file"]

_NAMING_KEYS = ("name", "title", "id")
_KEYS_SEARCHED_FOR_NAME = 12
_LONGEST_NAME = 100


def members_of(holder: Member, text: str, notation: str) -> Iterator[Member]:
    return json_members(holder, text) if notation == "json" else yaml_members(holder, text)


def title_of(member: Member, text: str, notation: str) -> str:
    """A key, or an item's index and its name if it has one."""
    name = name_of(member, text, notation) if member.is_item else ""
    return f"{member.key}: {name}" if name else member.key


def name_of(item: Member, text: str, notation: str) -> str:
    """By the item's own keys, since a deeper `name` belongs to something else. Kubernetes has it under `metadata`."""
    own = _first_members(item, text, notation)
    if "metadata" in own:
        own = _first_members(own["metadata"], text, notation) | own
    scalar = json_scalar if notation == "json" else yaml_scalar
    names = (scalar(own[key], text) for key in _NAMING_KEYS if key in own)
    return next(filter(None, names), "")[:_LONGEST_NAME]


def _first_members(holder: Member, text: str, notation: str) -> dict[str, Member]:
    return {member.key: member for member in islice(members_of(holder, text, notation), _KEYS_SEARCHED_FOR_NAME)}
