"""Writes docs/reference.md from the declarations of options and settings: `python -m tools.write_reference`."""

import json
from collections.abc import Mapping
from pathlib import Path

from reader._declared import Declared, describe
from reader._options import ReadOptions
from reader._search.options import ResearchOptions, SearchOptions, SummaryOptions
from reader._settings import known_settings
from reader._site.options import MapOptions

REFERENCE = Path(__file__).parents[1] / "docs" / "reference.md"


def reference() -> str:
    settings = known_settings()
    inherited = ", ".join(f"`{key}`" for key in settings if key in describe(ReadOptions))
    sections = {
        "Read options": _table(describe(ReadOptions)),
        "Search options": _table(describe(SearchOptions)),
        "Research options": _table(describe(ResearchOptions)),
        "Map options": _table(describe(MapOptions)),
        "Summary options": _table(describe(SummaryOptions)),
        "Settings": f"These read options are settings too: {inherited}.\n\n"
        + _table(
            {key: field for key, field in settings.items() if "." not in key and key not in describe(ReadOptions)}
        ),
        "Tables of settings": "`brave.url` is the key `url` in the table `[brave]`.\n\n"
        + _table({key: field for key, field in settings.items() if "." in key}),
    }
    opening = "# Reference\n\nWritten from the declarations in the source by `python -m tools.write_reference`.\n"
    return opening + "".join(f"\n## {title}\n\n{text}\n" for title, text in sections.items())


def _table(fields: Mapping[str, Declared]) -> str:
    rows = ["| Name | Values | Default | Meaning |", "|---|---|---|---|"]
    for name, field in fields.items():
        values = ", ".join(field.choices) or field.schema().get("type", "string or array")
        default = "" if field.default in (None, (), {}) else f"`{json.dumps(field.default)}`"
        usual = "".join(f" Also `{variable}`." for variable in field.marks.get("env", ())[-1:])
        rows.append(f"| `{name}` | {values} | {default} | {field.help}{usual} |")
    return "\n".join(rows)


if __name__ == "__main__":
    REFERENCE.write_bytes(reference().encode())
