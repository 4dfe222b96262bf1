"""docsify draws Markdown files in the browser, one for each route such as `#/guide`. We read the file itself."""

import re
from dataclasses import replace
from functools import partial

from extractors._docsify import DocsifySettings
from extractors._errors import Moved
from extractors._formats.links import LinkBase
from extractors._formats.markdown import markdown_document
from extractors._formats.verbatim import decode_file
from extractors._html.parsing.tree import attribute, parse
from extractors._urls import resolve_page
from extractors.sites._rule import DocumentSteps, SourceFailed, Target, fetch_address
from extractors.text import decode

_LIBRARY = re.compile(r"/docsify(?:@[\w.]+)?(?:/(?:lib|dist)/docsify)?(?:\.min)?(?:\.js)?$")
_HTML = re.compile(rb"\W*<(?:!doctype )?html", re.IGNORECASE)
_MOST_SCRIPTS = 3
_LABEL = "the site's Markdown"


def read(target: Target) -> DocumentSteps | None:
    scripts = parse(decode(target.page or b"", "")).css("script")
    sources = [resolve_page(target.url, attribute(script, "src")) for script in scripts if attribute(script, "src")]
    inline = "\n".join(
        script.text() for script in scripts if attribute(script, "type") in ("", "text/javascript", "module")
    )
    if re.search(r"\$docsify\s*=", inline):
        return _read(target, inline, [])
    own = [url for url in sources if url.startswith(f"{target.origin}/") and "docsify" not in url.rpartition("/")[2]]
    return _read(target, "", own[:_MOST_SCRIPTS]) if any(map(_LIBRARY.search, sources)) else None


def _read(target: Target, script: str, script_files: list[str]) -> DocumentSteps:
    for url in script_files:
        script += decode_file((yield from fetch_address(url, _LABEL)).body, "")
    settings = DocsifySettings.from_script(script, target.url)
    route = settings.route_of(target.url)
    file = settings.file_of(route)
    try:
        reply = yield from fetch_address(file, _LABEL)
    except SourceFailed as failure:
        # The site answers every route with its one page, so only the file can give the error that is due.
        if failure.status == 404 and not settings.aliases:
            raise Moved(file) from None
        raise
    if _HTML.match(reply.body[:200]):
        raise SourceFailed(f"the site has no Markdown for the page {route[:200]}")
    link_base = LinkBase(reply.url, to_page=partial(settings.address_of, route=route))
    document = markdown_document(decode_file(reply.body, ""), link_base, target.options)
    return replace(document, source="docsify")
