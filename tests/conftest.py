import os

import pytest

from tests.support import OFFLINE_PROVIDERS, Site


@pytest.fixture(autouse=True)
def clean_environment(request, monkeypatch, tmp_path):
    """No settings but the test's own, a cache of its own, no real provider, and loopback allowed."""
    for name in list(os.environ):
        if name.startswith("READER_") or name.lower().endswith("_proxy") or name.endswith("_API_KEY"):
            monkeypatch.delenv(name)
    # That test searches for nothing, and reads the providers' addresses from a file, which variables would override.
    if request.node.name != "test_every_stored_setting_keeps_its_value":
        for name, value in OFFLINE_PROVIDERS.items():
            monkeypatch.setenv(name, value)
    monkeypatch.setenv("READER_CONFIG", str(tmp_path / "config" / "config.toml"))
    monkeypatch.setenv("READER_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setenv("READER_ALLOW_HOSTS", "127.0.0.1")


@pytest.fixture
def site():
    with Site() as server:
        yield server


@pytest.fixture
def other_site():
    with Site() as server:
        yield server
