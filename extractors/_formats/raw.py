"""A reply's body as text, for a caller that wants the markup itself."""

from extractors._document import Document, ExtractOptions
from extractors._formats.verbatim import as_verbatim, decode_file, decode_json
from extractors.text import decode


def read_raw(format_name: str, body: bytes, url: str, content_type: str, options: ExtractOptions) -> Document:
    if format_name in ("json", "notebook"):
        return as_verbatim(decode_json(body), url, "raw", "text/json")
    if format_name != "html":
        return as_verbatim(decode_file(body, content_type), url, "raw", content_type)
    from extractors._html.judging.challenges import raise_for_wall
    from extractors._html.selectors import chosen_markup

    raise_for_wall(body, content_type)
    html = decode(body, content_type)
    return as_verbatim(
        chosen_markup(html, options) if options.selector or options.remove_selector else html, url, "raw"
    )
