"""Gemini on Vertex AI: answers grounded in Google Search, and pages read through URL context."""

from extractors import Document
from reader._errors import AccessWall, NoContent
from reader._providers.call import Call, Provider
from reader._providers.contract import Findings, ResultPages, SearchQuery, Task, reading_task
from reader._providers.replies import items, text
from reader._providers.vertex.credentials import missing_setup
from reader._providers.vertex.generation import GLOBAL_URL, generate
from reader._providers.vertex.grounding import grounded

_BRIEFLY = (
    "Search the web, then answer in a few sentences, from what you found alone. "
    "Keep names, versions and code exact, and say so when the sources do not answer."
)


async def search(call: Call, query: SearchQuery) -> ResultPages:
    task = Task(_BRIEFLY, query.with_operators())
    yield await grounded(call, await generate(call, "search", task, "googleSearch"))


async def answer(call: Call, task: Task) -> Findings:
    if task.query:
        task = task._replace(prompt=task.query._replace(text=task.prompt).with_operators())
        return await grounded(call, await generate(call, "research", task, "googleSearch"))
    reply = await generate(call, "read", task, None)
    return Findings(answer=reply.text, notes=reply.notes, usage=reply.usage)


async def read(call: Call, href: str) -> Document:
    reply = await generate(call, "read", reading_task(href), "urlContext")
    entries = [entry for part in reply.candidates for entry in items(part, "urlContextMetadata", "urlMetadata")]
    statuses = {text(entry, "urlRetrievalStatus").removeprefix("URL_RETRIEVAL_STATUS_") for entry in entries}
    # Without the page, the model writes from memory.
    if "PAYWALL" in statuses:
        raise AccessWall("vertex met a paywall on the page. Use another source.")
    if "SUCCESS" not in statuses:
        raise NoContent("vertex could not fetch the page. Use another source.")
    return await call.document(reply.text, "", *reply.notes, usage=reply.usage)


PROVIDER = Provider(
    name="vertex",
    url=GLOBAL_URL,
    key_variables=("VERTEX_API_KEY", "GOOGLE_API_KEY"),
    search=search,
    read=read,
    answer=answer,
    filters_by_date=False,
    grounded=True,
    reads_with_model=True,
    missing_setup=missing_setup,
)
