"""The direction of imports, and the public surface."""

import ast

import pytest

import extractors
import reader
from tests.support import ROOT

INTERFACES = ("reader._cli", "reader._mcp", "reader._server")
NETWORK = ("curl_cffi", "socket", "urllib.request", "http.client", "httpx", "httpx2", "requests", "aiohttp")


def imports(*patterns):
    """Each (file, module) of the source, wherever in the file the import stands."""
    files = [file for pattern in patterns for file in ROOT.glob(pattern)]
    assert files
    for file in files:
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                yield from ((file.relative_to(ROOT).as_posix(), prefix + alias.name) for alias in node.names)


def users_of(modules, *patterns):
    return {file for file, name in imports(*patterns) if f"{name}.".startswith(tuple(f"{each}." for each in modules))}


def test_extractors_know_no_network_no_settings_and_nothing_of_reader():
    assert not users_of(("reader", "platformdirs", "os.environ", "asyncio", *NETWORK), "extractors/**/*.py")


def test_only_the_transport_speaks_http():
    assert users_of(set(NETWORK) - {"socket"}, "reader/**/*.py") == {"reader/_net/transport.py"}
    assert users_of(["reader._net.transport"], "reader/**/*.py") == {"reader/_net/client.py"}


def test_views_know_no_network():
    assert not users_of(("reader._net.client", "reader._reader", "reader._pipeline.acquisition"), "reader/_views/*.py")


def test_nothing_below_the_interfaces_imports_them():
    users = users_of(INTERFACES, "reader/**/*.py") - {"reader/__main__.py"}
    assert all(file.replace("/", ".").startswith(INTERFACES) for file in users)


def test_nothing_is_unpickled():
    assert not users_of(("pickle", "marshal", "shelve"), "reader/**/*.py", "extractors/**/*.py")


@pytest.mark.parametrize("package", [reader, extractors])
def test_the_public_names_are_exactly_those_exported(package):
    assert all(getattr(package, name) for name in package.__all__)
    modules = [path.stem for path in (ROOT / package.__name__).iterdir() if path.name != "py.typed"]
    assert {name for name in modules if not name.startswith("_")} <= {"markdown", "sites", "text"}
