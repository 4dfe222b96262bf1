import io

import pytest

import reader
from reader._cli.url_list import read_urls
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


A, B = "https://a.example/x?ids=1,2", "https://b.example/y"


@pytest.mark.parametrize(
    "text",
    [
        f"{A}\n{B}",
        f"Reading list\n\nURL\n{A}\n{B}",
        f'sep=,\nTitle,URL\nOne,"{A}"\nTwo,{B}',
        f"sep=|\nTitle|URL\nOne|{A}\nTwo|{B}",
        f'Link list,,\nExported on 5 May,,\n,,\nTitle,URL,Note\nOne,"{A}",\n,,\nTwo,{B},"two\nlines"',
        f"Source;https://tool.example\nTitle;Year;Page URL\nOne;1;{A}\nTwo;2;{B}",
        f'#,Address,Website\n1,1 High St,"{A}"\n2,2 Low St,{B}',
        f"Titel;Adresse\nEins;{A}\nZwei;{B}",
        f"Adresse;Titel\n{A};Eins\n{B};Zwei",
        f"One\t{A}\nTwo\t{B}",
        f'"{A}",The first\n{B},The second',
        f'Title,URL\nOne,"{A}"\nTitle,URL\nTwo, too,{B}',
        f"| Title | URL |\n|---|---|\n| One | {A} |\n| Two | {B} |",
        f"# title, url\n{A} # one, two\n#https://c.example/\n{B} # three, four",
    ],
)
def test_the_addresses_are_found_however_the_table_is_laid_out(text):
    assert read_urls(io.BytesIO(text.encode())) == [A, B]


def test_two_columns_of_addresses_need_a_header():
    with pytest.raises(reader.UsageError, match="Columns 2 and 3"):
        read_urls(io.BytesIO(f"Name;Old;New\nOne;{A};{B}".encode()))


def test_a_header_alone_is_an_empty_list():
    assert read_urls(io.BytesIO(b"Title,URL\r\n")) == []


def test_a_code_page_matters_only_in_an_address():
    assert read_urls(io.BytesIO(f"Bücher;URL\nMüller;{B}\n".encode("cp1252"))) == [B]
    with pytest.raises(reader.UsageError, match="not UTF-8"):
        read_urls(io.BytesIO(f"Titel;URL\nA;{B}/müller\n".encode("cp1252")))
