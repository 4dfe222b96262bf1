"""Wikipedia, against a mock of its API."""

from tests.extractors.sites.sources import asked, at, data


def test_a_wikipedia_article(read, rule, site):
    html = (
        '<div class="mw-parser-output"><p>The <a href="/wiki/Moon">Moon</a> raises the tides of every sea.</p>'
        '<div class="mw-heading"><h2 id="Causes">Causes</h2></div><p>Gravity.</p><div class="navbox">Oceans</div></div>'
    )
    site.add("/wikipedia/w/api.php", data({"parse": {"title": "Tide", "text": html}}))
    assert read("https://en.wikipedia.org/wiki/AC%2FDC_tide").content.strip() == (
        "# Tide\n\nThe [Moon](https://en.wikipedia.org/wiki/Moon) raises the tides of every sea.\n\n"
        "## Causes\n\nGravity."
    )
    assert asked(site.seen[-1], "page") == ["AC/DC_tide"]
    assert at(rule("https://de.m.wikipedia.org/w/index.php?oldid=5"), "Causes").startswith("## Causes")
    for title, is_article in (("Kategorie:Gezeiten", False), ("Gezeiten: Ein Film", True)):
        site.add("/wikipedia/w/api.php", data({"parse": {"title": title, "text": html}}))
        assert bool(rule("https://de.wikipedia.org/wiki/Gezeiten")) == is_article
    site.add("/wikipedia/w/api.php", data({"error": {"code": "missingtitle"}}))
    assert rule("https://en.wikipedia.org/wiki/Nothing") is None


def test_tracking_parameters_do_not_matter_and_the_contact_is_sent(rule, site, monkeypatch):
    monkeypatch.setenv("READER_WIKIPEDIA_CONTACT", "pilot@port.example")
    site.add("/wikipedia/w/api.php", data({"parse": {"title": "Tide", "text": "<p>The sea rises.</p>"}}))
    assert rule("https://en.wikipedia.org/wiki/Tide?utm_source=chat&fbclid=1").source == "wikipedia"
    assert site.seen[-1].headers["User-Agent"].endswith("; pilot@port.example)")
