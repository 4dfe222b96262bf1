import json
from dataclasses import replace
from pathlib import Path

from click.testing import CliRunner

from reader._cli.fetch import command
from reader._workers.pool import Workers
from tests.support import FIXTURES, Reply, article, cli

MANUAL = FIXTURES / "cases" / "sphinx-linenos-table.html"


def test_an_output_folder_gets_whole_pages_resumably_under_safe_names(site, tmp_path):
    long = site.add("/a/..%2F..%2Fcon.txt?x=" + "y" * 400, article("<p>One more line of soundings." * 2000 + "<p>End."))
    urls, folder = [long, site.base + "/later"], tmp_path / "pages"
    assert cli("fetch", *urls, "--output", folder).returncode == 1
    site.add("/later", article())
    cli("cache", "clear")
    assert cli("fetch", *urls, "--output", folder).returncode == 0
    files = sorted(folder.iterdir())
    assert len(files) == 2 and all(file.name.count(".") == 1 and len(file.name) < 150 for file in files)
    assert "End." in files[0].read_text() and len(site.seen) == 3


def test_an_output_folder_never_gets_a_part_or_a_key(site, tmp_path):
    site.add("/manual", Reply(MANUAL.read_bytes()))
    url = site.add("/", Reply(status=301, headers={"Location": "/manual#choosing-a-limit"})) + "?token=hunter2"
    assert cli("fetch", url, "-o", tmp_path / "pages", "--section", "limit").returncode == 2
    assert cli("fetch", f"<{url}#x>", "-o", tmp_path / "pages").returncode == 0
    (file,) = (tmp_path / "pages").iterdir()
    assert "def drain" in file.read_text("utf-8") and "hunter2" not in file.name


def test_a_page_that_was_cut_is_saved_as_partial_and_finished_by_a_rerun(site, tmp_path, monkeypatch):
    extract, is_slow = Workers.extract, True

    async def cut_when_slow(*arguments):
        return replace(await extract(*arguments), hurried=is_slow)

    def save():
        outcome = CliRunner().invoke(command, [site.add("/", article()), "-o", str(tmp_path / "pages"), "-f", "json"])
        report = json.loads(outcome.stdout)
        (file,) = (tmp_path / "pages").iterdir()
        assert json.loads(file.read_text())["partial"] == report["partial"] == (".partial." in file.name)
        return outcome.exit_code, report["partial"], report["skipped"]

    monkeypatch.setattr(Workers, "extract", cut_when_slow)
    monkeypatch.setattr("reader._cli.common.stop_on_interrupt", lambda: None)
    assert save() == (1, True, False)
    is_slow = False
    assert [save(), save()] == [(0, False, False), (0, False, True)]


def test_a_file_that_was_saved_with_other_options_is_not_skipped(site, tmp_path):
    url = site.add("/", article('See <a href="/charts">the charts</a>.'))
    without, usual = (
        Path(cli("fetch", url, "-o", tmp_path, *flags).stdout.strip()) for flags in (["--remove-links"], [])
    )
    assert "/charts" in usual.read_text() and "/charts" not in without.read_text()
