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
