"""Any endpoint that speaks OpenAI's chat completions, local ones included."""

from urllib.parse import urlsplit

from reader._providers.call import Call, Provider
from reader._providers.contract import Findings, Task, Usage
from reader._providers.replies import number, text
from reader._settings.providers import ModelSettings


async def answer(call: Call, task: Task) -> Findings:
    # A server with one model needs no name for it.
    model = call.settings.table(call.name, ModelSettings).model
    messages = [{"role": "system", "content": task.instructions}, {"role": "user", "content": task.message}]
    url = call.endpoint("/chat/completions" if urlsplit(call.base).path else "/v1/chat/completions")
    response = await call.send(url, body={"model": model, "messages": messages}, headers=call.bearer)
    if not model and response.status in (400, 404, 422):
        raise call.error("not_configured", f"status {response.status}", "Set openai.model, and check openai.url.")
    reply = call.json(response, {429: "no_credit" if b"insufficient_quota" in response.body else "throttled"})
    written = text(reply, "choices", 0, "message", "content").strip()
    if written.startswith("<think>"):
        written = written.partition("</think>")[2]
    ending = text(reply, "choices", 0, "finish_reason")
    if not written.strip():
        said = text(reply, "error", "message") or text(reply, "choices", 0, "message", "refusal")
        raise call.error("provider_failed", said or "the model wrote nothing")
    usage = Usage(
        text(reply, "model") or model or "unnamed",
        input_tokens=number(reply, "usage", "prompt_tokens"),
        output_tokens=number(reply, "usage", "completion_tokens"),
    )
    notes = ("The model stopped before the end of its answer.",) if ending in ("length", "content_filter") else ()
    return Findings(answer=written, notes=notes, usage=usage)


# Local servers silently drop what exceeds their context, which is often 4,096 tokens.
PROVIDER = Provider(
    name="openai", key_variables=("OPENAI_API_KEY",), answer=answer, self_hosted=True, max_input_chars=12_000
)
