"""The tools' schemas, against what the strictest hosts of models accept."""

import pytest

from reader._mcp.tools import TOOLS


@pytest.mark.parametrize("name", TOOLS)
def test_nothing_stands_beside_any_of_and_each_argument_is_still_described(name):
    """Vertex answers 400 to the whole request otherwise."""
    for schema in TOOLS[name].definition()["inputSchema"]["properties"].values():
        assert "anyOf" not in schema or list(schema) == ["anyOf"]
        assert any("description" in branch for branch in schema.get("anyOf", [schema]))
