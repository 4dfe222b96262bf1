"""Whole pages saved in a folder, under names that are safe on every system and the same on every run."""

import json
import os
import re
from pathlib import Path
from urllib.parse import unquote

from extractors import ExtractOptions
from reader._codec import digest_of
from reader._errors import UsageError
from reader._options import ReadOptions
from reader._urls import parse_url

_SUFFIXES = {"markdown": ".md", "text": ".txt", "html": ".html", "json": ".json"}
_OPTIONS_THAT_SHAPE_A_PAGE = (*ExtractOptions.__dataclass_fields__, "browser", "os", "headers", "render", "provider")


class Folder:
    """A file under a page's own name is complete and was made with these options, so a run can be resumed."""

    def __init__(self, path: Path, options: ReadOptions) -> None:
        self._path = path
        self._suffix = _SUFFIXES[options.format]
        defaults = ReadOptions()
        chosen = {
            name: getattr(options, name)
            for name in _OPTIONS_THAT_SHAPE_A_PAGE
            if getattr(options, name) != getattr(defaults, name)
        }
        self._chosen = json.dumps(chosen, sort_keys=True) if chosen else ""
        try:
            path.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise UsageError(f"Could not create {path}: {error.strerror}. Choose another folder.") from None

    def finished_file(self, url: str) -> Path | None:
        """The page's file, unless the last attempt on it was cut short. Raises InvalidURL."""
        whole, partial = self._files_for(url)
        # A power cut can leave a new file empty.
        return whole if whole.exists() and whole.stat().st_size and not partial.exists() else None

    def save(self, url: str, text: str, *, is_partial: bool) -> Path:
        whole, partial = self._files_for(url)
        file = partial if is_partial else whole
        draft = file.with_name(f".{file.name}.{os.getpid()}.part")
        try:
            try:
                draft.write_bytes(text.encode(errors="replace") + b"\n")
                draft.replace(file)
            finally:
                draft.unlink(missing_ok=True)
            if not is_partial:
                partial.unlink(missing_ok=True)
        except OSError as error:
            raise UsageError(f"Could not write {file}: {error.strerror}. Fix that, and run again to resume.") from None
        return file

    def remove(self, url: str) -> None:
        for file in self._files_for(url):
            try:
                file.unlink(missing_ok=True)
            except OSError as error:
                raise UsageError(f"Could not remove {file}: {error.strerror}. Its page is gone.") from None

    def _files_for(self, url: str) -> tuple[Path, Path]:
        """The names of the whole page and of a partial one."""
        parsed = parse_url(url)
        # No query, which may hold a key. No dots, so that no name is `..` or a device such as `con.example.com`.
        place = unquote(parsed.href.partition("://")[2].partition("?")[0] + parsed.route.partition("?")[0])
        words = re.sub(r"\W+", "-", place).encode()[:120].decode(errors="ignore").strip("-")
        stem = f"{words}-{digest_of(parsed.href + parsed.route + self._chosen)[:10]}"
        return self._path / f"{stem}{self._suffix}", self._path / f"{stem}.partial{self._suffix}"
