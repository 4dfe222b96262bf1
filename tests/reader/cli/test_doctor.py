import json
import os
import re
import subprocess
import sys

import pytest
from click.testing import CliRunner

from reader._cli.doctor import command
from tests.support import ROOT, cli


def examine():
    outcome = CliRunner().invoke(command, ["--format", "json"], catch_exceptions=False)
    faults = [check for check in json.loads(outcome.stdout)["checks"] if check["state"] == "fault"]
    assert outcome.exit_code == bool(faults)
    return {check["subject"]: check["detail"] for check in faults}


def test_a_sound_install_passes_and_shows_no_key(monkeypatch):
    monkeypatch.setenv("READER_BRAVE_KEY", "very-secret")
    monkeypatch.setenv("READER_TIMEOUTS", "3")
    done = cli("doctor")
    assert done.returncode == 0, done.stdout
    for expected in ("0 pages", "except 127.0.0.1", "brave", "READER_TIMEOUTS is not a setting", "browser"):
        assert expected in done.stdout
    assert "very-secret" not in done.stdout + done.stderr


def test_a_wrong_setting_is_named(monkeypatch):
    monkeypatch.setenv("READER_TIMEOUT", "soon")
    assert "READER_TIMEOUT" in examine()["settings"]


def test_a_cache_that_cannot_be_written(monkeypatch, tmp_path):
    (tmp_path / "file").touch()
    monkeypatch.setenv("READER_CACHE_DIR", str(tmp_path / "file" / "cache"))
    assert list(examine()) == ["cache"]


def test_a_provider_that_is_enabled_without_its_key(monkeypatch):
    monkeypatch.setenv("READER_SEARCH_PROVIDERS", "brave")
    assert "brave.key" in examine()["brave"]


def test_an_absent_extra_is_a_fault_only_when_the_settings_need_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    assert examine() == {}
    monkeypatch.setenv("READER_SEMANTIC", "true")
    assert list(examine()) == ["semantic"]


def test_a_broken_dependency_is_a_finding(monkeypatch):
    monkeypatch.setitem(sys.modules, "pypdfium2", None)
    assert "pypdfium2" in examine()["install"]


@pytest.fixture(params=["ImportError", "OSError", "AttributeError"])
def broken_curl(request, monkeypatch, tmp_path):
    (tmp_path / "curl_cffi.py").write_text(f"raise {request.param}('wrong ELF class')")
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join([str(tmp_path), str(ROOT)]))


def test_a_curl_that_fails_on_import_is_a_fault(broken_curl):
    done = cli("doctor")
    assert done.returncode == 1
    assert "fault   install    curl_cffi cannot be loaded: wrong ELF class" in done.stdout


def test_a_curl_that_fails_on_import_fails_the_check_that_pi_runs_after_installing(broken_curl):
    source = (ROOT / "pi" / "smart-fetch-reader" / "environment.ts").read_text()
    check = re.search(r"FIRST_USE = `([^`]*)`", source)[1]
    done = subprocess.run([sys.executable, "-c", check], capture_output=True, text=True)
    assert done.returncode == 1
    assert "wrong ELF class" in done.stderr
