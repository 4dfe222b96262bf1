"""A provider, and one use of it: its address and key, its requests, and their failures in our terms."""

import asyncio
import html
import json
import os
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple
from urllib.parse import quote_plus, urlencode

from extractors import Document, ExtractOptions
from extractors.text import count_words, decode, strip_invisible
from reader._cache import Store
from reader._cache.rests import Pace, Rest, Rests
from reader._codec import digest_of
from reader._deadline import Deadline
from reader._errors import (
    BotWall,
    HTTPStatusError,
    InvalidURL,
    NoContent,
    ProviderError,
    ProviderFault,
    ReaderError,
    translating,
)
from reader._net.client import Client, retry_after
from reader._net.identity import PLAIN
from reader._net.messages import Request, Response
from reader._providers.contract import Findings, Progress, ResultPages, Role, SearchQuery, Task, Usage
from reader._providers.replies import dig, text
from reader._result import one_line, printable
from reader._settings import Settings
from reader._urls import parse_url
from reader._workers.pool import Workers

_KINDS_BY_STATUS: dict[int, ProviderFault] = {401: "bad_key", 402: "no_credit", 429: "throttled"}
TRY_LATER = "Try again later, or use another provider."
_MESSAGES: dict[ProviderFault, tuple[str, str]] = {
    "bad_key": ("refused the credentials", "Check {name}.key, or the variable that holds it."),
    "no_credit": ("is out of credit", "Top up the account, or use another provider."),
    "throttled": ("is limiting requests", TRY_LATER),
    "challenged": ("answered with a bot challenge", TRY_LATER),
    "not_configured": ("is not set up", "See `reader doctor`."),
    "provider_failed": ("failed", TRY_LATER),
}
_DETAIL_PATHS = (("error", "message"), ("error", "detail"), ("detail", "error"), ("error",), ("message",), ("detail",))
_SHORTEST_REAL_KEY = 8
_HTML = "text/html; charset=utf-8"


class CallError(ProviderError):
    retry_after: float | None = None
    """The seconds for which the provider asked to be left alone."""


class Resting(ProviderError):
    """The request was not sent, since the provider is resting or was asked too recently."""

    def __init__(self, name: str, rest: Rest) -> None:
        kind: ProviderFault = "challenged" if rest.kind == "challenged" else "throttled"
        if rest.kind == "pace":
            super().__init__(f"{name} limits how often it is asked, and is not free {rest.describe()}.", kind)
        else:
            super().__init__(f"{name} {_MESSAGES[kind][0]}, and is resting {rest.describe()}.", kind)
        self.rest = rest


@dataclass(frozen=True, slots=True, kw_only=True)
class Provider:
    name: str
    url: str = ""
    """Empty when the operator must give one."""
    key_variables: tuple[str, ...] = ()
    needs_key: tuple[Role, ...] = ()
    search: Callable[["Call", SearchQuery], ResultPages] | None = None
    read: Callable[["Call", str], Awaitable[Document]] | None = None
    answer: Callable[["Call", Task], Awaitable[Findings]] | None = None
    used: Literal["by_default", "when_set_up", "when_named"] = "when_set_up"
    """When it is tried if the operator has listed no providers."""
    stands_alone: bool = False
    """Whoever sets it up has chosen a search engine, so those that are used by default no longer are."""
    free_tier: bool = False
    """It serves without a key, within an allowance for each address."""
    keyless_pace: Pace | None = None
    keyed_pace: Pace | None = None
    stated_interval: Callable[[Response], float | None] | None = None
    """The seconds between requests that a reply asks for, in place of those of the pace."""
    challenge_rest: float = 60
    """The seconds of rest after a first challenge."""
    filters_by_date: bool = True
    grounded: bool = False
    """A model writes its search results, whose terms forbid caching them or crawling their links."""
    reads_with_model: bool = False
    """A model does its reading, so what it gives may not be the page's own words."""
    is_archive: bool = False
    """It has old copies, so it is tried for a page that is gone, and not for one behind a wall."""
    self_hosted: bool = False
    """At a private address it is the operator's own, not a gateway to a third party."""
    max_input_chars: int = 400_000
    missing_setup: Callable[[Settings, str], str | None] | None = None
    """Given the settings and the key, what else must be set up."""

    @property
    def roles(self) -> tuple[Role, ...]:
        every: tuple[Role, ...] = ("search", "read", "answer")
        return tuple(role for role in every if getattr(self, role))


class CallContext(NamedTuple):
    """What a call to any provider needs from the program around it."""

    settings: Settings
    client: Client
    store: Store
    workers: Workers


