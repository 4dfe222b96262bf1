"""Names the notation of a file that is shown as it is, so that its keys or titles can serve as sections."""

import re

_BY_ENDING = {
    **dict.fromkeys(("json", "jsonld", "geojson", "webmanifest"), "json"),
    **dict.fromkeys(("yaml", "yml"), "yaml"),
    **dict.fromkeys(("rst", "rest"), "rst"),
    **dict.fromkeys(("adoc", "asciidoc"), "asciidoc"),
}
_MEDIA_TYPE = re.compile(r"[/+.-](json|yaml|rst|asciidoc)\b")


def notation_of(file_name: str, content_type: str) -> str:
    """One of json, yaml, rst and asciidoc, or nothing. Sphinx serves a page's source as `page.rst.txt`."""
    if declared := _MEDIA_TYPE.search(content_type.partition(";")[0].lower()):
        return declared[1]
    _, dot, ending = file_name.lower().removesuffix(".txt").rpartition(".")
    return _BY_ENDING.get(ending, "") if dot else ""
