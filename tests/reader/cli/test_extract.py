from tests.support import FIXTURES, Reply, article, cli, json_lines

MANUAL = FIXTURES / "cases" / "sphinx-linenos-table.html"


def test_extract_reads_a_file_or_standard_input_with_no_budget():
    whole = cli("extract", MANUAL, "--url", "https://docs.example/howto/drain.html")
    assert whole.stdout.startswith("# ") and "```" in whole.stdout
    assert (
        cli("extract", "-", "--url", "https://docs.example/howto/drain.html", stdin=MANUAL.read_bytes()).stdout
        == whole.stdout
    )
    long = article("<p>One more line of soundings." * 2000).encode()
    assert json_lines(cli("extract", "-", "--format", "json", stdin=long))[0]["next_offset"] is None


def test_extract_has_the_same_views_and_errors():
    section = cli("extract", MANUAL, "--section", "choosing a limit").stdout
    assert "halve the limit" in section and "def drain" not in section
    missed = cli("extract", MANUAL, "--section", "Chosing limits", "--format", "json")
    assert (missed.returncode, json_lines(missed)[0]["error"]["kind"]) == (1, "section_not_found")
    assert cli("extract", "absent.html").returncode == 2


def test_explain_writes_a_page_of_kept_and_dropped_blocks(site):
    for done in (
        cli("extract", MANUAL, "--explain"),
        cli("fetch", site.add("/", Reply(MANUAL.read_bytes())), "--explain"),
    ):
        assert done.stdout.lower().startswith("<!doctype html") and "Community showcase" in done.stdout


def test_extract_touches_no_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("READER_REDIS_URL", "not an address")
    assert cli("extract", MANUAL).returncode == 0
    assert not (tmp_path / "cache").exists()
