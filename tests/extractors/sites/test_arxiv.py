"""arXiv, against a mock of its HTML edition."""

from tests.support import article


def test_arxiv_prefers_a_whole_html_edition(read, rule, site):
    paper = article("The moon raises the tides of every sea. " * 90)
    paper = paper.replace("<article>", '<article class="ltx_document">')
    site.add("/arxiv/html/2403.01234v2", paper)
    site.add("/arxiv/html/2403.00001", article().replace("<article>", '<article class="ltx_document">'))
    assert "The moon raises" in read("https://arxiv.org/pdf/2403.01234v2.pdf").content
    assert rule("https://arxiv.org/abs/2403.00001") is None
    assert rule("https://arxiv.org/abs/astro-ph/0609112") is None