def key_of(provider: Provider, settings: Settings) -> str:
    table = settings.tables.get(provider.name)
    named = getattr(table, "key_env", None)
    candidates = [getattr(table, "key", None), *map(os.environ.get, [named] if named else provider.key_variables)]
    return next(filter(None, candidates), "").strip()


@dataclass
class Call:
    provider: Provider
    role: Role
    context: CallContext
    deadline: Deadline
    progress: Progress | None = None
    fresh: bool = False
    """The provider should skip its own cache."""
    extraction: ExtractOptions = field(default_factory=ExtractOptions)
    """For a reader that hands over the page's own markup."""
    longest_wait: float = 0
    """The seconds for which a request may wait for the provider's pace."""
    requests_sent: int = 0
    partial_failure: ReaderError | None = None
    """The failure of a later request, which the work could do without."""
    secrets: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.name = self.provider.name
        self.settings, self.client, self.store, self.workers = self.context
        self.base = self.settings.url_of(self.name, self.provider.url)
        self.key = key_of(self.provider, self.settings)
        if self.key:
            self.secrets += [self.key, quote_plus(self.key)]
        self.rests = Rests(self.store)
        self.quota = f"{self.name}:{digest_of(f'{self.role} {self.base} {self.key}')}"
        """The name under which its pace and rest are recorded."""

    @property
    def pace(self) -> Pace | None:
        if not getattr(self.settings.tables.get(self.name), "paced", True):
            return None
        return self.provider.keyed_pace if self.key else self.provider.keyless_pace

    @property
    def bearer(self) -> dict[str, str]:
        return {"Authorization": f"Bearer {self.key}"} if self.key else {}

    def endpoint(self, path: str) -> str:
        """People give a provider's address both with and without the path of its API."""
        steps = path.split("/")
        for count in range(len(steps), 1, -1):
            start_of_path = "/".join(steps[:count])
            if self.base.endswith(start_of_path):
                return self.base.removesuffix(start_of_path) + path
        return self.base + path

    async def send(
        self,
        url: str,
        *,
        params: Mapping[str, object] | None = None,
        form: Mapping[str, object] | None = None,
        body: Mapping[str, object] | None = None,
        headers: Mapping[str, str] | None = None,
        identity: str = PLAIN,
        on_chunk: Callable[[bytes], None] | None = None,
        gives_page: bool = False,
    ) -> Response:
        """A GET, or a POST of `form` or of `body` as JSON. Values that are None are left out.

        With `gives_page`, a worker for the reply's HTML starts while the request is under way.
        """
        # A complaint about the whole address could quote a key in its parameters.
        parse_url(url)
        sent = {"Accept": "application/json"} if identity == PLAIN else {}
        payload = None
        if form is not None:
            sent["Content-Type"], payload = "application/x-www-form-urlencoded", urlencode(_given(form)).encode()
        if body is not None:
            sent["Content-Type"], payload = "application/json", json.dumps(_given(body)).encode()
        # A redirect could carry a key elsewhere, and a second try could be paid for twice.
        request = Request(
            url=f"{url}?{urlencode(_given(params))}" if params else url,
            deadline=self.deadline,
            method="GET" if payload is None else "POST",
            body=payload,
            headers={**sent, **(headers or {})},
            identity=identity,
            follow=False,
            retry=False,
            trusted=True,
            on_chunk=on_chunk,
        )
        await self._await_permission()
        if gives_page:
            self.workers.expect_a_page()
        self.requests_sent += 1
        interval = None
        try:
            response = await self.client.send(request)
            interval = self.provider.stated_interval(response) if self.provider.stated_interval else None
            return response
        finally:
            if self.pace:
                await asyncio.to_thread(self.rests.end_request, self.quota, interval)

    async def _await_permission(self) -> None:
        """Count one request against the provider's pace. Raises `Resting` if that would take too long a wait."""
        if self.requests_sent and not self.pace:
            return
        waiting = Deadline(self.longest_wait)
        while rest := await asyncio.to_thread(self.rests.start_request, self.quota, self.pace):
            if rest.remaining > waiting.remaining:
                raise Resting(self.name, rest)
            await rest.wait()

    def json(self, response: Response, faults: Mapping[int, ProviderFault] | None = None) -> dict[str, Any]:
        """The object in a successful reply. `faults` gives the statuses that mean something special here."""
        if not 200 <= response.status < 300:
            raise self.status_error(response, (faults or {}).get(response.status))
        if not isinstance(reply := self.parse(response.body), dict):
            raise self.error("provider_failed", "the reply is not a JSON object", f"Check {self.name}.url.")
        return reply

    def rows(self, reply: Any, *path: str, optional: bool = False) -> list[Any]:
        """The list of results. A reply that complains instead, or has no such list, is no empty search."""
        found = dig(reply, *path)
        if not found and (said := _error_message(reply)):
            raise self.error("provider_failed", said)
        if not isinstance(found, list) and (found or not (optional or path[0] in reply)):
            raise self.error("provider_failed", "its reply has no list of results", f"Check {self.name}.url.")
        return found or []

    def parse(self, data: bytes | str) -> Any:
        """JSON, or None. Keys are removed from it, since services echo them."""
        try:
            reply = json.loads(data if isinstance(data, str) else decode(data, "charset=utf-8"))
            # Written anew, since a service may escape any character of a key.
            return json.loads(self.redact(json.dumps(reply, ensure_ascii=False), _SHORTEST_REAL_KEY))
        except (ValueError, RecursionError):
            return None

    def status_error(self, response: Response, kind: ProviderFault | None = None) -> CallError:
        kind = kind or _KINDS_BY_STATUS.get(response.status, "provider_failed")
        said, next_step = _error_message(self.parse(response.body)), ""
        if 300 <= response.status < 400:
            next_step = f"It redirects; set {self.name}.url to its final address."
        elif self.provider.free_tier and not self.key:
            if response.status in (401, 402, 403):
                kind = "not_configured"
                next_step = f"It refuses this without a key. Set one with `reader config set {self.name}.key KEY`."
            if kind != "provider_failed":
                # A free tier words its refusal as an offer to the agent that reads it.
                said = ""
        error = self.error(
            kind, f"status {response.status}: {said}" if said else f"status {response.status}", next_step
        )
        error.retry_after = retry_after(response)
        return error

    def error(self, kind: ProviderFault, detail: str = "", next_step: str = "") -> CallError:
        what, usual_step = _MESSAGES[kind]
        detail = f" ({one_line(self.redact(detail), 240).rstrip('.')})" if detail else ""
        return CallError(f"{self.name} {what}{detail}. {next_step or usual_step.format(name=self.name)}", kind)

    def redact(self, said: str, shortest: int = 3) -> str:
        for secret in self.secrets:
            said = said.replace(secret, "***") if len(secret) >= shortest else said
        return said

    def check_filters(self, query: SearchQuery) -> None:
        if query.recency and not self.provider.filters_by_date:
            next_step = "Leave out recency, or use another provider."
            raise self.error("provider_failed", "it cannot filter by date", next_step)

    def check_target(self, status: int, *, challenged: bool = False) -> None:
        """Raises if a remote reader met an error or a wall, which it would pass on as if it were the page."""
        if challenged:
            raise BotWall(f"{self.name} met a bot challenge on the page. Use another source.")
        if status >= 400:
            raise HTTPStatusError(f"{self.name} got status {status} from the page. Check the address.", status)

    def check_destination(self, href: str) -> None:
        """Raises if a remote reader says that a redirect took it to a host that the operator's lists keep out."""
        with suppress(InvalidURL):
            self.client.guard.check_lists(parse_url(href))

    async def document(self, markdown: str, title: str = "", *notes: str, usage: Usage | None = None) -> Document:
        """A page as this provider read it or, with `usage`, as a model retold it."""
        markdown = strip_invisible(markdown).strip()
        if not markdown:
            raise NoContent(f"{self.name} found no content on the page. Use another source.")
        await self._check_no_wall(title, markdown)
        label = f"Read by {self.name}, a remote reader."
        if usage:
            label += f" {one_line(usage.describe(), 200)} These may not be the page's own words."
        return Document(
            markdown=markdown,
            title=one_line(title, 300) or None,
            word_count=count_words(markdown),
            source=f"{self.name}:model" if usage else self.name,
            cost_usd=usage.cost_usd if usage else None,
            notes=(label, *(one_line(note, 300) for note in notes if note)),
        )

    async def _check_no_wall(self, title: str, markdown: str) -> None:
        page = f"<title>{html.escape(title)}</title><p>{html.escape(markdown)}".encode(errors="replace")
        with translating():
            await self.workers.raise_for_wall(Response(self.base, 200, {"content-type": _HTML}, page), self.deadline)

    def report(self, message: str) -> None:
        if self.progress:
            self.progress(printable(message))


def _error_message(reply: Any) -> str:
    return next(filter(None, (text(reply, *path) for path in _DETAIL_PATHS)), "")


def _given(values: Mapping[str, object]) -> dict[str, object]:
    return {name: value for name, value in values.items() if value is not None}
