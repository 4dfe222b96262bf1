"""Research on one site."""

import gzip
import json

import pytest

from tests.reader.providers.mocks import as_json, failure, read, research
from tests.support import Reply, article

QUESTION = "How deep is the dredged channel?"
ANSWER = "The dredged channel is eleven metres deep."


def text(body):
    return Reply(body, content_type="text/plain")


def moved(url):
    return Reply(status=302, headers={"Location": url})


def linking(*links):
    return article(" ".join(f'<a href="{href}">{words}</a>.' for href, words in links), "Harbour")


@pytest.fixture
def manual(site):
    """A start page that lists forty dull pages, and a way to add further links to it."""

    def build(*links):
        dull = [(site.add(f"/docs/{n}.html", article(f"Berth {n}.")), f"Berth {n}") for n in range(40)]
        return site.add("/docs/index.html", linking(*dull, *links))

    return build


def pages_asked_for(site):
    return [seen.path for seen in site.seen if seen.path.endswith(".html")]


def test_links_are_followed_best_first_within_the_page_limit(api, site, manual):
    site.add("/docs/approach.html", linking(("deep/a.html#x", "Depth of the dredged channel")))
    url = site.add("/docs/deep/a.html", article(ANSWER, "Depths"))
    result = research(QUESTION, site=manual(("approach.html", "The channel")), max_pages=6)
    assert ANSWER in result.content
    assert url in [source.url for source in result.sources]
    assert len(pages_asked_for(site)) == len(set(pages_asked_for(site))) == result.pages_read == 6
    assert "more pages than were read" in result.render()
    assert not api.seen


def test_a_page_that_lists_others_is_tried_though_its_name_matches_nothing(site, manual):
    site.add("/docs/z.html", linking(("a.html", "channel, dredged")))
    site.add("/docs/a.html", article(ANSWER))
    assert ANSWER in research(QUESTION, site=manual(("z.html", "Index")), max_pages=3).content


def test_an_index_entry_is_about_the_entry_above_it(site, manual):
    def entry(term, target):
        return f"<li>{term}<ul><li>how it is kept, <a href={target}>Upkeep</a></li></ul></li>"

    entries = "".join(entry(f"berth {n}", f"{n}.html") for n in range(30)) + entry("dredged channel", "a.html")
    site.add("/docs/z.html", f"<title>Index</title><main><h1>Index</h1><ul>{entries}</ul></main>")
    site.add("/docs/a.html", article(ANSWER))
    assert ANSWER in research(QUESTION, site=manual(("z.html", "Index")), max_pages=3).content


def test_one_word_of_the_question_does_not_take_every_page(site):
    many = [(site.add(f"/docs/{n}.html", article(f"No. {n}.")), "buoy") for n in range(12)]
    rest = [(site.add(f"/docs/x{n}.html", article(ANSWER)), "channel") for n in range(14)]
    lines = "".join(f'<p><a href="{href}">{words}</a></p>' for href, words in many + rest)
    start = site.add("/docs/", article().replace("</article>", f"{lines}</article>"))
    assert ANSWER in research("channel buoy", site=start, max_pages=9).content


@pytest.mark.parametrize("path", ["/llms.txt", "/docs/llms.txt"])
def test_llms_txt(site, manual, path):
    site.add(path, text("# Harbour\n\n- [Notes](/docs/a.md): soundings of the dredged channel\n"))
    site.add("/docs/a.md", Reply(f"# Notes\n\n{ANSWER}", content_type="text/markdown"))
    assert ANSWER in research(QUESTION, site=manual(), max_pages=2).content


def test_sitemaps_named_by_robots_nested_and_packed(site, other_site, manual):
    url = site.add("/docs/dredged-channel/", article(ANSWER))
    inner = site.add("/m2.xml.gz", text(gzip.compress(f"<urlset><url><loc> {url} </loc></url></urlset>".encode())))
    outer = site.add("/m1.xml", text(f"<sitemapindex><sitemap><loc>{inner}</loc></sitemap></sitemapindex>"))
    site.add("/robots.txt", text(f"Sitemap: {outer}\nSitemap: {other_site.base}/map.xml"))
    assert ANSWER in research(QUESTION, site=manual(), max_pages=2).content
    assert not other_site.seen


