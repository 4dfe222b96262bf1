"""The words in an SVG image. One that has none is shown as its source."""

from extractors._document import Document, ExtractOptions
from extractors._formats.verbatim import decode_file, file_name, read_xml
from extractors._formats.writing import Draft
from extractors._html.elements.drawings import drawn_texts
from extractors._html.parsing.tree import parse
from extractors._html.prepare import prepare_fragment
from extractors._markup import escape


def read_svg(body: bytes, url: str, content_type: str, options: ExtractOptions) -> Document:
    source = decode_file(body, content_type)
    visible = prepare_fragment(source)
    drawing = visible.css_first("svg") if visible else None
    if not drawing or not (texts := list(filter(None, drawn_texts(drawing)))):
        return read_xml(body, url, content_type, options)
    tree, draft = parse(source), Draft(options)
    title, description = (node.text() if (node := tree.css_first(f"svg > {tag}")) else "" for tag in ("title", "desc"))
    draft.add(escape(description))
    draft.add("\n".join(f"- {escape(text)}" for text in texts))
    draft.notes.append("These are the words of an SVG image, in the order in which they are drawn.")
    return draft.finish("svg", title=title or file_name(url))
