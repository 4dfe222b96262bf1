"""What the tests of search share: the providers' replies, and ways to call the reader."""

import asyncio
import json
from urllib.parse import parse_qsl, urlsplit

import pytest

import reader
from tests.support import Reply

KEY = "k3y/that+must-stay-secret"


def as_json(value, status=200, **headers):
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    return Reply(json.dumps(value), status, headers, "application/json")


def asked(seen):
    """A request's parameters, form or JSON body."""
    if seen.headers.get("Content-Type") == "application/json":
        return json.loads(seen.body)
    return dict(parse_qsl(seen.body.decode() or urlsplit(seen.path).query, keep_blank_values=True))


def rows(numbers, snippet="content", url="url", host="a.example"):
    return [{"title": f"Page {n}", url: f"https://{host}/{n}", snippet: f"About {n}"} for n in numbers]


def duck_page(urls):
    blocks = (f'<div class="web-result"><h2><a href="{url}">Page</a></h2></div>' for url in urls)
    return f'<div id="links">{"".join(blocks) or "<div class=no-results>No results.</div>"}</div>'


def completion(content, finish_reason="stop"):
    choice = {"message": {"role": "assistant", "content": content}, "finish_reason": finish_reason}
    return as_json({"model": "tiny", "choices": [choice], "usage": {"prompt_tokens": 9, "completion_tokens": 3}})


def set_up(monkeypatch, api, name, key=KEY):
    monkeypatch.setenv(f"READER_{name.upper()}_URL", api.base)
    if key and name not in ("duckduckgo", "searxng"):
        monkeypatch.setenv(f"READER_{name.upper()}_KEY", key)


def with_reader(job):
    async def main():
        async with reader.Reader() as instance:
            return await job(instance)

    return asyncio.run(main())


def search(query="tides", **options):
    return with_reader(lambda instance: instance.search(query, **options))


def research(question, **options):
    return with_reader(lambda instance: instance.research(question, **options))


def summarize(url, prompt=None, **options):
    return with_reader(lambda instance: instance.summarize(url, prompt, **options))


def read(url, **options):
    return with_reader(lambda instance: instance.read(url, **options))


def failure(call, *arguments, **options):
    with pytest.raises(reader.ReaderError) as caught:
        call(*arguments, **options)
    assert KEY not in caught.value.message
    return caught.value


def urls(result):
    return [hit.url for hit in result.results]
