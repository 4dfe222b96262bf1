"""One request to a Gemini model: where it goes, on which tier, and what it cost."""

import asyncio
import re
from collections.abc import Callable
from typing import Any, Literal, NamedTuple
from urllib.parse import quote

from reader._codec import digest_of
from reader._errors import ProviderFault, SettingsError
from reader._net.messages import Response
from reader._providers.call import Call
from reader._providers.contract import Task, Usage
from reader._providers.replies import dig, items, number, text
from reader._providers.vertex.credentials import authorization, project_of
from reader._settings.providers import VertexSettings

GLOBAL_URL = "https://aiplatform.googleapis.com"

# List prices in dollars per million input and output tokens. `vertex.rates` overrides and extends them.
_RATES = {"gemini-3.1-flash-lite": (0.25, 1.5), "gemini-3.5-flash-lite": (0.3, 2.5), "gemini-3.5-flash": (1.5, 9.0)}
_RATE = re.compile(r"(?P<model>[^=]+) = \$?(?P<input>\d*\.?\d+) / \$?(?P<output>\d*\.?\d+)", re.VERBOSE)
_FLEX_HEADERS = {"X-Vertex-AI-LLM-Request-Type": "shared", "X-Vertex-AI-LLM-Shared-Request-Type": "flex"}
_FLEX_SHARE = 0.5
_STANDARD_SECONDS = 86_400
"""How long a refusal of Flex is remembered."""
_RETRYABLE_STATUSES = {408, 500, 502, 503, 504, 529}
_RETRY_PAUSE = 0.5


class Generation(NamedTuple):
    text: str
    candidates: list[Any]
    """The first candidate of each chunk."""
    usage: Usage
    notes: tuple[str, ...]


async def generate(
    call: Call, purpose: Literal["search", "research", "read"], task: Task, tool: str | None
) -> Generation:
    table = call.settings.table(call.name, VertexSettings)
    model, thinking = getattr(table, f"{purpose}_model"), getattr(table, f"{purpose}_thinking")
    rates = _rates(table).get(model)
    body: dict[str, Any] = {
        "systemInstruction": {"parts": [{"text": task.instructions}]},
        "contents": [{"role": "user", "parts": [{"text": task.message}]}],
        "tools": [{tool: {}}] if tool else None,
        "generationConfig": None if thinking == "default" else {"thinkingConfig": {"thinkingLevel": thinking.upper()}},
    }
    response, flex = await _post(call, table, _model_url(call, table, model), body)
    chunks = _chunks(call, response)
    candidates = [dig(chunk, "candidates", 0) for chunk in chunks]
    written = "".join(map(_words, chunks))
    endings = (
        text(chunk, "candidates", 0, "finishReason") or text(chunk, "promptFeedback", "blockReason") for chunk in chunks
    )
    ending = next(filter(None, endings), "")
    if not written.strip():
        raise call.error("provider_failed", f"the model wrote nothing: {ending or 'no reason given'}", "Reword it.")
    usage = _usage(table, model, chunks, flex, rates)
    notes = []
    if ending != "STOP" and (ending or len(chunks) > 1):
        notes.append(f"The model stopped before the end of its answer ({ending or 'cut off'}).")
    if table.tier == "flex" and usage.tier != "flex":
        notes.append("Flex was not available, so the standard tier served.")
    if rates is None:
        notes.append(f"The cost leaves out tokens: add {model}=INPUT/OUTPUT to vertex.rates.")
    return Generation(written, candidates, usage, tuple(notes))


def host_of(region: str) -> str:
    if not re.fullmatch(r"[a-z][a-z0-9-]*", region):
        raise SettingsError("vertex.region must be a location such as global, eu or us-central1. Correct it.")
    if region in ("us", "eu"):
        return f"https://aiplatform.{region}.rep.googleapis.com"
    return GLOBAL_URL if region == "global" else f"https://{region}-aiplatform.googleapis.com"


def _model_url(call: Call, table: VertexSettings, model: str) -> str:
    region, project = table.region.lower(), project_of(call.settings)
    base = call.settings.url_of(call.name, host_of(region)).removesuffix("/v1")
    # An API key may stand for its project.
    place = f"projects/{quote(project, safe=':')}/locations/{region}/" if project else ""
    return f"{base}/v1/{place}publishers/google/models/{quote(model, safe='@')}"


