"""Asks the services that site rules read from: with the operator's keys, and never while a quota is spent."""

import asyncio
import re
import time
from collections.abc import Awaitable, Mapping
from typing import Protocol
from urllib.parse import quote

from extractors.sites import SOURCES, Answer, SiteSource, SourceFailed, SourceReply, SourceRequest
from reader._cache import Store
from reader._cache.rests import Rest, Rests
from reader._codec import digest_of
from reader._errors import ReaderError
from reader._net.client import retry_after
from reader._net.identity import PLAIN_HEADERS
from reader._net.messages import Response
from reader._settings import Settings
from reader._settings.tables import StackExchangeSettings, WikipediaSettings

_USUAL_REST = 60.0
"""For a source that limits requests and does not say for how long."""
_HOUR = 3600.0
_API_MAX_AGE = 60.0
"""What GitHub's API states for the same content."""
_EPOCH_SECONDS = 1e9
"""A reset above this is a Unix time, as at GitHub and GitLab. One below it is a wait, as at Reddit."""
_HIGHER_LIMITS = {
    "github": "READER_GITHUB_TOKEN",
    "stackexchange": "READER_STACKEXCHANGE_KEY",
    "wikipedia": "READER_WIKIPEDIA_CONTACT",
}
# Stack Exchange says in its replies what others say in headers.
_THROTTLED_FOR = re.compile(rb"more requests available in (?P<seconds>\d{1,9}) seconds")
_BACKOFF = re.compile(rb'(?<!\\)"backoff":\s*(?P<seconds>\d{1,9})')
_IDS = re.compile(r"/[0-9;]+")
_LAST_OF_QUOTA = re.compile(rb'(?<!\\)"quota_remaining":\s*0\b')


class Fetch(Protocol):
    def __call__(self, href: str, headers: Mapping[str, str], /, *, as_browser: bool) -> Awaitable[Response]: ...


class Sources:
    """For one read."""

    def __init__(self, fetch: Fetch, settings: Settings, store: Store, *, has_login: bool = False) -> None:
        self.has_login = has_login
        """The operator has given `host_headers` to the host that is read."""
        self._fetch = fetch
        self._settings = settings
        self._rests = Rests(store)
        self._asked_for_pages = False
        self._token_was_accepted = False
        self._answered_anyone = False
        self.was_resting = False
        """A request was not sent, because its source had to be left alone."""

    @property
    def opened_by_token(self) -> bool:
        """GitHub's API answered the token, and nothing showed that the repository is public."""
        return self._token_was_accepted and not self._answered_anyone

    def key_for(self, source: SiteSource) -> str:
        """What raises the source's limit, if the operator gave it."""
        match source.name:
            case "github":
                key = self._settings.github_token
            case "stackexchange":
                key = self._settings.table("stackexchange", StackExchangeSettings).key
            case "wikipedia":
                key = self._settings.table("wikipedia", WikipediaSettings).contact
            case _:
                key = None
        return (key or "").strip()

    async def ask(self, request: SourceRequest) -> Answer:
        source, key = request.source, self.key_for(request.source)
        if rest := await asyncio.to_thread(self._current_rest, request):
            self.was_resting = True
            return _rate_limited(source, key, rest)
        url = f"{self._base_of(source)}/{request.path}"
        self._asked_for_pages |= source.is_for_browsers
        keyed_url, headers = _with_key(url, request, key)
        try:
            response = await self._fetch(keyed_url, headers, as_browser=source.is_for_browsers)
        except ReaderError as error:
            return SourceFailed(f"{source.label} could not be read ({error.kind})")
        rest = await asyncio.to_thread(self._begin_rest, request, response)
        if response.status == 200:
            if key and source.name == "github":
                # A gist is open to whoever has its address.
                self._token_was_accepted |= not request.path.startswith("gists/")
            else:
                # A redirect may have led to the sign-in page.
                self._answered_anyone |= response.url == url
            return SourceReply(response.url if keyed_url == url else url, response.headers, response.body)
        if rest and _is_refused_for_rate(response):
            return _rate_limited(source, key, rest)
        if key and source.name == "github" and response.status == 401:
            return SourceFailed(f"{source.label} rejected the configured token", response.status)
        return SourceFailed(f"{source.label} answered with status {response.status}", response.status)

    def lifetime(self, stated: float | None) -> float | None:
        """GitHub's pages are stale at once, so each new view of one would spend its quota again."""
        return max(stated, _API_MAX_AGE) if self._asked_for_pages and stated is not None else stated

    def _base_of(self, source: SiteSource) -> str:
        if not source.name:
            return source.base.rstrip("/")
        # A worker that parsed a stranger's page named the request, so where a secret goes is not its to say.
        has_secret = source.name in ("github", "stackexchange")
        return self._settings.url_of(source.name, SOURCES[source.name].base if has_secret else source.base)

    def _quota_of(self, source: SiteSource) -> str:
        """All of Wikipedia's languages share one limit, and each key has a quota of its own."""
        service = self._settings.url_of(source.name, source.name) if source.name else source.base
        return "source:" + digest_of(f"{source.name} {service} {self.key_for(source)}")

    def _method_of(self, request: SourceRequest) -> str:
        """Stack Exchange's `backoff` holds for one method, whatever its ids."""
        return f"{self._quota_of(request.source)}:{_IDS.sub('', request.path.partition('?')[0])}"

    def _current_rest(self, request: SourceRequest) -> Rest | None:
        rest = self._rests.current(self._quota_of(request.source))
        if rest is None and request.source.name == "stackexchange":
            return self._rests.current(self._method_of(request))
        return rest

    def _begin_rest(self, request: SourceRequest, response: Response) -> Rest | None:
        """The last answer of a quota begins the rest too, so that no request is spent on being refused."""
        quota = self._quota_of(request.source)
        if _is_refused_for_rate(response) or _has_none_left(response):
            return self._rests.rest(quota, "throttled", _seconds_until_reset(response))
        if request.source.name != "stackexchange":
            return None
        if _LAST_OF_QUOTA.search(response.body):
            # The quota's end is not stated until a request is refused.
            return self._rests.rest(quota, "throttled", _HOUR)
        if backoff := _BACKOFF.search(response.body):
            return self._rests.rest(self._method_of(request), "throttled", float(backoff["seconds"]))
        return None


