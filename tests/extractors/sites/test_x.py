"""A post on X, against a mock of its oEmbed service."""

import pytest

from tests.extractors.sites.sources import asked, data


@pytest.mark.parametrize(("words", "is_cut"), [("High water.", False), ("High wa…", True)])
def test_a_post(rule, site, words, is_cut):
    html = (
        f'<blockquote class="twitter-tweet"><p lang="en">{words} <a href="https://t.co/a">pic.twitter.com/a</a></p>'
        '&mdash; Port (@port) <a href="https://twitter.com/port/status/20">March 9, 2024</a></blockquote>'
    )
    site.add("/x/oembed", data({"html": html, "author_name": "Port", "author_url": "https://twitter.com/port"}))
    document = rule("https://x.com/port/status/20/photo/1?s=46")
    assert document.markdown.startswith(f"# Post by Port (@port)\n\n2024-03-09\n\n{words} ")
    assert document.partial == is_cut and asked(site.seen[0], "url") == ["https://twitter.com/port/status/20"]
