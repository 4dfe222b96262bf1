"""A repository's front page, folders and files."""

import pytest

import reader
from extractors import Moved, NoContent, UnsupportedType
from tests.extractors.formats.pdfs import build, text
from tests.extractors.sites.github import pages
from tests.extractors.sites.github.pages import API, WEB
from tests.extractors.sites.sources import REPO, at, data, raw, saved
from tests.support import article


def test_readme_with_links_into_the_repository(read, site):
    site.add("/github_raw/port/tide/HEAD/README.md", raw("# Tide\n\n[Guide](docs/a.md) [Top](/b.md) ![Logo](logo.png)"))
    assert read(REPO).content == (
        f"# Tide\n\n[Guide]({REPO}/blob/HEAD/docs/a.md) [Top]({REPO}/blob/HEAD/b.md) "
        "![Logo](https://raw.githubusercontent.com/port/tide/HEAD/logo.png)"
    )


def entry(path, kind="file"):
    return {"name": path.rpartition("/")[2], "path": path, "type": kind, "html_url": f"{REPO}/blob/main/{path}"}


def test_a_private_readme_by_another_name_and_the_token_goes_only_to_the_api(rule, site, monkeypatch):
    monkeypatch.setenv("READER_GITHUB_TOKEN", "a-test-token")
    site.add("/github/repos/port/tide/contents", data([entry("README.rst"), entry("src", "dir")]))
    site.add("/github/repos/port/tide/contents/README.rst", raw("Tide\n====\n"))
    assert rule(REPO, token="a-test-token").source == "github"
    content = reader.read(REPO, remove_links=True).content
    assert content == "# port/tide\n\n- src/\n- README.rst\n\n## README.rst\n\n```\nTide\n====\n```"
    assert {seen.path.split("/")[1] for seen in site.seen if seen.headers["Authorization"]} == {"github"}
    assert site.seen[-1].headers["Authorization"] == "Bearer a-test-token"
    assert site.seen[-1].headers["Accept"] == "application/vnd.github.raw+json"


def test_a_folder_on_a_branch_with_a_slash(rule, site):
    site.add("/github/repos/port/tide/contents/docs?ref=release%2F1.2", data([entry("docs/a.md")]))
    assert (
        f"- [a.md]({REPO}/blob/main/docs/a.md)" in rule(f"{REPO}/tree/release/1.2/docs", token="a-test-token").markdown
    )


def test_lines_of_a_file(read, site):
    site.add("/github_raw/port/tide/main/a.py", raw("".join(f"line_{n} = {n}\n" for n in range(1, 31))))
    content = read(f"{REPO}/blob/main/a.py#L10-L12").content
    assert content.rstrip("\n") == "line_10 = 10\nline_11 = 11\nline_12 = 12"


@pytest.mark.parametrize(("name", "body"), [("a.html", article()), ("a.md?plain=1", "[a](b)\n"), ("a.json", '{"a":1}')])
def test_files_that_stay_as_they_are(rule, site, name, body):
    site.add(f"/github_raw/port/tide/main/{name.partition('?')[0]}", raw(body))
    document = rule(f"{REPO}/blob/main/{name}")
    assert (document.markdown, document.verbatim) == (body, True)


@pytest.mark.parametrize(
    ("body", "error"),
    [(b"\x7fELF", UnsupportedType), (b"", NoContent), (build([[text(72, 700, "Tides")]]), Moved)],
    ids=["binary", "empty", "pdf"],
)
def test_files_that_are_not_text(rule, site, body, error):
    site.add("/github_raw/port/tide/main/file", raw(body))
    with pytest.raises(error):
        rule(f"{REPO}/blob/main/file")


def test_a_pdf_found_through_the_api_is_read_from_the_file_server(rule, site):
    pdf = raw(build([[text(72, 700, "Tides")]]))
    site.add("/github_raw/port/tide/main/a.pdf", pdf)
    site.add(
        "/github/repos/port/tide/contents/a.pdf",
        lambda seen: pdf if ".raw" in seen.headers["Accept"] else data({"type": "file"}),
    )
    with pytest.raises(Moved) as moved:
        rule(f"{REPO}/tree/main/a.pdf", token="a-test-token")
    assert moved.value.target == f"{site.base}/github_raw/port/tide/main/a.pdf"


def test_a_folder_comes_from_its_page(rule, site):
    served = pages.folder_page(["docs/a b.md", "docs/charts/"], "<h1>Guides</h1><p>Start with the charts.</p>")
    site.add(f"{WEB}/tree/release/1.2/docs", served)
    document = rule(url := f"{REPO}/tree/release/1.2/docs")
    assert document.markdown == (
        f"# port/tide/docs\n\n- [charts/]({REPO}/tree/release/1.2/docs/charts)\n"
        f"- [a b.md]({REPO}/blob/release/1.2/docs/a%20b.md)\n\n# Guides\n\nStart with the charts."
    )
    assert len(site.seen) == 1 and saved(served, url) == document


def test_a_readme_that_the_page_does_not_render_comes_from_the_file_server(rule, site):
    site.add(f"{WEB}/tree/release/1.2", served := pages.folder_page(["README.md"]))
    site.add("/github_raw/port/tide/release/1.2/README.md", raw("A long text."))
    assert at(rule(f"{REPO}/tree/release/1.2"), "readme") == "A long text."
    assert saved(served, f"{REPO}/tree/release/1.2").partial


def test_a_readme_outside_the_top_folder_is_found_on_the_front_page(rule, site):
    files = [{"displayName": "README.md", "richText": "<p>From the .github folder.</p>"}]
    route = {"tree": {"items": []}, "overview": {"overviewFiles": files}}
    site.add(WEB, pages.page(payload={"codeViewRepoRoute": route}))
    assert rule(REPO).markdown.endswith("From the .github folder.")


def test_a_wrong_path_costs_no_quota(rule, site):
    assert rule(f"{REPO}/blob/main/src/guess.py") is None
    assert not [seen for seen in site.seen if seen.path.startswith(API)]


def test_a_saved_file_page_gives_the_file():
    served = pages.page(payload={"blob": {"rawLines": ["def depth():", "", "    return 9"]}})
    assert saved(served, f"{REPO}/blob/main/depth.py").markdown == "def depth():\n\n    return 9\n"
