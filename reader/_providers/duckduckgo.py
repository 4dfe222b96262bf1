"""DuckDuckGo's script-free result pages, and its Instant Answer API."""

import asyncio
import re
from contextlib import suppress
from typing import Any

from reader._deadline import Deadline
from reader._errors import ReaderError
from reader._net.identity import choose_identity
from reader._net.messages import Response
from reader._providers.call import Call, Provider
from reader._providers.contract import Findings, ResultPages, SearchHit, SearchQuery
from reader._providers.replies import items, text

_INSTANT_URL = "https://api.duckduckgo.com"
_INSTANT_SECONDS = 0.3
"""Counted from the start of the search, which seldom takes less."""
_LONGEST_QUERY = 499
_MOST_BYTES, _MOST_TAGS = 500_000, 20_000
_COMMAND = re.compile(
    r"""
    (?<!\S) ! [^\s"]+  # `!important` would be read as a bang,
    | ^ \\ [^\s"]*     # and a leading backslash as "go to the first result".
    """,
    re.VERBOSE,
)


async def search(call: Call, query: SearchQuery) -> ResultPages:
    asked = _COMMAND.sub(r'"\g<0>"', query.with_operators())
    if len(asked) > _LONGEST_QUERY:
        raise call.error("provider_failed", f"it takes {_LONGEST_QUERY} characters at most", "Shorten the query.")
    form: dict[str, object] = {"q": asked, "b": "", "kl": "wt-wt", "df": query.recency and query.recency[0]}
    grace, instant = Deadline(_INSTANT_SECONDS), asyncio.create_task(_instant_answer(call, query))
    try:
        hits, next_form = await _results(call, form)
        await asyncio.wait([instant], timeout=max(grace.remaining, 0))
        extras = instant.result() if instant.done() else Findings()
    finally:
        instant.cancel()
    yield extras._replace(hits=hits)
    while next_form:
        hits, next_form = await _results(call, {**form, "b": None, **next_form})
        yield Findings(hits)


async def _results(call: Call, form: dict[str, object]) -> tuple[tuple[SearchHit, ...], dict[str, str]]:
    url = call.endpoint("/html") + "/"
    response = await call.send(url, form=form, headers={"Referer": url}, identity=choose_identity("chrome", None))
    return _parse(call, response)


def _parse(call: Call, response: Response) -> tuple[tuple[SearchHit, ...], dict[str, str]]:
    """The results, and the form that asks for the next page."""
    from selectolax.lexbor import LexborHTMLParser

    if len(response.body) > _MOST_BYTES or response.body.count(b"<") > _MOST_TAGS:
        raise call.error("provider_failed", "its reply is far too large for a page of results")
    page = LexborHTMLParser(response.body)
    if response.status in (202, 403) or page.css_first("#challenge-form, [class*=anomaly-modal]"):
        raise call.status_error(response, "challenged")
    if response.status != 200:
        raise call.status_error(response)
    hits = []
    for block in page.css(".result:not(.result--ad), .web-result:not(.result)"):
        link, snippet = block.css_first("a.result__a, h2 a"), block.css_first(".result__snippet")
        if link:
            href = re.sub(r"^//", "https://", link.attributes.get("href") or "")
            href = f"https://duckduckgo.com{href}" if href.startswith("/") else href
            hits.append(SearchHit(link.text(), href, snippet.text() if snippet else ""))
    if not hits and not page.css_first(".no-results, .result--no-result, .result--ad"):
        raise call.error("provider_failed", "its page has neither results nor the mark of an empty search")
    for form in page.css("form:has(input[name=vqd]):has(input[type=submit][value^=Next i])"):
        fields = (field.attributes for field in form.css("input[type=hidden][name]"))
        return tuple(hits), {field["name"] or "": field.get("value") or "" for field in fields}
    return tuple(hits), {}


async def _instant_answer(call: Call, query: SearchQuery) -> Findings:
    if query.include or query.exclude or query.recency:
        return Findings()
    base = _INSTANT_URL if call.base == PROVIDER.url else call.endpoint("/html").removesuffix("/html")
    params = {"q": query.text, "format": "json", "no_redirect": 1, "no_html": 1}
    with suppress(ReaderError):
        reply = call.json(await call.send(f"{base}/", params=params))
        topics = [*items(reply, "Results"), *items(reply, "RelatedTopics")]
        leaves = [leaf for topic in topics for leaf in items(topic, "Topics") or [topic]]
        related = tuple(SearchHit(text(leaf, "Text"), text(leaf, "FirstURL")) for leaf in leaves)
        return Findings(answer=_statement(reply), related=related)
    return Findings()


def _statement(reply: Any) -> str:
    for field, source in (
        ("Answer", ""),
        ("AbstractText", "AbstractURL"),
        ("Abstract", "AbstractURL"),
        ("Definition", "DefinitionURL"),
    ):
        if said := text(reply, field):
            return f"{said} ({text(reply, source)})" if text(reply, source) else said
    return ""


PROVIDER = Provider(name="duckduckgo", url="https://html.duckduckgo.com", search=search)
