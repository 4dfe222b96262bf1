import pytest

from tests.support import article, cli, json_lines


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_lists_as_people_save_them(site, tmp_path, encoding):
    a, b, c, d = (site.add(f"/{name}", article()) for name in "abcd")
    listing = f'URL\r\n# Reading\r\n{a}  \r\n\r\n- {b} # later\r\n"{c}",\r\n{a}\r\n2. [Four]({d})'.encode(encoding)
    (tmp_path / "urls.txt").write_bytes(listing)
    for done in (
        cli("fetch", "-f", "json", "--input", tmp_path / "urls.txt"),
        cli("fetch", "-f", "json", stdin=listing),
    ):
        assert ([line["url"] for line in json_lines(done)], done.returncode) == ([a, b, c, d], 0)


def test_a_spreadsheet_gives_its_url_column(site):
    url = site.add("/?id=5", article())
    done = cli("fetch", "-f", "json", stdin=f'Title;URL;Note\r\n"Tides; spring";{url};read\r\n;;\r\n'.encode())
    assert [line["url"] for line in json_lines(done)] == [url]
