"""DuckDuckGo's script-free result pages.

It publishes no limit. By others' measurements it blocks a whole address, browsers included, for up to half an hour
after as few as three quick searches, and asking in that time renews the block. At this pace it did not.
"""

import re
from urllib.parse import urlsplit

from reader._cache.rests import Pace
from reader._errors import translating
from reader._net.identity import choose_identity
from reader._providers.call import Call, Provider
from reader._providers.contract import Findings, ResultPages, SearchHit, SearchQuery
from reader._providers.shortening import fitted, shortening_note
from reader._workers.duckduckgo_page import DuckDuckGoPage
from reader._workers.jobs import ParseDuckDuckGo

_LONGEST_QUERY = 499
_MOST_BYTES, _MOST_TAGS = 500_000, 20_000
_CHALLENGE = re.compile(
    rb"""
    < \w+ \s [^<>]{0,300}?  # inside a tag, since a result may quote these words
    (?: id="challenge-form" | class="[^"<>]{0,200}anomaly-modal )
    """,
    re.VERBOSE,
)
_COMMAND = re.compile(
    r"""
    (?<!\S) ! [^\s"]+  # `!important` would be read as a bang,
    | ^ \\ [^\s"]*     # and a leading backslash as "go to the first result".
    """,
    re.VERBOSE,
)


async def search(call: Call, query: SearchQuery) -> ResultPages:
    query = query._replace(text=_COMMAND.sub(r'"\g<0>"', query.text))
    asked = fitted(query, _LONGEST_QUERY)
    # Shortening may have taken the quotation marks from a command, and left no room to put them back.
    text = _COMMAND.sub(lambda command: command[0].lstrip("!\\"), asked.with_operators())
    form: dict[str, object] = {"q": text, "b": "", "kl": "wt-wt", "df": query.recency and query.recency[0]}
    page = await _submit(call, form)
    yield Findings(_hits(page), page.instant_answer, notes=shortening_note(call.name, query, asked.text))
    while page.next_form:
        page = await _submit(call, {**form, "b": None, **page.next_form})
        yield Findings(_hits(page))


async def _submit(call: Call, form: dict[str, object]) -> DuckDuckGoPage:
    """Send the form as a browser does from the site's own page."""
    url = call.endpoint("/html") + "/"
    parts = urlsplit(url)
    headers = {
        "Cache-Control": "max-age=0",
        "Origin": f"{parts.scheme}://{parts.netloc}",
        "Sec-Fetch-Site": "same-origin",
        "Referer": url,
    }
    response = await call.send(
        url, form=form, headers=headers, identity=choose_identity("chrome", None), gives_page=True
    )
    # A worker may take long to start, and the rest must begin before any other process's turn comes.
    if response.status in (202, 403) or _CHALLENGE.search(response.body[:_MOST_BYTES]):
        raise call.status_error(response, "challenged")
    if response.status != 200:
        raise call.status_error(response)
    if len(response.body) > _MOST_BYTES or response.body.count(b"<") > _MOST_TAGS:
        raise call.error("provider_failed", "its reply is far too large for a page of results")
    with translating():
        page = await call.workers.run(ParseDuckDuckGo(), [response.body], call.deadline)
    if not (page.hits or page.is_empty_search):
        raise call.error("provider_failed", "its page has neither results nor the mark of an empty search")
    return page


def _hits(page: DuckDuckGoPage) -> tuple[SearchHit, ...]:
    return tuple(SearchHit(*hit) for hit in page.hits)


PROVIDER = Provider(
    name="duckduckgo",
    url="https://html.duckduckgo.com",
    search=search,
    used="by_default",
    keyless_pace=Pace(interval=10, most=10, window=600),
    challenge_rest=1800,
)
