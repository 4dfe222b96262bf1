import json
import os

import pytest

import reader
from reader._settings import load_settings, user_file
from tests.support import article, cli


@pytest.fixture
def project(tmp_path, monkeypatch):
    (tmp_path / "project" / ".git").mkdir(parents=True)
    (tmp_path / "project" / "src").mkdir()
    monkeypatch.chdir(tmp_path / "project" / "src")
    user_file().parent.mkdir()
    return tmp_path / "project" / ".reader.toml"


def test_the_order_is_call_variable_project_user(project, monkeypatch):
    def browser(**given):
        return load_settings().options(given, reader.ReadOptions).browser

    assert browser() == "chrome"
    user_file().write_text('browser = "edge"')
    assert browser() == "edge"
    project.write_text('browser = "safari"')
    assert browser() == "safari"
    monkeypatch.setenv("READER_BROWSER", "firefox")
    assert (browser(), browser(browser="plain")) == ("firefox", "plain")


@pytest.mark.parametrize(
    "line",
    [
        *('allow_hosts = ["10.0.0.0/8"]', 'proxy = "http://p.test:1"', 'cache_dir = "here"', 'chromium = "./run"'),
        *('github.url = "http://p.test"', 'remote_readers = ["jina"]', "semantic = true", 'ca_bundle = "ca.pem"'),
        *(
            "max_bytes = 999_000_000",
            "timeout = 600",
            "max_chars = 0",
            "max_chars = 900_000",
            "max_timeout = 900",
            'render = "always"',
        ),
    ],
)
def test_a_project_cannot_do_the_operators_part(project, line):
    trusted = load_settings().given
    project.write_text(line)
    settings = load_settings()
    assert settings.given == trusted
    assert str(project) in settings.warnings[0] and line.split()[0] in settings.warnings[0]


def test_a_project_may_lower_a_ceiling(project):
    project.write_text("max_bytes = 1000\ntimeout = 3\nmax_chars = 500")
    settings = load_settings()
    assert (settings.max_bytes, settings.option_defaults) == (1000, {"timeout": 3, "max_chars": 500})


def test_untrusted_callers_are_held_to_the_ceilings():
    options = load_settings().options({"timeout": 9000, "max_chars": 0}, reader.ReadOptions, trusted=False)
    assert (options.timeout, options.max_chars) == (60, 1_000_000)


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("alow_hosts = []", "'alow_hosts'.*Did you mean 'allow_hosts'"),
        ('timeout = "soon"', "timeout must be a number"),
        ("timeout = nan", "timeout must be a number"),
        ("concurrency = 0", "concurrency must be at least 1"),
        ('render = "sometimes"', "render must be one of auto, always, never"),
        ('allow_hosts = ["10.0.0.0/99"]', "allow_hosts has '10.0.0.0/99'"),
        ("[github]\ntimeout = 3", "Move timeout above"),
        ('cache_dir = "C:\\Users\\me"', "single quotes"),
        ('cache_dir = "C:\\temp"', "cache_dir.*single quotes"),
        ("timeout 3", "line 1"),
        ('browser = "crome"', "browser is wrong"),
        ('search_providers = ["bravee"]', "Did you mean 'brave'"),
    ],
)
def test_a_mistake_names_the_file_and_the_key(project, text, complaint):
    user_file().write_text(text)
    with pytest.raises(reader.SettingsError, match=complaint) as caught:
        load_settings()
    assert str(user_file()) in caught.value.message


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_files_as_windows_saves_them(project, encoding):
    user_file().write_bytes('# Café\r\nallow-hosts = "a.test, b.test"\r\ntimeout = "3"\r\n'.encode(encoding))
    given = load_settings({"allow_hosts": None}).given
    assert given["timeout"] == (3.0, str(user_file()))


def test_a_running_reader_follows_a_change(site, monkeypatch):
    monkeypatch.delenv("READER_ALLOW_HOSTS")
    url = site.add("/", article())
    with pytest.raises(reader.BlockedAddress):
        reader.read(url)
    assert cli("config", "set", "allow_hosts", "127.0.0.1").returncode == 0
    assert reader.read(url).status == 200


def test_config_shows_sources_and_no_secrets(project, monkeypatch):
    user_file().write_text("# Mine\ntimeout = 5 # slow line\n")
    monkeypatch.setenv("HTTPS_PROXY", "http://me:hunter2@proxy.test:1")
    monkeypatch.setenv("READER_TIMOUT", "1")
    cli("config", "set", "github_token", stdin=b"hunter3\n")
    text, data = cli("config"), cli("config", "--format", "json")
    assert "hunter" not in text.stdout + data.stdout and "READER_TIMEOUT" in text.stderr
    rows = json.loads(data.stdout)["settings"]
    assert [rows[key]["source"] for key in ("timeout", "https_proxy", "per_host")] == [
        str(user_file()),
        "HTTPS_PROXY",
        "default",
    ]
    assert user_file().read_text() == '# Mine\ntimeout = 5 # slow line\ngithub_token = "hunter3"\n'
    assert os.name == "nt" or user_file().stat().st_mode & 0o777 == 0o600


def test_config_refuses_a_bad_value_and_can_remove_a_misspelt_key(project):
    user_file().write_text("timout = 5\n")
    assert cli("config", "set", "per_host", "many").returncode == 2
    assert cli("config", "unset", "timout").returncode == 0
    assert user_file().read_text() == ""
