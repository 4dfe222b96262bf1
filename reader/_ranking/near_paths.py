"""The paths that are spelt most like one that does not exist."""

import heapq
import re
from difflib import SequenceMatcher

_ENDING = re.compile(r"(?:/index)?(?:\.html?|\.md|/)?$")
_LEAST_LIKENESS = 0.7
_NAME_SHARE = 0.7
_MOST_COMPARED = 40
_LONGEST_PATH = 200


def nearest_paths(missing: str, paths: list[str]) -> list[str]:
    """The last step counts most, since pages move between folders more often than they are renamed."""
    folder, name = _split(missing)
    triples = {name[at : at + 3] for at in range(max(len(name) - 2, 1))}

    def shared(path: str) -> float:
        other = _split(path)[1]
        return sum(triple in other for triple in triples) / (len(name) + len(other) + 1)

    def likeness(path: str) -> float:
        other_folder, other = _split(path)
        names, folders = SequenceMatcher(None, name, other), SequenceMatcher(None, folder, other_folder)
        return (
            _NAME_SHARE * names.ratio() + (1 - _NAME_SHARE) * folders.ratio() if names.ratio() >= _LEAST_LIKENESS else 0
        )

    scores = {path: likeness(path) for path in heapq.nlargest(_MOST_COMPARED, paths, key=shared)}
    return sorted(filter(scores.__getitem__, scores), key=lambda path: -scores[path])


def _split(path: str) -> tuple[str, str]:
    folder, _, name = _ENDING.sub("", path[-_LONGEST_PATH:].lower(), count=1).rpartition("/")
    return folder, name