def test_the_page_is_found_late_in_a_long_sitemap(site, manual):
    urls = [*(f"{site.base}/docs/berth-{n}" for n in range(7000)), site.add("/docs/dredged-channel", article(ANSWER))]
    site.add("/sitemap.xml", text("".join(f"<url><loc>{url}</loc></url>" for url in urls)))
    assert ANSWER in research(QUESTION, site=manual(), max_pages=2).content


def test_twin_addresses_are_read_once_and_look_alikes_each(site, manual):
    site.add("/docs/a/", article())
    site.add("/docs/a.html", article(ANSWER))
    start = manual(*((link, "dredged channel") for link in ("a/", "a/index.html", "a.md", "a.html")))
    result = research(QUESTION, site=start, max_pages=3)
    assert (ANSWER in result.content, result.unread) == (True, ())


def test_a_sphinx_search_index(site, manual):
    index = {"docnames": ["0", "a"], "titles": ["Berth", "A"], "terms": {"dredg": 1, "channel": [0, 1, 9]}}
    site.add("/docs/searchindex.js", text(f"Search.setIndex({json.dumps(index)})"))
    site.add("/docs/a.html", article(ANSWER))
    for _ in range(2):
        assert ANSWER in research(QUESTION, site=manual(("genindex.html", "Index")), max_pages=2).content
    assert site.hits("/docs/searchindex.js") == site.hits("/docs/a.html") == 1


def test_release_notes_are_read_last(site, manual):
    links = [(site.add(f"/docs/release-{n}.html", article(f"No. {n}.")), "dredged channel") for n in range(9)]
    start = manual(*links, (site.add("/docs/z.html", article(ANSWER)), "dredged channel"))
    assert ANSWER in research(QUESTION, site=start, max_pages=2).content


def test_a_mkdocs_search_index(site, manual):
    sections = [{"location": "0.html", "title": "Berth", "text": "Boats."}, {"location": "a/#x", "text": ANSWER}]
    site.add("/docs/search/search_index.json", as_json({"docs": sections}))
    site.add("/docs/a/", article(ANSWER))
    start = site.add("/docs/", article(head='<script src="search/main.js"></script>'))
    assert ANSWER in research(QUESTION, site=start, max_pages=2).content


@pytest.mark.parametrize("damaged", ["Search.setIndex({docnames:[", '{"docnames": [1], "terms": [], "objects": 3}'])
def test_damaged_guides_are_done_without(site, manual, damaged):
    for path in ("/docs/searchindex.js", "/docs/llms.txt", "/robots.txt"):
        site.add(path, text(damaged))
    site.add("/sitemap.xml", text(b"\x1f\x8bnot gzip"))
    site.add("/docs/a.html", article(ANSWER))
    assert ANSWER in research(QUESTION, site=manual(("genindex.html", "G"), ("a.html", "channel")), max_pages=3).content


def test_robots_txt_is_obeyed(site, manual):
    site.add("/robots.txt", text("\ufeffUser-agent: *\r\nDisallow: /docs/*/secret\r\nDisallow: /llms.txt\r\n"))
    start = manual((site.add("/docs/x/secret.html", article(ANSWER)), "dredged channel"))
    assert "robots.txt kept 1" in research(QUESTION, site=start, max_pages=3).render()
    assert not site.hits("/docs/x/secret.html") + site.hits("/llms.txt")


@pytest.mark.parametrize("robots", [text("User-agent: smart-fetch-reader\nDisallow: /"), Reply(status=503)])
def test_a_site_that_may_not_be_crawled(site, manual, robots):
    site.add("/robots.txt", robots)
    assert "robots.txt" in failure(research, QUESTION, site=manual()).message
    assert not pages_asked_for(site)


