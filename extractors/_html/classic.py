"""The `classic` engine: trafilatura and markdownify, as a second opinion that shares no logic with the first."""

import re
import warnings

from selectolax.lexbor import LexborNode

from extractors._document import ExtractOptions
from extractors._html.limits import MAX_CLASSIC_ELEMENTS, refuse
from extractors._html.parsing.tree import attribute, detach
from extractors._urls import resolve

# trafilatura writes both `pre` and `code` as `pre`, so a listing comes out as two of them and inline code as one.
_CODE_TAG = re.compile(r"<(?P<slash>/?)pre>(?P<doubled>\s*+<(?P=slash)pre>)?")


def classic_markdown(body: LexborNode, base_url: str, options: ExtractOptions) -> str:
    """`body` must be clean already: trafilatura's own fallbacks would read hidden text."""
    if len(body.css("*")) > MAX_CLASSIC_ELEMENTS:
        refuse(f"more than {MAX_CLASSIC_ELEMENTS:,} elements for the classic engine")
    # Imported on use: it takes longer to load than most pages take to read, and so does trafilatura.
    from markdownify import markdownify

    _resolve_addresses(body, base_url)
    unwanted = [tag for tag, removed in (("img", options.remove_images), ("a", options.remove_links)) if removed]
    try:
        html = (body.html or "") if options.whole_page else _main_content(body, options)
        return markdownify(html, heading_style="ATX", bullets="-", escape_underscores=False, strip=unwanted).strip()
    except RecursionError:
        refuse("more nesting than the classic engine can follow")


def _main_content(body: LexborNode, options: ExtractOptions) -> str:
    with warnings.catch_warnings():
        # It looks for SOCKS support, for downloads that are never asked of it here.
        warnings.filterwarnings("ignore", "SOCKS support in urllib3")
        import trafilatura

    for listing in body.css("pre"):
        if listing.parent is None:
            continue
        # Without `code` inside, a listing is taken for a quotation.
        for line_break in listing.css("br"):
            line_break.replace_with("\n")
        code = body.parser.create_node("code")
        code.insert_child(listing.text())
        for child in list(listing.iter(include_text=True)):
            child.decompose()
        listing.insert_child(code, move=True)
    html = trafilatura.extract(
        f"<html>{body.html}</html>",
        output_format="html",
        include_formatting=True,
        include_comments=options.include_replies,
        include_images=True,
        include_links=True,
    )
    return _CODE_TAG.sub(_restore_code_tag, html or "")


def _restore_code_tag(tag: re.Match[str]) -> str:
    name = "pre" if tag["doubled"] else "code"
    return f"<{tag['slash']}{name}>"


def _resolve_addresses(body: LexborNode, base_url: str) -> None:
    for name, nodes in (("href", body.css("a[href]")), ("src", body.css("img[src]"))):
        for node in nodes:
            if target := resolve(base_url, attribute(node, name)):
                node.attrs[name] = target
            elif name == "src":
                detach(node)
            else:
                del node.attrs[name]
