"""Tells a document that today's extractors made from one that earlier code made."""

import hashlib
from functools import cache
from pathlib import Path

import extractors
from reader._version import __version__


@cache
def extractor_version() -> str:
    """A digest of the code itself, since an install from Git changes without a new version number."""
    digest = hashlib.sha256(__version__.encode())
    for file in sorted(Path(extractors.__file__).parent.rglob("*")):
        if file.suffix in (".py", ".json"):
            digest.update(file.read_bytes())
    return digest.hexdigest()[:16]
