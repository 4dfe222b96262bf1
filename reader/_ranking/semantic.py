"""Sentence vectors from a small ONNX model. Its libraries are the `semantic` extra, and are imported on use."""

import hashlib
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from reader._errors import UsageError, missing_extra

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

_MODEL_FILES = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx")
_MOST_TOKENS = 192
_HASH_BYTES = 8
_KEPT_SECONDS = 86_400


class VectorStore(Protocol):
    def get(self, key: str) -> bytes | None: ...
    def set(self, key: str, value: bytes, ttl: float) -> object: ...


class PageVectors(NamedTuple):
    key: str
    """Names the document in the store. Empty if nothing of it may be stored."""
    known: dict[bytes, bytes]
    """The document's vectors so far, which the caller keeps in memory."""


class PageTexts(NamedTuple):
    """Some of one document's texts."""

    texts: Sequence[str]
    vectors: PageVectors


class Embedder:
    """`model` is a Hugging Face name, or a folder with `tokenizer.json` and an ONNX file. It is loaded on first use."""

    def __init__(self, model: str, store: VectorStore) -> None:
        self.model = model
        self._store = store
        self._lock = threading.Lock()
        self._loaded: tuple[Any, Any] | None = None

    @property
    def is_multilingual(self) -> bool:
        """Judged by the vocabulary: English models have about 30,000 tokens, and the others over 100,000."""
        return bool(self._load()[0].get_vocab_size() > 60_000)

    def likeness(self, query: str, documents: Sequence[PageTexts]) -> list[list[float]]:
        """The cosine between `query` and each text of each document."""
        wanted = self._embed(query)
        import numpy as np

        def cosines(document: PageTexts) -> list[float]:
            vectors = np.frombuffer(b"".join(self._vectors(document, 2 * len(wanted))), "<f2")
            return list((vectors.reshape(-1, len(wanted)).astype(np.float32) @ wanted).tolist())

        return [cosines(document) for document in documents]

    def _vectors(self, document: PageTexts, width: int) -> list[bytes]:
        """A document's entry in the store is a list of (hash of a text, vector), to which each query adds its own."""
        page_key, known = document.vectors
        key, record = f"vectors:1:{self.model}:{page_key}", _HASH_BYTES + width
        encoded = [text.encode(errors="replace") for text in document.texts]
        hashes = [hashlib.blake2b(text, digest_size=_HASH_BYTES).digest() for text in encoded]
        stored = self._store.get(key) if page_key and not known else None
        if stored and not len(stored) % record:
            for at in range(0, len(stored), record):
                known[stored[at : at + _HASH_BYTES]] = stored[at + _HASH_BYTES : at + record]
        missing = {name: text for name, text in zip(hashes, encoded, strict=True) if name not in known}
        for name, text in missing.items():
            known[name] = self._embed(text.decode()).astype("<f2").tobytes()
        if missing and page_key:
            self._store.set(key, b"".join(map(b"".join, known.copy().items())), _KEPT_SECONDS)
        return [known[name] for name in hashes]

    def _embed(self, text: str) -> "NDArray[np.float32]":
        # One text at a time: in a quantised model, a vector would depend on the rest of its batch.
        tokenizer, session = self._load()
        import numpy as np

        ids = np.array([tokenizer.encode(text.encode(errors="replace").decode()).ids], np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        output = session.run(None, {entry.name: inputs[entry.name] for entry in session.get_inputs()})[0][0]
        vector = output.mean(axis=0) if output.ndim == 2 else output
        return np.asarray(vector / max(np.linalg.norm(vector), 1e-9), np.float32)

    def _load(self) -> tuple[Any, Any]:
        with self._lock:
            if self._loaded is None:
                try:
                    self._loaded = _open(self.model)
                except ImportError as error:
                    raise UsageError(
                        f"The setting semantic is on, and needs {error.name}. {missing_extra('semantic')}"
                    ) from None
                except Exception as error:  # The three libraries share no base class for their errors.
                    reason = str(error).strip().partition("\n")[0][:200]
                    raise UsageError(
                        f"The embedding model {self.model!r} could not be loaded: {reason} Set semantic_model to a "
                        "Hugging Face name or a folder with tokenizer.json and model.onnx, or turn semantic off."
                    ) from error
            return self._loaded


def _open(model: str) -> tuple[Any, Any]:
    import onnxruntime
    from tokenizers import Tokenizer, Truncation

    tokenizer = Tokenizer.from_file(_locate(model, ["tokenizer.json"]))
    tokenizer.padding, tokenizer.truncation = None, Truncation(_MOST_TOKENS)
    settings = onnxruntime.SessionOptions()
    settings.log_severity_level = 3
    # Idle threads would otherwise spin, and take the cores from other reads.
    settings.add_session_config_entry("session.intra_op.allow_spinning", "0")
    session = onnxruntime.InferenceSession(_locate(model, _MODEL_FILES), settings, ["CPUExecutionProvider"])
    return tokenizer.compile(), session


def _locate(model: str, names: Sequence[str]) -> str:
    """The path of the first of these files that the model has. A downloaded copy is used without asking the hub."""
    if (folder := Path(model).expanduser()).is_dir():
        paths = [str(folder / name) for name in names if (folder / name).is_file()]
    else:
        from huggingface_hub import hf_hub_download, try_to_load_from_cache
        from huggingface_hub.errors import RemoteEntryNotFoundError

        paths = [path for name in names if isinstance(path := try_to_load_from_cache(model, name), str)]
        for name in () if paths else names:
            try:
                return str(hf_hub_download(model, name))
            except RemoteEntryNotFoundError:
                continue
    if not paths:
        raise FileNotFoundError(f"it has no {' or '.join(names)}.")
    return paths[0]
