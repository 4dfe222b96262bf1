"""Writes the tool definitions that Pi's extension registers, so that it knows them without starting Python.

Run `python -m tools.pi_tools` after changing a tool or an option. A test fails until you do.
"""

import json
from pathlib import Path
from typing import Any

from reader._mcp.calls import WANTS_DATA
from reader._mcp.result_schemas import Schema, array, properties_of, record
from reader._mcp.tools import TOOLS, Tool
from reader._providers.contract import Usage
from reader._result import Result
from reader._search.results import Research, SearchResult
from reader._site.results import SiteMap

TARGET = Path(__file__).parents[1] / "pi" / "smart-fetch-reader" / "tools.json"


def _optional(**properties: Schema) -> Schema:
    """No key is required, since a failure has only its own."""
    return {"type": "object", "properties": properties}


_COUNT = {"type": "integer"}
_ERROR = record(kind={"type": "string"}, message={"type": "string"})
# A failure may have no address.
_PAGE = {**properties_of(Result, *Result.ALWAYS_IN_JSON, "notes"), "url": {"type": ["string", "null"]}, "error": _ERROR}
_PAID = {**properties_of(Usage, "model", "cost_usd"), "error": _ERROR}
_OUTPUTS = {
    "web_fetch": _optional(**_PAGE, results=array(_optional(**_PAGE)), read=_COUNT, failed=_COUNT),
    "web_search": _optional(**properties_of(SearchResult, *SearchResult.ALWAYS_IN_JSON, "answer"), **_PAID),
    "web_research": _optional(**properties_of(Research, *Research.ALWAYS_IN_JSON, "provider"), **_PAID),
    "web_map": _optional(**properties_of(SiteMap, *SiteMap.ALWAYS_IN_JSON, "next_offset", "notes"), error=_ERROR),
}
"""What a codemode script is told that it receives: the main keys of each result's JSON."""


def _entry(tool: Tool) -> dict[str, Any]:
    spellings = [alias for alias, name in tool.aliases.items() if name == tool.subject]
    return {**tool.definition(), "outputSchema": _OUTPUTS[tool.name], "subject": tool.subject, "spellings": spellings}


def definitions() -> str:
    about = "Written by `python -m tools.pi_tools`. Do not edit."
    tools = [_entry(tool) for tool in TOOLS.values()]
    return json.dumps({"about": about, "wantsData": WANTS_DATA, "tools": tools}, indent=2) + "\n"


if __name__ == "__main__":
    TARGET.write_text(definitions(), newline="\n")
