"""Jupyter notebooks (nbformat 3 and 4), as their cells and the text of their outputs."""

import json
from typing import Any

from extractors._document import Document, ExtractOptions
from extractors._formats.links import LinkBase
from extractors._formats.markdown import clean_markdown
from extractors._formats.verbatim import decode_json, file_name, read_json
from extractors._formats.writing import Draft, fence
from extractors._markup import escape

MAX_CELLS = 10_000


def read_notebook(body: bytes, url: str, content_type: str, options: ExtractOptions) -> Document:
    try:
        return _write(json.loads(decode_json(body)), url, options)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return read_json(body, url, content_type, options)


def _write(notebook: dict[str, Any], url: str, options: ExtractOptions) -> Document:
    old = notebook["nbformat"] < 4
    cells = [cell for sheet in notebook["worksheets"] for cell in sheet["cells"]] if old else notebook["cells"]
    about = notebook.get("metadata", {})
    language = about.get("language_info", {}).get("name") or about.get("kernelspec", {}).get("language", "")
    draft, title = Draft(options), about.get("title")
    for number, cell in enumerate(cells[:MAX_CELLS], 1):
        kind, source = cell["cell_type"], "".join(cell.get("source") or cell.get("input") or "")
        anchors = [f"cell-{number}", *([f"cell-id={cell['id']}"] if "id" in cell else [])]
        if kind in ("markdown", "heading"):
            source = f"{'#' * min(cell['level'], 6)} {source}" if kind == "heading" else source
            cleaned = clean_markdown(source, LinkBase(url), options)
            draft.add(cleaned.markdown, *anchors, *cleaned.anchors)
            draft.notes += cleaned.notes
            title = title or cleaned.title
        elif source.strip():
            draft.add(fence(source, cell.get("language", language) if kind == "code" else ""), *anchors)
        _add_outputs(draft, cell.get("outputs", ()), url)
    if len(cells) > MAX_CELLS:
        draft.omit(f"Only the first {MAX_CELLS:,} of {len(cells):,} cells are shown. Read it raw for the rest.")
    return draft.finish("notebook", title=title or file_name(url))


def _add_outputs(draft: Draft, outputs: list[dict[str, Any]], url: str) -> None:
    printed: list[str] = []
    for output in outputs:
        data = output.get("data", {})
        if any(kind.startswith("image/") for kind in data) or "png" in output:
            shown = "" if draft.options.remove_images else "Output: an image."
        elif "text/markdown" in data:
            shown = clean_markdown("".join(data["text/markdown"]), LinkBase(url), draft.options).markdown
        elif "text/html" in data and "".join(data.get("text/plain", "<")).startswith("<"):
            shown = draft.from_html("".join(data["text/html"]), url)
        else:
            text = "".join(output.get("text") or data.get("text/plain") or "\n".join(output.get("traceback", ())))
            if not text and "ename" in output:
                text = f"{output['ename']}: {output.get('evalue', '')}"
            printed.append(text if output.get("output_type") == "stream" else f"{text}\n")
            if data and not text:
                draft.notes.append(f"An output of type {escape(next(iter(data)))[:80]} was left out.")
            continue
        _add_printed(draft, "".join(printed))
        printed.clear()
        draft.add(shown)
    _add_printed(draft, "".join(printed))


def _add_printed(draft: Draft, text: str) -> None:
    # A progress bar redraws its line, and only its last state was ever left to read.
    text = "\n".join(line.rstrip("\r").rpartition("\r")[2] for line in text.split("\n")).strip("\n")
    if text.strip():
        draft.add(f"Output:\n\n{fence(text)}")
