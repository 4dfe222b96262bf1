"""DuckDuckGo's script-free result pages.

It publishes no limit. By others' measurements it blocks a whole address, browsers included, for up to half an hour
after as few as three quick searches, and asking in that time renews the block. At this pace it did not.
"""

import re
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from reader._cache.rests import Pace
from reader._net.identity import choose_identity
from reader._net.messages import Response
from reader._providers.call import Call, Provider
from reader._providers.contract import Findings, ResultPages, SearchHit, SearchQuery
from reader._providers.shortening import fitted, shortening_note

if TYPE_CHECKING:
    from selectolax.lexbor import LexborHTMLParser

_LONGEST_QUERY = 499
_MOST_BYTES, _MOST_TAGS = 500_000, 20_000
_COMMAND = re.compile(
    r"""
    (?<!\S) ! [^\s"]+  # `!important` would be read as a bang,
    | ^ \\ [^\s"]*     # and a leading backslash as "go to the first result".
    """,
    re.VERBOSE,
)
# These answers are about whoever asked, who is not the one that reads the result.
_ABOUT_THE_CLIENT = ("Your IP address is", "Your user agent")


async def search(call: Call, query: SearchQuery) -> ResultPages:
    query = query._replace(text=_COMMAND.sub(r'"\g<0>"', query.text))
    asked = fitted(query, _LONGEST_QUERY)
    # Shortening may have taken the quotation marks from a command, and left no room to put them back.
    text = _COMMAND.sub(lambda command: command[0].lstrip("!\\"), asked.with_operators())
    form: dict[str, object] = {"q": text, "b": "", "kl": "wt-wt", "df": query.recency and query.recency[0]}
    page = await _submit(call, form)
    yield Findings(_hits(call, page), _instant_answer(page), notes=shortening_note(call.name, query, asked.text))
    while next_form := _next_form(page):
        page = await _submit(call, {**form, "b": None, **next_form})
        yield Findings(_hits(call, page))


async def _submit(call: Call, form: dict[str, object]) -> "LexborHTMLParser":
    """Send the form as a browser does from the site's own page."""
    url = call.endpoint("/html") + "/"
    parts = urlsplit(url)
    headers = {
        "Cache-Control": "max-age=0",
        "Origin": f"{parts.scheme}://{parts.netloc}",
        "Sec-Fetch-Site": "same-origin",
        "Referer": url,
    }
    return _parse(call, await call.send(url, form=form, headers=headers, identity=choose_identity("chrome", None)))


def _parse(call: Call, response: Response) -> "LexborHTMLParser":
    from selectolax.lexbor import LexborHTMLParser

    if len(response.body) > _MOST_BYTES or response.body.count(b"<") > _MOST_TAGS:
        raise call.error("provider_failed", "its reply is far too large for a page of results")
    page = LexborHTMLParser(response.body)
    if response.status in (202, 403) or page.css_first("#challenge-form, [class*=anomaly-modal]"):
        raise call.status_error(response, "challenged")
    if response.status != 200:
        raise call.status_error(response)
    return page


def _hits(call: Call, page: "LexborHTMLParser") -> tuple[SearchHit, ...]:
    hits = []
    for block in page.css(".result:not(.result--ad), .web-result:not(.result)"):
        link, snippet = block.css_first("a.result__a, h2 a"), block.css_first(".result__snippet")
        if link:
            href = re.sub(r"^//", "https://", link.attributes.get("href") or "")
            href = f"https://duckduckgo.com{href}" if href.startswith("/") else href
            hits.append(SearchHit(link.text(), href, snippet.text() if snippet else ""))
    if not hits and not page.css_first(".no-results, .result--no-result, .result--ad"):
        raise call.error("provider_failed", "its page has neither results nor the mark of an empty search")
    return tuple(hits)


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


PROVIDER = Provider(
    name="duckduckgo",
    url="https://html.duckduckgo.com",
    search=search,
    used="by_default",
    keyless_pace=Pace(interval=10, most=10, window=600),
    challenge_rest=1800,
)