def _with_key(url: str, request: SourceRequest, key: str) -> tuple[str, dict[str, str]]:
    headers = dict(request.headers)
    if key and request.source.name == "github":
        headers["Authorization"] = f"Bearer {key}"
    elif key and request.source.name == "stackexchange":
        url += f"&key={quote(key, safe='')}"
    elif key and request.source.name == "wikipedia":
        headers["User-Agent"] = f"{PLAIN_HEADERS['User-Agent'].removesuffix(')')}; {quote(key, safe='@:/+')})"
    return url, headers


def _rate_limited(source: SiteSource, key: str, rest: Rest) -> SourceFailed:
    # The note is kept with the page, so it names the time and not how far off that is.
    until = time.strftime("%H:%M:%S", time.gmtime(rest.until))
    advice = f" ({_HIGHER_LIMITS[source.name]} raises the limit)" if source.name in _HIGHER_LIMITS and not key else ""
    return SourceFailed(f"{source.label} is rate-limited until {until} UTC{advice}", 429)


def _is_refused_for_rate(response: Response) -> bool:
    """GitHub reports its limits as 403, and Stack Exchange as 400."""
    start = response.body[:1000]
    if response.status == 403:
        return _has_none_left(response) or "retry-after" in response.headers or b"rate limit" in start
    return response.status == 429 or (response.status in (400, 502) and b"throttle_violation" in start)


def _has_none_left(response: Response) -> bool:
    return _limit_header(response, "remaining") == 0


def _seconds_until_reset(response: Response) -> float:
    if (wait := retry_after(response)) is not None:
        return wait
    if stated := _THROTTLED_FOR.search(response.body[:1000]):
        return float(stated["seconds"])
    # GitHub names the hour's end also when it refuses a burst, which is forgiven much sooner.
    if _has_none_left(response) and (reset := _limit_header(response, "reset")) is not None:
        return max(reset - time.time() if reset > _EPOCH_SECONDS else reset, 1)
    return _USUAL_REST


def _limit_header(response: Response, name: str) -> float | None:
    value = response.headers.get(f"x-ratelimit-{name}") or response.headers.get(f"ratelimit-{name}", "")
    return float(value) if re.fullmatch(r"[0-9]{1,12}(\.[0-9]+)?", value) else None
