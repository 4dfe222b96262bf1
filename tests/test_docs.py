"""The manual's examples run, its links lead somewhere, and its reference is current."""

import os
import re
import shlex
import shutil
import subprocess
import sys
import time
from importlib.util import find_spec
from pathlib import Path

import pytest

from reader._settings import load_settings, user_file
from tests.reader.providers.mocks import completion, duck_page
from tests.support import FIXTURES, ROOT, Reply, article, require
from tools.loopback import free_port
from tools.write_reference import REFERENCE, reference

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
MANUAL = article(
    "A subprocess can hang when it prints a lot, so capture stdout and stderr. Set toast_tuple_target with care.</p>"
    "<h2>Configuration</h2><p>Set max_retries and timeout.</p><h3>Cache</h3><p>Entries are kept for an hour."
)


def examples(language, needed=""):
    return [
        pytest.param(block, id=f"{page.stem}-{number}")
        for page in PAGES
        for number, block in enumerate(re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.M | re.S))
        if re.search(needed, block, re.M)
    ]


@pytest.fixture
def localised(site, other_site, monkeypatch, tmp_path):
    """Turns every address in an example into one of a site that answers any path, and mocks the providers."""

    class AnyPath(dict):
        def get(self, path, default=None):
            return Reply("", 404) if path.endswith((".txt", ".xml")) else MANUAL

    site.routes = AnyPath()
    other_site.add("/html/", duck_page([site.base + "/manual"]))
    other_site.add("/v1/chat/completions", completion("It is about tides."))
    monkeypatch.setenv("READER_DUCKDUCKGO_URL", other_site.base)
    monkeypatch.setenv("READER_OPENAI_URL", other_site.base)
    monkeypatch.setenv("READER_OPENAI_MODEL", "tiny")
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    for folder in ("cases", "openapi"):
        shutil.copytree(FIXTURES / folder, tmp_path / "fixtures" / folder)
    (tmp_path / "urls.txt").write_text(site.base + "/manual\n")
    monkeypatch.chdir(tmp_path)
    return lambda example: re.sub(r"https://[\w.-]+", site.base, example)


def run(command):
    done = subprocess.run(command, shell=isinstance(command, str), capture_output=True, stdin=subprocess.DEVNULL)
    assert done.returncode == 0 and (done.stdout or ">" in command), (command, done.stderr)


# The service's examples have a test of their own below, and Vertex's need credentials.
@pytest.mark.parametrize("example", examples("sh", r"(?s)\A(?!.*(reader serve|vertex)).*^reader "))
def test_commands(example, localised):
    require(os.name == "posix", "a POSIX shell")
    for line in localised(example).splitlines():
        if line.startswith("reader "):
            run(line)


def shown_outputs():
    command_then_output = re.compile(r"^(reader extract .*)\n```\n\n```text\n((?s:.*?))^```", re.M)
    return [
        pytest.param(*found, id=page.stem)
        for page in PAGES
        for found in command_then_output.findall(page.read_text("utf-8"))
    ]


@pytest.mark.parametrize(("command", "output"), shown_outputs())
def test_the_output_that_is_shown_is_real(command, output, localised):
    assert subprocess.check_output(shlex.split(command), encoding="utf-8") == output


@pytest.mark.parametrize("example", examples("sh", "^curl "))
def test_calls_to_the_service(example, localised):
    require(shutil.which("curl") and find_spec("prometheus_client"), "curl and the server extra")
    port = free_port()
    lines = localised(example.replace("8000", str(port))).splitlines()
    start = next(line for line in lines if line.startswith("reader serve"))
    with subprocess.Popen(start.split(), stderr=subprocess.DEVNULL) as service:
        try:
            while subprocess.call(["curl", "-so", os.devnull, f"localhost:{port}/health"]) and service.poll() is None:
                time.sleep(0.1)
            for line in lines:
                if line.startswith("curl "):
                    run(line + " --fail")
        finally:
            service.terminate()


@pytest.mark.parametrize("example", examples("python", "^import (reader|extractors)"))
def test_programs(example, localised):
    run([sys.executable, "-c", localised(example) + "\nprint('done')"])


@pytest.mark.parametrize("example", examples("toml"))
def test_settings_files(example):
    user_file().parent.mkdir()
    user_file().write_text(example, "utf-8")
    assert any(source == str(user_file()) for _, source in load_settings().given.values())


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links(page):
    prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text("utf-8"))
    for path, fragment in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        headings = re.findall(r"^#+ (.*)", (page.parent / (path or page.name)).read_text("utf-8"), re.M)
        assert not fragment or fragment in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]


def test_the_reference_is_current():
    assert REFERENCE.read_text("utf-8") == reference(), "Run python -m tools.write_reference"
