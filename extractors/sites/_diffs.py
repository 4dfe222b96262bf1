"""A change to a repository, as one section for each file with its unified diff."""

import codecs
import hashlib
import re
from collections.abc import Iterable
from typing import NamedTuple

from extractors._formats.writing import Draft, counted, fence
from extractors._markup import facts
from extractors._threads import add_post
from extractors.sites._rule import SourceFailed, SourceReply
from extractors.text import decode

_FILE_START = re.compile(r"(?:\A|(?<=\n))diff --git ")
_HEADER = re.compile(
    r"""
    ^(?P<name> ---|\+\+\+ | (?:rename|copy)\ (?:from|to) | (?:old|new|new\ file|deleted\ file)\ mode )
    \ (?P<value> [^\t\n]* )    # git ends a path that has spaces with a tab
    """,
    re.VERBOSE | re.MULTILINE,
)


class FileDiff(NamedTuple):
    path: str
    status: str
    hunks: str | None
    """Empty where no line changed, as in a rename. None where the source held the lines back."""


def read_diff(reply: SourceReply) -> list[FileDiff]:
    """The files of what `git diff` prints."""
    before, *files = _FILE_START.split(decode(reply.body, "", html=False))
    if before.strip():
        raise SourceFailed("the site sent a page in place of the diff")
    return [_read_file(file) for file in files]


def _read_file(text: str) -> FileDiff:
    head, marker, hunks = text.partition("\n@@ ")
    names, _, rest = head.partition("\n")
    fields = {found["name"]: _unquoted(found["value"]) for found in _HEADER.finditer(rest)}
    if "new file mode" in fields:
        status = "added"
    elif "deleted file mode" in fields:
        status = "removed"
    elif "rename from" in fields:
        status = f"renamed from {fields['rename from']}"
    elif "copy from" in fields:
        status = f"copied from {fields['copy from']}"
    else:
        status = "modified"
    # Unless the file has moved, the first line is "a/PATH b/PATH", and so its second half is the path.
    path = fields.get("rename to") or fields.get("copy to") or _unquoted(names[len(names) // 2 + 1 :])[2:]
    mode = "old mode" in fields and f"mode {fields['old mode']} to {fields['new mode']}"
    is_binary = "\nBinary files " in head or "\nGIT binary patch" in head
    return FileDiff(path, facts(status, mode, is_binary and "binary"), (marker + hunks).strip("\n"))


def _unquoted(path: str) -> str:
    """Git writes an unusual path as a string of C, with its UTF-8 bytes in octal."""
    if not path.startswith('"'):
        return path
    return codecs.decode(path[1:-1].encode(), "unicode_escape").encode("latin-1").decode(errors="replace")


def add_diffs(draft: Draft, files: Iterable[FileDiff], cause: object = "") -> None:
    """`cause` says why the lines of some files may be missing."""
    held_back = 0
    for file in files:
        signs = [line[:1] for line in (file.hunks or "").split("\n")]
        about = facts(file.status, file.hunks and f"+{signs.count('+')} -{signs.count('-')}")
        if file.hunks is None:
            held_back += 1
            body = "The diff of this file is missing."
        else:
            body = fence(file.hunks, "diff") if file.hunks else ""
        # GitHub's links name a file by the first digest, and GitLab's by the second.
        path = file.path.encode(errors="replace")
        anchors = f"diff-{hashlib.sha256(path).hexdigest()}", hashlib.sha1(path, usedforsecurity=False).hexdigest()
        add_post(draft, file.path, about, body, *anchors)
    if held_back:
        draft.omit(f"The diff is missing for {counted(held_back, 'file')}" + (f", because {cause}." if cause else "."))
