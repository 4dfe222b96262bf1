import random
from itertools import pairwise

import reader
from reader._markdown.blocks import Structure
from reader._views.focus import narrowed

WORDS = ["anchor", "berth", "cable", "dinghy", "ensign", "fender", "galley", "halyard", "jetty", "keel", "mast", "oar"]


def prose(seed, sentences=6):
    chance = random.Random(seed)
    return " ".join(" ".join(chance.choices(WORDS, k=9)).capitalize() + "." for _ in range(sentences))


def chapter(name, fact, level=1, number=""):
    return f"<h{level}>{number}{name}</h{level}><p>{fact}</p><p>{prose(name)}</p><p>{prose(name * 2)}</p>"


def page(body):
    return f"<!doctype html><html lang=en><body><main><article>{body}</article></main></body></html>"


def test_a_one_page_edition_and_a_print_view_neither_double_nor_crowd_out(manual):
    facts = {name: f"The {name} winch holds {tons} tons." for tons, name in enumerate(["red", "blue", "green"], 4)}
    for name, fact in facts.items():
        manual.serve(f"{name}.html", page(chapter(name, fact)))
    book = "".join(chapter(name, fact, 2, f"{at}. ") for at, (name, fact) in enumerate(facts.items(), 1))
    manual.serve("all.html", page(f"<h1>Book</h1>{book}<h2>Colophon</h2><p>It was set in Garamond.</p>"))
    manual.serve(
        "print/red.html", page(chapter("red", facts["red"]).replace("<p>", "<p><em></em>") + "<p>Printed.</p>")
    )
    manual.list("all.html", "print/red.html", *(f"{name}.html" for name in facts))
    reader.crawl(manual.root)
    research = reader.research("how many tons does a winch hold", site=manual.root)
    assert {source.url for source in research.sources} == {f"{manual.root}{name}.html" for name in facts}
    assert [research.content.count(fact) for fact in facts.values()] == [1, 1, 1]
    assert "Garamond" in reader.research("Garamond", site=manual.root).content

    del manual.site.routes["/docs/blue.html"]
    reader.crawl(manual.root)
    assert reader.research("blue winch", site=manual.root).sources[0].url == f"{manual.root}all.html"


def test_a_one_page_edition_is_known_when_all_pages_open_with_the_manuals_name(manual):
    chapters = {f"w{n}.html": chapter(f"Winch {n}", f"Winch {n} holds {n + 100} tons.", 2) for n in range(30)}
    for name, text in {**chapters, "all.html": "".join(chapters.values())}.items():
        manual.serve(name, page(f"<h1>The deck manual</h1>{text}"))
    manual.list("all.html", *chapters)
    reader.crawl(manual.root)
    for tons in (100, 115, 129):
        assert f"{manual.root}all.html" not in reader.research(f"{tons} tons", site=manual.root).render()


def test_pages_that_differ_in_one_fact_are_all_found(manual):
    for name, volts in (("alpha", 12), ("beta", 24)):
        manual.serve(
            f"{name}.html", page(chapter("Pump", f"The {name} pump needs {volts} volts.") + "<p>Dry it.</p>" * 9)
        )
    manual.list("alpha.html", "beta.html")
    reader.crawl(manual.root)
    assert "24 volts" in reader.research("beta pump volts", site=manual.root).content
    assert "12 volts" in reader.research("alpha pump volts", site=manual.root).content


def test_a_passage_has_its_pages_offset_and_the_warning_above_it(manual):
    filler = "".join(chapter(f"Part {word}", "Nothing here.", 2) for word in WORDS)
    old = f"<h2>Old radio</h2><p>Deprecated: use the beacon.</p>{chapter('Aerial', 'None.', 3) * 4}"
    url = manual.serve("long.html", page(f"<h1>Gear</h1>{filler}{old}{chapter('Tuning', 'Turn the squelch knob.', 3)}"))
    manual.list("long.html")
    reader.crawl(manual.root)
    content = reader.research("squelch", site=manual.root).content
    assert f"@{reader.read(url, max_chars=0).content.index('Turn the squelch')}\nTurn the squelch" in content
    assert "Deprecated: use the beacon." in content


