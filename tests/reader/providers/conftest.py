import os

import pytest

from reader._net.dns import Resolver
from tests.support import Site


@pytest.fixture(autouse=True)
def api(clean_environment, monkeypatch, tmp_path):
    """The providers' mock. The default provider points at it, and no real host or credential can be found."""
    for name in list(os.environ):
        if name.startswith(("VERTEX_", "GOOGLE_", "GCE_", "CLOUDSDK_", "SERPAPI_", "WIGOLO_")):
            monkeypatch.delenv(name)

    async def resolve_nothing(self, host):
        return []

    monkeypatch.setattr(Resolver, "resolve", resolve_nothing)
    monkeypatch.setenv("NO_GCE_CHECK", "true")
    monkeypatch.setenv("CLOUDSDK_CONFIG", str(tmp_path / "gcloud"))
    with Site() as server:
        monkeypatch.setenv("READER_DUCKDUCKGO_URL", server.base)
        yield server


@pytest.fixture
def public(monkeypatch):
    """A site that the reader takes for http://docs.example.com, since it is also the proxy."""
    with Site() as server:
        monkeypatch.setenv("READER_PROXY", server.base)
        monkeypatch.setenv("READER_NO_PROXY", "127.0.0.1")

        def add(path, page):
            server.add(f"http://docs.example.com{path}", page)
            return f"http://docs.example.com{path}"

        yield add
