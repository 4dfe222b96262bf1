"""Parses a page of DuckDuckGo's results. It quotes strangers' pages, so a worker does this as for any other HTML."""

import re
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from selectolax.lexbor import LexborHTMLParser

# These answers are about whoever asked, who is not the one that reads the result.
_ABOUT_THE_CLIENT = ("Your IP address is", "Your user agent")


class DuckDuckGoPage(NamedTuple):
    hits: list[list[str]]
    """The title, address and snippet of each."""
    instant_answer: str
    next_form: dict[str, str]
    """The fields that ask for the next page, if there is one."""
    is_empty_search: bool


def parse_duckduckgo_page(body: bytes) -> DuckDuckGoPage:
    from selectolax.lexbor import LexborHTMLParser

    page = LexborHTMLParser(body)
    return DuckDuckGoPage(
        hits=_hits(page),
        instant_answer=_instant_answer(page),
        next_form=_next_form(page),
        is_empty_search=page.css_first(".no-results, .result--no-result, .result--ad") is not None,
    )


def _hits(page: "LexborHTMLParser") -> list[list[str]]:
    hits = []
    for block in page.css(".result:not(.result--ad), .web-result:not(.result)"):
        link, snippet = block.css_first("a.result__a, h2 a"), block.css_first(".result__snippet")
        if link:
            href = re.sub(r"^//", "https://", link.attributes.get("href") or "")
            href = f"https://duckduckgo.com{href}" if href.startswith("/") else href
            hits.append([link.text(), href, snippet.text() if snippet else ""])
    return hits


def _next_form(page: "LexborHTMLParser") -> dict[str, str]:
    form = page.css_first("form:has(input[name=vqd]):has(input[type=submit][value^=Next i])")
    fields = [field.attributes for field in form.css("input[type=hidden][name]")] if form else []
    return {field["name"] or "": field.get("value") or "" for field in fields}


def _instant_answer(page: "LexborHTMLParser") -> str:
    if not (abstract := page.css_first("#zero_click_abstract")):
        return ""
    source = ""
    for link in abstract.css("a[href]"):
        if link.text().strip().startswith("More at"):
            source = link.attributes["href"] or ""
            link.remove()
    said = " ".join(abstract.text().split())
    if not said or any(phrase in said for phrase in _ABOUT_THE_CLIENT):
        return ""
    return f"{said} ({source})" if source.startswith(("http://", "https://")) else said
