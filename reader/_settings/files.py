"""Where the settings files are, and reading and editing them."""

import os
import re
from collections.abc import Mapping, MutableMapping
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

import platformdirs

from extractors.text import decode
from reader._errors import SettingsError
from reader._settings.host_headers import HOST_HEADERS
from reader._settings.keys import checked

APP = "smart-fetch-reader"
PROJECT_FILE = ".reader.toml"
_MOST_BYTES = 1_000_000
_HINTS = (
    (["```"], "Remove the Markdown fence."),
    ("“”‘’", 'Use "straight quotes".'),
    ("\xa0", "Replace its non-breaking spaces."),
    ("\\", "Write a Windows path in 'single quotes'."),
)


def user_file() -> Path:
    return Path(os.environ.get("READER_CONFIG") or platformdirs.user_config_path(APP, appauthor=False) / "config.toml")


def project_file() -> Path | None:
    """The nearest project file, in the working folder or above it as far as the repository's root."""
    with suppress(OSError):
        for file, repository in _project_places(Path.cwd()):
            if file.is_file():
                return file
            if repository.exists():
                break
    return None


@lru_cache(maxsize=8)
def _project_places(here: Path) -> list[tuple[Path, Path]]:
    """Every read looks at these, and making a path takes longer than the look."""
    return [(folder / PROJECT_FILE, folder / ".git") for folder in (here, *here.parents)]


def read_file(path: Path) -> dict[str, object]:
    """The file's values by key, unchecked. A missing file is an empty one."""
    text = _text(path)
    if not text:
        return {}
    import tomllib

    try:
        parsed = tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        hint = next((hint for signs, hint in _HINTS if any(sign in text for sign in signs)), "Text needs quotes.")
        raise SettingsError(f"{path} is not valid TOML: {error}. {hint}") from None
    values: dict[str, object] = {}
    for name, value in parsed.items():
        is_table = isinstance(value, dict) and name.replace("-", "_") != HOST_HEADERS
        entries = {f"{name}.{key}": item for key, item in value.items()} if is_table else {name: value}
        values.update({key.replace("-", "_"): item for key, item in entries.items()})
    return values


def edit_user_file(changes: Mapping[str, object]) -> Path:
    """Set each key, or remove it if its value is None, keeping the rest of the file as its owner wrote it."""
    import tempfile

    import tomlkit

    path = user_file().resolve()
    read_file(path)
    document = tomlkit.parse(_text(path))
    for key, value in changes.items():
        table_name, _, name = key.rpartition(".")
        table: Any = document.setdefault(table_name, tomlkit.table()) if table_name else document
        if not isinstance(table, MutableMapping):
            raise SettingsError(f"{path}: {table_name} should be a [table]. Run `reader config unset {table_name}`.")
        table.pop(name.replace("_", "-") if "_" in name else "", None)
        if value is None:
            table.pop(name, None)
        else:
            table[name] = checked(key, value, "Not saved")
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        # The file may hold keys: this makes it private, and never leaves it half written.
        with tempfile.NamedTemporaryFile("wb", dir=path.parent, delete=False) as draft:
            draft.write(tomlkit.dumps(document).encode())
        Path(draft.name).replace(path)
    except OSError as error:
        raise SettingsError(f"Could not write {path}: {error.strerror}. Check its permissions.") from None
    return path


def _text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(_MOST_BYTES + 1)
    except (FileNotFoundError, NotADirectoryError):
        return ""
    except OSError as error:
        raise SettingsError(f"Could not read {path}: {error.strerror}. Check its permissions.") from None
    if len(data) > _MOST_BYTES:
        raise SettingsError(f"{path} is larger than {_MOST_BYTES:,} bytes, so it is not a settings file.")
    # UTF-8, or UTF-16 with its mark, as editors and PowerShell save it. A path or a key is never guessed.
    text = decode(data, "charset=utf-8")
    if "\ufffd" in text or "\0" in text:
        raise SettingsError(f"{path} is not UTF-8 text. Save it as UTF-8.")
    return re.sub(r"\r+\n?", "\n", text)