async def _post(call: Call, table: VertexSettings, model_url: str, body: dict[str, Any]) -> tuple[Response, bool]:
    """The reply, and whether it was asked for on the Flex tier."""
    url = model_url + (":streamGenerateContent?alt=sse" if call.progress else ":generateContent")
    headers, refused = await authorization(call), f"flex:1:{digest_of(model_url)}"

    async def send(extra: dict[str, str]) -> Response:
        return await call.send(url, body=body, headers=headers | extra, on_chunk=call.progress and _streamer(call))

    if table.tier == "flex" and not await asyncio.to_thread(call.store.get, refused):
        response = await send(_FLEX_HEADERS)
        unsupported = response.status == 400 and b"flex" in response.body.lower()
        if not (unsupported or response.status == 429 or response.status in _RETRYABLE_STATUSES):
            return response, True
        await asyncio.to_thread(call.store.set, refused, b"1", _STANDARD_SECONDS)
    response = await send({})
    if response.status in _RETRYABLE_STATUSES and call.deadline.remaining > 2 * _RETRY_PAUSE:
        await asyncio.sleep(_RETRY_PAUSE)
        response = await send({})
    return response, False


def _streamer(call: Call) -> Callable[[bytes], None]:
    """Tells the answer so far, whenever an event adds to it."""
    pending, written = bytearray(), list[str]()

    def take(data: bytes) -> None:
        pending.extend(data)
        if b"\n" in data:
            whole, _, rest = bytes(pending).rpartition(b"\n")
            pending[:] = rest
            if words := "".join(map(_words, _events(call, whole))):
                written.append(words)
                call.report("".join(written))

    return take


def _events(call: Call, stream: bytes) -> list[Any]:
    return [call.parse(line[5:]) for line in stream.splitlines() if line.startswith(b"data:")]


def _chunks(call: Call, response: Response) -> list[Any]:
    if response.status == 404:
        next_step = "Check vertex.project, and that vertex.region serves the model."
        raise call.error("not_configured", text(call.parse(response.body), "error", "message"), next_step)
    if response.status != 200 or "event-stream" not in response.content_type:
        faults: dict[int, ProviderFault] = {403: "no_credit" if b"BILLING_DISABLED" in response.body else "bad_key"}
        if b"API_KEY_INVALID" in response.body:
            faults[400] = "bad_key"
        return [call.json(response, faults)]
    chunks = _events(call, response.body)
    if said := next(filter(None, (text(chunk, "error", "message") for chunk in chunks)), None):
        raise call.error("provider_failed", said)
    return chunks


def _words(chunk: Any) -> str:
    parts = items(chunk, "candidates", 0, "content", "parts")
    return "".join(text(part, "text") for part in parts if not dig(part, "thought"))


def _usage(
    table: VertexSettings, model: str, chunks: list[Any], flex: bool, rates: tuple[float, float] | None
) -> Usage:
    def tokens(name: str) -> int:
        return max(number(chunk, "usageMetadata", f"{name}TokenCount") for chunk in chunks)

    served = next(filter(None, (text(chunk, "usageMetadata", "trafficType") for chunk in reversed(chunks))), "")
    flex = served.endswith("FLEX") if served else flex
    asked = (
        each for chunk in chunks for each in items(chunk, "candidates", 0, "groundingMetadata", "webSearchQueries")
    )
    queries = tuple(dict.fromkeys(filter(None, map(text, asked))))
    # What a search brings in is paid for by the query, and a page read through URL context by the token.
    taken = tokens("prompt") + (0 if queries else tokens("toolUsePrompt"))
    given = tokens("candidates") + tokens("thoughts")
    for_tokens = (taken * rates[0] + given * rates[1]) / 1e6 * (_FLEX_SHARE if flex else 1) if rates else 0
    cost = round(for_tokens + len(queries) * table.query_rate / 1000, 6)
    return Usage(model, table.region.lower(), "flex" if flex else "standard", queries, taken, given, cost)


def _rates(table: VertexSettings) -> dict[str, tuple[float, float]]:
    entries = [_RATE.fullmatch(entry) for entry in table.rates]
    if not all(entries):
        raise SettingsError("Each of vertex.rates must be like gemini-3.5-flash=1.50/9.00. Correct it.")
    return _RATES | {entry["model"]: (float(entry["input"]), float(entry["output"])) for entry in entries if entry}
