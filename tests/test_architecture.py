"""The direction of imports, and the public surface. Lazy and typing-only imports count like any other."""

import ast
from collections import defaultdict
from graphlib import CycleError, TopologicalSorter
from importlib import import_module

import pytest

import extractors
import reader
from tests.support import ROOT

LAYERS = [
    "__init__ __main__",
    "_cli _mcp _server",
    "_api _reader",
    "_search _site",
    "_pipeline",
    "_providers _browser _workers _cache _redis",
    "_views",
    "_ranking",
    "_markdown",
    "_settings",
    "_net",
    "_options _declared _result _page _codec _errors _urls _text _deadline _version",
]
"""The parts of `reader`. Each imports only from its own line and from those below."""

NETWORK = ("curl_cffi", "socket", "urllib.request", "http.client", "httpx", "httpx2", "requests", "aiohttp")
PUBLIC_MODULES = {"reader": set(), "extractors": {"indexes", "markdown", "sites", "text"}}


def module_name(file):
    return ".".join(file.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")


TREES = {
    module_name(file): ast.parse(file.read_bytes())
    for package in ("extractors", "reader")
    for file in (ROOT / package).rglob("*.py")
}


def imported_names(tree):
    """Each as a dotted path: `from a.b import c` gives `a.b.c`."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, "imports are absolute"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


IMPORTS = [(module, name) for module, tree in TREES.items() for name in imported_names(tree)]


def is_within(name, *packages):
    return any(name == package or name.startswith(f"{package}.") for package in packages)


def users_of(packages, within):
    return {module for module, name in IMPORTS if is_within(module, within) and is_within(name, *packages)}


def modules_run_by(importer, name):
    """The module that holds `name`, and the packages on the way to it that `importer` is not already inside."""
    holder = name if name in TREES else name.rpartition(".")[0]
    if holder not in TREES:
        return set()
    on_the_way = {package for package in TREES if is_within(holder, package) and not is_within(importer, package)}
    return (on_the_way | {holder}) - {importer}


def circle_in(graph):
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as error:
        return " ← ".join(error.args[1])
    return None


def part_of_reader(name):
    part = [*name.split("."), ""][1]
    return part if f"reader.{part}" in TREES else "__init__"


def test_no_modules_import_each_other_in_a_circle():
    graph = defaultdict(set)
    for module, name in IMPORTS:
        graph[module] |= modules_run_by(module, name)
    assert graph and not circle_in(graph)


def test_the_parts_of_reader_import_only_downward_and_in_no_circle():
    depth = {part: index for index, layer in enumerate(LAYERS) for part in layer.split()}
    graph, upward = defaultdict(set), []
    for module, name in IMPORTS:
        if is_within(module, "reader") and is_within(name, "reader"):
            user, used = part_of_reader(module), part_of_reader(name)
            graph[user] |= {used} - {user}
            if depth[used] < depth[user]:
                upward.append(f"{module} imports {name}")
    assert not upward
    assert not circle_in(graph)


def test_reader_uses_only_the_public_names_of_extractors():
    used = {(module, name) for module, name in IMPORTS if is_within(module, "reader") and is_within(name, "extractors")}
    assert used
    assert not {(module, name) for module, name in used if "._" in name}


def test_extractors_know_no_network_no_settings_and_nothing_of_reader():
    assert not users_of(("reader", "platformdirs", "os.environ", "asyncio", *NETWORK), within="extractors")


def test_only_the_transport_speaks_http():
    assert users_of(set(NETWORK) - {"socket"}, within="reader") == {"reader._net.transport"}
    assert users_of(["reader._net.transport"], within="reader") == {"reader._net.client"}


@pytest.mark.parametrize("part", ["reader._views", "reader._ranking", "reader._markdown"])
def test_views_know_no_network(part):
    assert not users_of(["reader._net"], within=part)


def test_nothing_is_unpickled():
    assert not [module for module, name in IMPORTS if is_within(name, "pickle", "marshal", "shelve")]


def test_no_two_classes_share_a_name():
    homes = defaultdict(list)
    for module, tree in TREES.items():
        for node in tree.body:
            if isinstance(node, ast.ClassDef) and not node.name.startswith("_"):
                homes[node.name].append(module)
    # Each error of `extractors` has a namesake, with the same meaning, in the tree of `reader`.
    shared = {name: found for name, found in homes.items() if len(found) > 1}
    assert not {name: found for name, found in shared.items() if found != ["extractors._errors", "reader._errors"]}


@pytest.mark.parametrize("package", [reader, extractors])
def test_the_public_names_are_exactly_those_exported(package):
    assert all(getattr(package, name) for name in package.__all__)
    inside = {module.split(".")[1] for module in TREES if module.startswith(f"{package.__name__}.")}
    public = {name for name in inside if not name.startswith("_")}
    assert public == PUBLIC_MODULES[package.__name__]
    assert all(import_module(f"{package.__name__}.{name}").__doc__ for name in public)
