"""Mocks of the services that need no key. Each holds a client to the service's contract and to its limits."""

import json
import threading
import time

from tests.reader.providers.mocks import as_json, asked, duck_page
from tests.support import Reply

CHALLENGE = Reply('<form id="challenge-form"></form>', 202)
SALES_PITCH = "Agents can pay here to continue"
HOUR, DAY = 3600, 86_400


class Service:
    """`limits` are pairs of a count and the seconds within which it is allowed. Set `urls` to change the results."""

    name = path = ""

    def __init__(self, monkeypatch, site, clock=time, limits=()):
        self.clock, self.limits = clock, limits
        self.urls = [f"https://{self.name}.example/{n}" for n in range(10)]
        self.excerpt = "About tides."
        self.reply = None
        """If set, it is sent in place of any results."""
        self.seen, self.served = [], []
        self._lock = threading.Lock()
        monkeypatch.setenv(f"READER_{self.name.upper()}_URL", f"{site.base}/{self.name}")
        site.add(f"/{self.name}{self.path}", self._route)

    def _route(self, seen):
        with self._lock:
            self.seen.append(seen)
            now = self.clock.time()
            spent = [
                (count, span) for count, span in self.limits if sum(now - at < span for at in self.served) >= count
            ]
            if refusal := self.reply or self.refuse(
                seen, now, max((self.served[-n] + s - now for n, s in spent), default=0)
            ):
                return refusal
            self.served.append(now)
            return self.answer(seen)


class DuckDuckGo(Service):
    """A request too many blocks the address for half an hour, and any request in that time renews the block."""

    name, path = "duckduckgo", "/html/"

    def __init__(self, monkeypatch, site, clock=time):
        super().__init__(monkeypatch, site, clock, limits=((1, 10), (10, 600)))
        monkeypatch.delenv("READER_DUCKDUCKGO_PACED")
        self.blocked_until = 0
        self.challenges = 0

    def refuse(self, seen, now, wait):
        like_a_browser = seen.headers["Origin"] and seen.headers["Sec-Fetch-Site"] == "same-origin"
        if wait or now < self.blocked_until or not like_a_browser:
            self.blocked_until = now + 1800
            self.challenges += 1
            return CHALLENGE
        return Reply("Too long", 400) if len(asked(seen)["q"]) > 499 else None

    def answer(self, seen):
        more = "<form><input type=submit value=Next><input type=hidden name=vqd value=4-1></form>"
        return duck_page(f"{url}/later" if "vqd" in asked(seen) else url for url in self.urls) + more * bool(self.urls)


class Tavily(Service):
    name, path = "tavily", "/search"

    def refuse(self, seen, now, wait):
        keyless = seen.headers["X-Tavily-Access-Mode"] == "keyless"
        if keyless == ("Authorization" in seen.headers):
            return as_json({"detail": {"error": "Unauthorized: missing or invalid API key."}}, 401)
        if len(asked(seen)["query"]) > 400:
            return as_json({"detail": {"error": "Query is too long."}}, 400)
        if wait and keyless:
            code = "hourly_cap_reached" if wait <= HOUR else "daily_cap_reached"
            return as_json({"error": {"code": code, "message": SALES_PITCH, "retry_after_seconds": wait}}, 429)
        return None

    def answer(self, seen):
        return as_json({"results": [{"title": "Page", "url": url, "content": self.excerpt} for url in self.urls]})


def tool_reply(stream=True, **message):
    message = {"jsonrpc": "2.0", "id": 1, **message}
    progress = {"jsonrpc": "2.0", "method": "notifications/progress", "params": {}}
    events = "".join(f"event: message\r\ndata: {json.dumps(each)}\r\n\r\n" for each in (progress, message))
    return Reply(events, content_type="text/event-stream") if stream else as_json(message)


def text_result(text, **more):
    return {"content": [{"type": "text", "text": text}], **more}


def arguments_of(seen):
    return asked(seen)["params"]["arguments"]


class ToolServer(Service):
    path = "/mcp"

    def refuse(self, seen, now, wait):
        if not all(kind in seen.headers["Accept"] for kind in ("application/json", "text/event-stream")):
            return as_json({"error": {"code": -32000, "message": "Not Acceptable"}}, 406)
        call = asked(seen)
        if (call["jsonrpc"], call["method"], call["params"]["name"]) != ("2.0", "tools/call", self.tool):
            return tool_reply(error={"code": -32601, "message": "Unknown tool"})
        if not self.accepts(seen, **arguments_of(seen)):
            return tool_reply(result=text_result("Invalid arguments", isError=True))
        return self.limited if wait else None


class Parallel(ToolServer):
    name, tool = "parallel", "web_search"
    limited = as_json({"error": {"message": SALES_PITCH}}, 429)

    def accepts(self, seen, objective, search_queries, session_id):
        return len(objective) <= 5000 and max(map(len, search_queries)) <= 200 and len(session_id) < 100

    def answer(self, seen):
        found = {"results": [{"url": url, "title": None, "excerpts": [self.excerpt]} for url in self.urls]}
        return tool_reply(stream=False, result=text_result(json.dumps(found), structuredContent=found))


class Exa(ToolServer):
    name, tool = "exa", "web_search_advanced_exa"
    limited = tool_reply(result=text_result(SALES_PITCH, _meta={"ai.exa/rateLimited": True}))
    optional = frozenset(
        {
            "includeDomains",
            "excludeDomains",
            "startPublishedDate",
            "enableHighlights",
            "highlightsMaxCharacters",
            "textMaxCharacters",
        }
    )

    def accepts(self, seen, query, **rest):
        enabled = seen.path.endswith(f"?tools={self.tool}")
        return (
            enabled and 1 <= rest.pop("numResults") <= 100 and set(rest) <= self.optional and None not in rest.values()
        )

    def answer(self, seen):
        found = {"results": [{"url": url, "title": "Page", "highlights": [self.excerpt]} for url in self.urls]}
        empty = "No search results found. Please try a different query or adjust your filters."
        return tool_reply(result=text_result(json.dumps(found) if self.urls else empty))