def test_identifiers_slips_related_words_and_unspaced_scripts_find_their_pages(manual):
    manual.write("api.html", "Set maxRetryCount to delete a berth. 潮汐表每年春天印刷。")
    manual.list("api.html", "tides.html", "buoys.html", "locks.html")
    reader.crawl(manual.root)
    for question in ("max_retry_count", "remove", "潮汐表"):
        assert "maxRetryCount" in reader.research(question, site=manual.root).content
    assert "safe side" in reader.research("cardnial", site=manual.root).content
    assert not reader.research('zeppelin" OR *', site=manual.root).content


def test_a_folder_of_the_site_confines_research(manual):
    manual.write("api/", "The API.", "gate.html")
    manual.write("api/gate.html", "The sluice gate has a handle.")
    manual.list("locks.html", "api/")
    reader.crawl(manual.root)
    sources = reader.research("sluice gate", site=f"{manual.root}api/").sources
    assert [source.url for source in sources] == [f"{manual.root}api/gate.html"]


def test_narrowing_never_makes_neighbours_of_a_parts_distant_blocks():
    chance = random.Random(16)
    pieces = ["## Heading", "### Lower", prose(1, 12), "- `term`\n\n  " + prose(2, 20), "- item"]
    for _ in range(100):
        structure = Structure("\n\n".join(chance.choices(pieces, k=30)) + "\n")
        chosen = chance.choice(structure.blocks)
        blocks = narrowed(structure, [chosen.start]).blocks
        assert [each for each in structure.blocks if each.part is chosen.part] == [
            each for each in blocks if each.part is chosen.part
        ]
        for block, after in pairwise(blocks):
            assert block.part is not after.part or structure.blocks.index(after) == structure.blocks.index(block) + 1


def test_of_equal_answers_that_on_the_page_which_the_site_links_to_comes_first(manual):
    for name, tons in (("a", 4), ("b", 5)):
        manual.serve(f"{name}.html", page(chapter(name, f"The winch holds {tons} tons.")))
    for word in WORDS:
        manual.serve(f"{word}.html", page(chapter(word, 'It is described <a href="b.html#top">there</a>.')))
    manual.list("a.html", *(f"{word}.html" for word in WORDS))
    reader.crawl(manual.root)
    assert [source.url[-6:] for source in reader.research("winch", site=manual.root).sources] == ["b.html", "a.html"]


def test_a_named_entry_is_found_among_more_mentions_than_are_ranked(manual):
    mentions = "".join(f"<h2>Hoist, and hoist {n}</h2><p>Hoist the hoist when you hoist {n}.</p>" for n in range(300))
    manual.serve("many.html", page(mentions))
    manual.serve("api.html", page(chapter("API", "Calls.") + "<dl><dt>Sail.hoist()</dt><dd>Raises it.</dd></dl>"))
    manual.list("many.html", "api.html")
    reader.crawl(manual.root)
    assert "Raises it." in reader.research("hoist", site=manual.root, max_chars=300).content


def test_an_index_written_in_batches_and_then_updated_finds_only_what_the_pages_now_say(manual, monkeypatch):
    monkeypatch.setattr("reader._site.kept.index._POSTINGS_AT_ONCE", 20)
    for word in WORDS:
        manual.serve(f"{word}.html", page(chapter(word, f"The {word} winch is old.")))
    manual.list(*(f"{word}.html" for word in WORDS))
    reader.crawl(manual.root)
    manual.serve("keel.html", page(chapter("keel", "The capstan is new.")))
    reader.crawl(manual.root)
    assert len(reader.research("winch", site=manual.root).sources) == len(WORDS) - 1
    assert "is new" in reader.research("capstan", site=manual.root).content
