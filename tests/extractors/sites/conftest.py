import asyncio
from contextlib import aclosing
from dataclasses import replace
from http.client import HTTPConnection

import pytest

import reader
from extractors import ExtractOptions
from extractors.sites import SOURCES
from reader._deadline import Deadline
from reader._net.messages import Response
from reader._pipeline.site_rules import read_site
from reader._pipeline.sources import Sources
from reader._pipeline.stores import open_store
from reader._settings import load_settings
from reader._workers.pool import Workers


@pytest.fixture(autouse=True)
def mocked_sources(clean_environment, monkeypatch, site):
    for name in SOURCES:
        monkeypatch.setenv(f"READER_{name.upper()}_URL", f"{site.base}/{name}")


@pytest.fixture
def rule(site):
    """`read_site` alone, for outcomes after which the pipeline would go on to the real site."""

    async def fetch(url, headers, as_browser):
        assert url.startswith(site.base)
        connection = HTTPConnection("127.0.0.1", site.server_port)
        connection.request("GET", url.removeprefix(site.base), headers=headers)
        with connection.getresponse() as reply:
            names, body = {name.lower(): value for name, value in reply.getheaders()}, reply.read()
        connection.close()
        return Response(url, reply.status, names, body)

    def run(url, token=None, page=None, fetch=fetch, isolated=False, **options):
        settings = replace(load_settings(), github_token=token)

        sources = Sources(fetch, settings, open_store(settings))

        async def main():
            async with aclosing(Workers(isolated=isolated)) as workers:
                return await read_site(url, ExtractOptions(**options), sources, workers, Deadline(60), page)

        return asyncio.run(main())

    return run


@pytest.fixture
def read(rule):
    """The whole pipeline, once it is certain that the rule answers and nothing will leave loopback."""

    def run(url, **options):
        assert hasattr(rule(url.partition("#")[0]), "markdown")
        return reader.read(url, **options)

    return run