def test_a_crawl_delay_is_kept_even_if_time_runs_out(site, manual):
    site.add("/robots.txt", text("User-agent: *\nCrawl-delay: 600"))
    assert "Time ran out" in research(QUESTION, site=manual()).render()
    assert pages_asked_for(site) == ["/docs/index.html"]


def test_the_crawl_stays_in_its_folder(site, other_site, manual):
    outside = [site.add("/blog/a.html", article(ANSWER)), other_site.add("/docs/a.html", article(ANSWER))]
    gone = site.add("/docs/moved.html", moved(site.add("/b.html", article(ANSWER))))
    start = manual(*((link, "dredged channel") for link in (*outside, gone, "chart.png", "mailto:a@b.example")))
    site.add("/docs", Reply(status=301, headers={"Location": start}))
    assert ANSWER not in research(QUESTION, site=f"{site.base}/docs", max_pages=4).content
    assert not site.hits("/blog/a.html") + site.hits("/docs/chart.png") + len(other_site.seen)


@pytest.mark.parametrize("forward", [moved, '<meta http-equiv=refresh content="0; url={}">'.format])
def test_no_redirect_leads_to_a_forbidden_page_or_another_site(site, other_site, manual, forward):
    site.add("/robots.txt", text("User-agent: *\nDisallow: /docs/b"))
    forbidden = site.add("/docs/b.html", article(ANSWER))
    start = site.add("/docs/a.html", forward(forbidden))
    site.add("/docs/c.html", forward(other_site.add("/docs/c.html", article(ANSWER))))
    site.add("/llms.txt", moved(forbidden))
    result = research(QUESTION, site=manual(("a.html", "channel"), ("c.html", "channel")), max_pages=3)
    assert [each.kind for each in result.unread] == ["access_wall"] * 2
    assert "robots.txt" in failure(research, QUESTION, site=start).message
    assert not site.hits("/docs/b.html") + len(other_site.seen)


def test_a_forbidden_markdown_edition_is_not_fetched(site):
    site.add("/robots.txt", text("User-agent: *\nDisallow: /*.md"))
    start = site.add("/docs/", article(ANSWER, head='<link rel=alternate type=text/markdown href="a.md">'))
    assert ANSWER in research(QUESTION, site=start).content
    assert not site.hits("/docs/a.md")
    read(start)
    assert site.hits("/docs/a.md")


def test_a_cached_redirect_to_a_forbidden_page_is_not_quoted(site, manual):
    site.add("/robots.txt", text("User-agent: *\nDisallow: /docs/b"))
    start = site.add("/docs/a.html", moved(site.add("/docs/b.html", article(ANSWER))))
    read(start, list_links=True)
    assert ANSWER not in research(QUESTION, site=manual(("a.html", "channel")), max_pages=2).content
    assert "robots.txt" in failure(research, QUESTION, site=start).message


def test_a_site_that_has_moved_is_asked_for_its_robots_txt_first(site, other_site):
    start = site.add("/docs/", moved(other_site.add("/manual/", article(ANSWER))))
    result = research(QUESTION, site=start)
    assert (ANSWER in result.content, result.unread) == (True, ())
    assert [seen.path for seen in other_site.seen[:2]] == ["/robots.txt", "/manual/"]
    other_site.add("/manual/", moved(start))
    assert failure(research, QUESTION, site=start, refresh=True).kind == "too_many_redirects"


def test_a_start_page_that_fails(monkeypatch, site):
    assert failure(research, QUESTION, site=f"{site.base}/docs/").kind == "http_status"
    monkeypatch.delenv("READER_ALLOW_HOSTS")
    assert failure(research, QUESTION, site=f"{site.base}/docs/").kind == "blocked_address"


@pytest.mark.parametrize("options", [{"provider": "duckduckgo"}, {"recency": "day"}])
def test_search_options_do_not_apply(site, options):
    assert failure(research, QUESTION, site=site.base, **options).kind == "invalid_option"
