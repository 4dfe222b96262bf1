"""A store whose values can be read only by someone who already knows what was asked for.

A secret can sit anywhere in an address, and comes back in redirects, links and the page's own text, so it cannot
be picked out. Instead, every value is encrypted under its own key, such as `search:1:brave:<digest of the query>`,
and is stored under a name in which each digest is hashed once more. The key itself is never written anywhere.
"""

import hashlib
import os
import re
from collections.abc import Callable
from typing import TYPE_CHECKING

from reader._cache.store import Store
from reader._codec import digest_of

if TYPE_CHECKING:
    from cryptography.hazmat.primitives.ciphers.aead import AESGCM

_NONCE_BYTES = 12
_DIGEST = re.compile(r"[0-9a-f]{32,}")
_FORMAT_1_KINDS = ("v1:page:", "search:1:", "guide:1:", "vectors:1:", "rest:1:", "flex:1:")
"""Format 1 stored these in clear, under the key itself. Such a value is read until it is replaced or expires."""


class EncryptedStore:
    def __init__(self, store: Store) -> None:
        self._store = store
        self.location = store.location
        self.shared = store.shared

    def get(self, key: str) -> bytes | None:
        stored = self._store.get(_name(key))
        if stored is None and key.startswith(_FORMAT_1_KINDS):
            return self._store.get(key)
        return decrypt(key, stored)

    def set(self, key: str, value: bytes, ttl: float) -> bool:
        self._delete_format_1(key)
        return self._store.set(_name(key), encrypt(key, value), ttl)

    def update(self, key: str, change: Callable[[bytes | None], bytes | None], ttl: float) -> None:
        def change_encrypted(stored: bytes | None) -> bytes | None:
            changed = change(decrypt(key, stored))
            return None if changed is None else encrypt(key, changed)

        self._store.update(_name(key), change_encrypted, ttl)

    def delete(self, key: str) -> None:
        self._store.delete(key)
        self._store.delete(_name(key))

    def keys(self, prefix: str) -> list[str]:
        """The stored names, which `delete` takes but `get` does not."""
        return [name for start in {prefix, _name(prefix)} for name in self._store.keys(start)]

    def size(self) -> int:
        return self._store.size()

    def clear(self) -> None:
        self._store.clear()

    def settle(self) -> None:
        self._store.settle()

    def _delete_format_1(self, key: str) -> None:
        if key.startswith(_FORMAT_1_KINDS):
            self._store.delete(key)


def _name(key: str) -> str:
    return _DIGEST.sub(lambda digest: digest_of(f"name:{digest[0]}"), key)


def _cipher(key: str) -> "AESGCM":
    # Imported on use: reading a saved file needs no cache.
    from cryptography.hazmat.primitives.ciphers.aead import AESGCM

    return AESGCM(hashlib.sha256(f"cipher:{key}".encode(errors="replace")).digest())


def encrypt(key: str, value: bytes) -> bytes:
    nonce = os.urandom(_NONCE_BYTES)
    return nonce + _cipher(key).encrypt(nonce, value, None)


def decrypt(key: str, stored: bytes | None) -> bytes | None:
    """None for a value that is absent or damaged."""
    if stored is None:
        return None
    from cryptography.exceptions import InvalidTag

    try:
        return _cipher(key).decrypt(stored[:_NONCE_BYTES], stored[_NONCE_BYTES:], None)
    except (InvalidTag, ValueError):
        return None
