"""Bugzilla, on any host."""

import reader
from tests.extractors.sites.sources import saved
from tests.support import FIXTURES

FIELDS = """<table><tr><td class="bz_show_bug_column"><table>
<tr><th><a href="page.cgi">Status</a>:</th><td><span id="static_bug_status">RESOLVED
  FIXED</span></td></tr>
<tr><th>Alias:</th><td>None</td></tr>
<tr><th>Component:</th><td>Wicks (<a href="buglist.cgi?component=Wicks">show other bugs</a>)</td></tr>
<tr><th>Blocks:</th><td><a href="show_bug.cgi?id=90">90</a></td></tr>
</table></td></tr></table>"""


def test_a_bug_has_its_fields_and_numbered_comments(site):
    page = (FIXTURES / "cases" / "bugzilla-comments.html").read_text("utf-8")
    url = site.add("/show_bug.cgi", page.replace('<div id="comments">', FIELDS + '<div id="comments">')) + "?id=88"
    assert reader.read(url).content.startswith(
        "# 88 – Wick count overflows\n\n- Status: RESOLVED FIXED\n- Component: Wicks\n"
        f"- Blocks: [90]({site.base}/show_bug.cgi?id=90)\n\n## Comment 0 by Odile Marsh (2026-03-01)\n\n```\nWith more"
    )
    assert reader.read(f"{url}#c2").content.startswith("## Comment 2 by Ines Quill")


def test_a_comment_that_the_page_hides_stays_hidden():
    page = (FIXTURES / "cases" / "bugzilla-comments.html").read_text("utf-8")
    markdown = saved(page.replace("</head>", "<style>#c1 { display: none }</style>"), "https://bugs.example/").markdown
    assert "Bram Voss" not in markdown and "Ines Quill" in markdown


def test_a_comment_in_an_unknown_form_makes_the_result_partial():
    before, _, after = (FIXTURES / "cases" / "bugzilla-comments.html").read_text("utf-8").rpartition("bz_comment_text")
    document = saved(f"{before}comment-text{after}", "https://bugs.example.org/show_bug.cgi?id=88")
    assert document.partial and "1 comment was not found" in document.notes[0]
