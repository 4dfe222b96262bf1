"""GitLab, on its own host and on others."""

import reader
from tests.extractors.formats.pdfs import build, text
from tests.extractors.sites.sources import data, raw
from tests.support import article


def test_a_gitlab_project_in_a_subgroup(read, rule, site):
    web = "https://gitlab.com/port/tools/tide"
    project = {
        "path_with_namespace": "port/tools/tide",
        "description": "Tables",
        "readme_url": f"{web}/-/blob/main/README.md",
    }
    site.add("/gitlab/api/v4/projects/port%2Ftools%2Ftide", data(project))
    site.add("/gitlab/port/tools/tide/-/raw/main/README.md", raw("# Tide\n\n[a](a.md) ![b](b.png)"))
    assert read(web).content == f"Tables\n\n# Tide\n\n[a]({web}/-/blob/main/a.md) ![b]({web}/-/raw/main/b.png)"
    assert rule("https://gitlab.com/port/tools") is None


def test_a_file_on_a_self_hosted_gitlab(site):
    site.add("/port/tide/-/raw/main/a.py", raw("depth = 9\n"))
    url = site.add("/port/tide/-/blob/main/a.py", article(head='<meta content="GitLab" property="og:site_name">'))
    assert reader.read(url).content == "depth = 9\n"


def test_a_pdf_in_a_repository_is_read(site):
    site.add("/port/tide/-/raw/main/a.pdf", raw(build([[text(72, 700, "Tides")]])))
    url = site.add("/port/tide/-/blob/main/a.pdf", article(head='<meta content="GitLab" property="og:site_name">'))
    assert reader.read(url).content == "[Page 1]\n\nTides"
