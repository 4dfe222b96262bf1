"""The sources of a grounded answer: their real addresses, and where the answer cites them."""

import asyncio
from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from typing import Any

from reader._deadline import Deadline
from reader._errors import ReaderError
from reader._providers.call import Call
from reader._providers.contract import Findings, SearchHit
from reader._providers.replies import items, number, text
from reader._providers.vertex.generation import Generation

_REDIRECTOR = "https://vertexaisearch.cloud.google.com"
_REDIRECT_PATH = "/grounding-api-redirect/"
_RESOLVING_SECONDS = 5.0
_MOST_SOURCES = 50


async def grounded(call: Call, reply: Generation) -> Findings:
    def listed(name: str) -> list[Any]:
        return [each for candidate in reply.candidates for each in items(candidate, "groundingMetadata", name)]

    chunks = listed("groundingChunks")[:_MOST_SOURCES]
    resolving = replace(call, deadline=Deadline(min(_RESOLVING_SECONDS, call.deadline.remaining)))
    urls = await asyncio.gather(*(_destination(resolving, text(chunk, "web", "uri")) for chunk in chunks))
    sources = tuple(SearchHit(text(chunk, "web", "title"), url) for chunk, url in zip(chunks, urls, strict=True))
    answer = _with_citations(reply.text, listed("groundingSupports"), len(sources))
    return Findings(sources, answer, notes=reply.notes, usage=reply.usage)


async def _destination(call: Call, link: str) -> str:
    """Where one of Google's expiring links leads. It is asked without credentials, and the page is not fetched."""
    base = call.settings.url_of(call.name, _REDIRECTOR).removesuffix("/v1")
    for origin in (_REDIRECTOR, base):
        if link.startswith(origin + _REDIRECT_PATH):
            with suppress(ReaderError):
                target = (await call.send(base + link.removeprefix(origin))).headers.get("location", "")
                return target if target.startswith(("http://", "https://")) else link
            break
    return link


def _with_citations(answer: str, supports: list[Any], sources: int) -> str:
    data = answer.encode(errors="replace")
    marks: defaultdict[int, set[int]] = defaultdict(set)
    for support in supports:
        # Offsets count bytes, and start anew in each part of the reply, so the quoted text has the last word.
        quoted = text(support, "segment", "text").encode(errors="replace")
        end = number(support, "segment", "endIndex")
        if not data.endswith(quoted, 0, end):
            end = data.index(quoted) + len(quoted) if quoted in data else 0
        splits_a_letter = 0 < end < len(data) and data[end] & 0xC0 == 0x80
        touches_code = data.count(b"```", 0, end) % 2 or data.endswith(b"```", 0, end)
        if 0 < end <= len(data) and not splits_a_letter and not touches_code:
            marks[end].update(at + 1 for at in items(support, "groundingChunkIndices") if at in range(sources))
    for end in sorted(filter(marks.get, marks), reverse=True):
        data = b"%s %s%s" % (data[:end], b"".join(b"[%d]" % cited for cited in sorted(marks[end])), data[end:])
    return data.decode()
