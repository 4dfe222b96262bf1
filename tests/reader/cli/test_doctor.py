import json
import sys

from click.testing import CliRunner

from reader._cli.doctor import command
from tests.support import cli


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
