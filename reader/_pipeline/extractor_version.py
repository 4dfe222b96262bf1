"""Tells a document that today's extractors made from one that earlier code made."""

import hashlib
import os
from functools import cache

import extractors
from reader._version import __version__


@cache
def extractor_version() -> str:
    """A digest of the code itself, since an install from Git changes without a new version number."""
    digest = hashlib.sha256(__version__.encode())
    # Every process that downloads computes this, and `Path` would double its time.
    for folder, _, names in sorted(os.walk(extractors.__path__[0])):
        for name in sorted(name for name in names if name.endswith((".py", ".json"))):
            with open(f"{folder}/{name}", "rb", buffering=0) as file:  # noqa: PTH123
                digest.update(file.read())
    return digest.hexdigest()[:16]
