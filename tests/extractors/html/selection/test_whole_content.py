"""Facts in the content's container stay and other stories go, in several layouts and languages."""

import pytest

import extractors
from tests.support import HTML

SENTENCES = {
    "en": [
        "The ferry to the outer islands will run twice a day from the start of spring, the operator said on Monday.",
        "Islanders have asked for a second crossing for years, because one missed boat means a night on the mainland.",
        "The new vessel carries ninety people and twelve cars, and can sail in rougher water than the old one could.",
        "Fares are to stay as they are until the autumn, when the council will look at how many have used the ferry.",
    ],
    "ru": [
        "Паром на дальние острова будет ходить дважды в день с начала весны, сообщил в понедельник перевозчик.",
        "Жители островов много лет просили о втором рейсе, ведь опоздание на паром означает ночь на материке.",
        "Новое судно берёт девяносто человек и двенадцать машин и может выходить в море при сильном волнении.",
        "Цены останутся прежними до осени, когда совет подсчитает, сколько человек воспользовалось паромом.",
    ],
    "zh": [
        "运营方周一表示，从今年春季开始，开往外岛的渡轮将每天开行两个班次，以方便居民出行。",
        "多年来岛上居民一直要求增加班次，因为一旦错过渡轮，就只能在大陆上多住一个晚上。",
        "新渡轮可以搭载九十名乘客和十二辆汽车，并且能够在风浪更大的海况下安全航行。",
        "票价在秋季之前保持不变，届时市议会将根据渡轮的实际客流量决定是否作出调整。",
    ],
}
TITLES = {"en": "A second ferry for the islands", "ru": "Второй паром на острова", "zh": "外岛渡轮将增加班次"}
OTHER = "Beekeepers in the valley report their best harvest in a decade, after a mild and unusually wet summer there."
MENU = "".join(f"<li><a href='/section/{n}'>Section {n}</a></li>" for n in range(9))
LAYOUTS = {
    "landmarks": "<nav><ul>{menu}</ul></nav><main><article><header>{head}</header>"
    "<div class='text'>{text}{end}</div>{after}</article>{beyond}</main><footer>Imprint</footer>",
    "divisions": "<div class='top'><ul>{menu}</ul></div><div class='wrap'><div class='post'>{head}"
    "{text}{end}{after}</div>{beyond}</div><div class='bottom'><a href='/imprint'>Imprint</a></div>",
}


@pytest.fixture(params=[(layout, language) for layout in LAYOUTS for language in SENTENCES], ids="-".join)
def read(request):
    layout, language = request.param
    sentences, title = SENTENCES[language], TITLES[language]

    def run(label="", head="", middle="", end="", after="", beyond=""):
        paragraphs = [f"<p>{sentences[n % 4]} {sentences[(n + 1 + n // 4) % 4]}</p>" for n in range(6)]
        text = "".join(paragraphs[:2]) + middle + "".join(paragraphs[2:4]) + middle + "".join(paragraphs[4:])
        body = LAYOUTS[layout].format(
            menu=MENU, head=f"{label}<h1>{title}</h1>{head}", text=text, end=end, after=after, beyond=beyond
        )
        html = f"<title>{title} - Sound Post</title>{body}"
        markdown = extractors.extract(html.encode(), url="https://post.example/news/ferry", content_type=HTML).markdown
        assert sentences[2] in markdown and "Section 3" not in markdown and "Imprint" not in markdown
        return markdown

    run.layout = layout
    return run


def rows(*cells):
    return "".join(f"<tr><td><a href='/port/{name}'>{name}</a></td><td>{value}</td></tr>" for name, value in cells)


FACTS = {
    "label": ({"label": "<div class='flag'>Withdrawn</div>"}, ["Withdrawn"]),
    "standfirst": ({"head": "<div class='x1'>Crossings double from 3 March.</div>"}, ["Crossings double"]),
    "standfirst as a heading": (
        {"head": "<h2>Crossings double in spring</h2><div><a href='/a'>Ann</a></div>"},
        ["Crossings double"],
    ),
    "facts as a table": (
        {"head": "<table><tr><th>Status<td>Final<tr><th>Replaces<td><a href='/7'>No. 7</a></table>"},
        ["Final", "No. 7"],
    ),
    "facts in an aside": ({"head": "<aside><dl><dt>Length<dd>41 m<dt>Crew<dd>six</dl></aside>"}, ["41 m", "six"]),
    "a note in an aside": (
        {"middle": "<aside><p>Dogs must stay in the car during the crossing.</p></aside>"},
        ["Dogs must"],
    ),
    "sources in a footer": (
        {"after": "<footer class='sources'><p>Harbour board, report 12.</p></footer>"},
        ["report 12"],
    ),
    "facts as pairs": (
        {"head": "<div>" + "".join(f"<p><i>Deck {n}</i> <i>{n}0 seats</i></p>" for n in (1, 2, 3)) + "</div>"},
        ["20 seats"],
    ),
    "closing caption": (
        {"end": "<div class='wp-caption'><img src='/m.png'><p>Both routes</p></div>"},
        ["/m.png", "Both routes"],
    ),
    "facts as lines": ({"head": "<ul><li>Length: 41 m</li><li>Crew: 6</li></ul>"}, ["41 m", "Crew: 6"]),
    "facts as boxes": (
        {
            "head": "<div>"
            + "".join(
                f"<div class='b'><div>{k}</div><div>{v}</div></div>"
                for k, v in [("Length", "41 m"), ("Crew", "six"), ("Built", "2024")]
            )
            + "</div>"
        },
        ["41 m", "six"],
    ),
    "price and stock": (
        {
            "head": "<form><div><b>1 290 Kč</b></div><div class='availability'>Skladem</div>"
            "<button>Koupit</button></form>"
        },
        ["1 290 Kč", "Skladem"],
    ),
    "closing table": (
        {
            "after": f"<div><table><tr>"
            f"<th>Port<th>Berth{rows(('Ness', 'B4'), ('Voe', 'C1'), ('Holm', 'A2'))}</table></div>"
        },
        ["Berth", "Holm", "A2"],
    ),
    "closing figure": (
        {"end": "<figure><img src='/map.png'><figcaption>Both routes</figcaption></figure>"},
        ["/map.png", "Both routes"],
    ),
    "closing picture": (
        {"end": "<div class='pic'><a href='/big.png'><img src='/map.png' alt='Map'></a></div>"},
        ["/map.png"],
    ),
    "downloads": (
        {
            "after": "<div><h3>Anhänge</h3><ul><li><a href='/a.pdf'>Fahrplan</a><li>"
            "<a href='/b.xlsx'>Tarife</a></ul></div>"
        },
        ["Anhänge", "/a.pdf", "/b.xlsx"],
    ),
    "one download": ({"end": "<p><a href='/files/times.zip'>times.zip</a></p>"}, ["/files/times.zip"]),
    "further reading": (
        {
            "end": "<h2>Literatur</h2><ul><li>"
            "<a href='https://a.example/1'>Northern ferries</a><li><a href='https://b.example/2'>Small ports</a></ul>"
        },
        ["Literatur", "a.example/1", "b.example/2"],
    ),
    "references": (
        {
            "after": "<section><h2>Zdroje</h2><ol>"
            "<li>Holm, A. (1999). Crossings. Ness Press.<li>Voe, B. (2011). Wakes. Sound 4, 1-9.</ol></section>"
        },
        ["Ness Press", "Wakes"],
    ),
    "footnote in a footer": (
        {
            "end": "<p>The old boat, which is now for sale, was built in the same yard.<sup>"
            "<a href='#n1'>1</a></sup></p>",
            "after": "<footer><p id='n1'>Since closed.</p></footer>",
        },
        ["Since closed."],
    ),
    "footnote beyond the article": (
        {
            "end": "<p>The old boat, which is now for sale, was built in the same yard.<a href='#a'>[*]</a></p>",
            "beyond": "<div class='small'><a name='a'></a><p>Since closed.</p></div>",
        },
        ["Since closed."],
    ),
    "two facts": (
        {"head": "<div><div><i>Takes</i> <i>25 min</i></div><div><i>Seats</i> <i>90</i></div></div>"},
        ["25 min", "90"],
    ),
    "a stock number": (
        {"head": "<p class='price'>12 €</p><form><button>Buy</button></form><p>No. <b class='sku'>FT-7</b></p>"},
        ["FT-7"],
    ),
    "a plain sidebar": ({"middle": "<aside class='sidebar'><h3>Limits</h3><p>Vans up to 3 t.</p></aside>"}, ["3 t"]),
    "a grid of divisions": (
        {"middle": "<div><div><div>Deck</div><div>Cars</div></div><div><div>Lower</div><div>twelve</div></div></div>"},
        ["Deck", "Lower"],
    ),
    "a short warning": ({"middle": "<div class='notice'>Mind the gap.</div>"}, ["Mind the gap."]),
    "a note in a popup": ({"middle": "<div class='footnote-popup'>Bicycles go free.</div>"}, ["Bicycles go"]),
    "closing links": ({"end": "<ul><li><a href='/get/a'>Android</a><li><a href='/get/i'>iPhone</a></ul>"}, ["/get/i"]),
    "a line under a picture": (
        {"end": "<p><img src='/r.png'></p><p><i>Both routes</i></p>"},
        ["/r.png", "Both routes"],
    ),
    "a linked fact": (
        {"head": "<div><p>Sails: daily</p><p>From: <a href='/quay'>the north quay</a></p></div>"},
        ["daily", "north quay"],
    ),
    "a status": ({"head": "<span class='pill'>Suspended</span>"}, ["Suspended"]),
    "closing questions": (
        {"end": "<h2>Questions</h2><details><summary>Dogs?</summary><p>On deck only.</p></details>"},
        ["Questions", "Dogs?", "On deck only."],
    ),
    "a closing figure in a box": ({"end": "<div><div>41 m</div><div>bow to stern</div></div>"}, ["41 m", "to stern"]),
    "a correction": ({"after": "<div class='correction'>It carries twelve cars, not ten.</div>"}, ["not ten"]),
    "a section of one link": (
        {"middle": "<h2>Timetable</h2><p><a href='/times'>All times</a></p><h2>More</h2>"},
        ["Timetable", "All times"],
    ),
}


@pytest.mark.parametrize(("parts", "facts"), FACTS.values(), ids=FACTS)
def test_a_fact_in_the_contents_container_stays(read, parts, facts):
    markdown = read(**parts)
    assert [fact for fact in facts if fact not in markdown] == []


def test_a_warning_stays_under_each_step(read):
    warning = (
        "<div class='box'><p>Never stand on the ramp while it moves, and keep children beside you on deck.</p></div>"
    )
    assert read(middle=warning).count("Never stand on the ramp") == 2


def test_a_heading_goes_with_the_furniture_under_it(read):
    markdown = read(
        end="<h2>Spread the word</h2><div class='share'><a href='/s1'>Post</a> <a href='/s2'>Mail</a></div>"
    )
    assert "Spread the word" not in markdown and "Mail" not in markdown


@pytest.mark.parametrize("name", ["related-list", "c7"])
def test_teasers_after_the_text_go(read, name):
    cards = "".join(
        f"<div class='i'><h3><a href='/news/{n}'>Honey harvest breaks record {n}</a></h3><p>{n}. {OTHER}</p></div>"
        for n in range(3)
    )
    assert "Beekeepers" not in read(end=f"<div class='{name}'>{cards}</div>")


def test_a_preloaded_next_article_goes(read):
    story = "<h1>Honey harvest breaks record</h1>" + "".join(f"<p>{n}. {OTHER} {OTHER}</p>" for n in range(9))
    twin = f"<article>{story}</article>" if read.layout == "landmarks" else f"<div class='post next'>{story}</div>"
    assert "Beekeepers" not in read(beyond=twin)


STORY = "".join(f"<p>{sentence} {sentence[::-1]}</p>" for sentence in SENTENCES["en"])
HONEY = "".join(f"<p>{n}. {OTHER} {OTHER[::-1]}</p>" for n in range(3))
SEQUELS = {
    "a twin named as a story": ("entry", "entry", "<h2>Honey harvest</h2>", False),
    "a twin with a linked headline": ("x7", "x7", "<p>Up next</p><h2><a href='/honey'>Honey harvest</a></h2>", False),
    "named as the next": ("x7", "next-article", "<div>Honey harvest</div>", False),
    "a part of an article": ("article-section", "article-section", "<h2>Honey on board</h2>", True),
    "a chapter": ("x7", "x7", "<h2><a href='#honey'>Honey on board</a></h2>", True),
    "a section about another site": ("x7", "x7", "<h2><a href='https://bees.example/'>Honey on board</a></h2>", True),
}


@pytest.mark.parametrize(("own", "later", "opening", "stays"), SEQUELS.values(), ids=SEQUELS)
def test_a_later_story_goes_and_a_later_section_stays(own, later, opening, stays):
    html = (
        f"<title>{TITLES['en']}</title><nav><ul>{MENU}</ul></nav><main><div class='{own}'><h1>{TITLES['en']}</h1>"
        f"{STORY}</div><div class='{later}'>{opening}{HONEY}</div></main>"
    )
    markdown = extractors.extract(html.encode(), url="https://post.example/news/ferry", content_type=HTML).markdown
    assert SENTENCES["en"][3] in markdown and ("Beekeepers" in markdown) == stays


def test_a_further_chapter_under_its_own_h1_stays(read):
    chapter = "<h1>What it costs</h1>" + "".join(f"<p>{n}. {SENTENCES['en'][n]} Ask on board.</p>" for n in range(4))
    assert read(end=chapter).count("Ask on board") == 4


def test_a_sidebar_in_a_table_layout_goes():
    text = "<br><br>".join(SENTENCES["ru"] * 2)
    side = "".join(
        f"<a href='/n/{n}'>Урожай мёда побил рекорд {n}</a><br>Пасечники довольны летом.<br><br>" for n in range(6)
    )
    html = (
        f"<title>{TITLES['ru']}</title><table><tr><td width=180>{side}<td><b>{TITLES['ru']}</b><br><br>{text}</table>"
    )
    markdown = extractors.extract(html.encode(), content_type=HTML).markdown
    assert SENTENCES["ru"][3] in markdown and "Пасечники" not in markdown


def test_every_card_of_a_listing_keeps_its_title():
    cards = "".join(
        f"<li class='c'><div><a href='/p/{n}'>Route {n}</a></div><p>{SENTENCES['en'][n % 4]} ({n})</p>"
        f"<div><a href='/p/{n}'>Read the whole story</a></div></li>"
        for n in range(6)
    )
    html = f"<title>Routes</title><nav><ul>{MENU}</ul></nav><h1>Routes</h1><ul>{cards}</ul>"
    markdown = extractors.extract(html.encode(), content_type=HTML).markdown
    assert [n for n in range(6) if f"[Route {n}]" not in markdown] == []


def test_a_second_article_of_another_kind_is_part_of_the_page():
    text = "".join(f"<p>{sentence} {sentence}</p>" for sentence in SENTENCES["en"])
    steps = "".join(f"<p>Step {n}. {OTHER}</p>" for n in range(8))
    html = (
        f"<title>{TITLES['en']}</title><main><article class='intro'><h1>{TITLES['en']}</h1>{text}</article>"
        f"<article class='steps'><h2>Method</h2>{steps}</article></main>"
    )
    assert "Step 7" in extractors.extract(html.encode(), content_type=HTML).markdown


SHORT_PARTS = {
    "lines of code": ("<div style='font-family:monospace'><div>crew: 6</div><div>cars: 12</div></div>", "cars: 12"),
    "a callout's title": (
        "<div class='callout'><div class='callout-header'>Before you board</div><p>Keep your ticket.</p></div>",
        "Before you board",
    ),
    "linked dates": (
        "".join(f"<a href='/day/{n}'><span>1{n}.03.2027</span> <span>{n}8 €</span></a> " for n in range(3)),
        "12.03.2027",
    ),
}
APPENDICES = {
    "files": ("<div>Files:<ul><li><a href='/a.pdf'>Times</a><li><a href='/b.doc'>Fares</a></ul></div>", "Fares"),
    "table": (f"<table><tr><th>Harbour<th>Telephone{rows(('North', '4471'), ('South', '4472'))}</table>", "4472"),
    "picture": ("<div><img src='/c.png' width=700><div>Crossings by month, 2026</div></div>", "/c.png"),
    "picture without a width": ("<div><img src='/c.png'><div>Crossings by month, 2026</div></div>", "/c.png"),
    "works as lines": ("<div><h2>Kaynakça</h2><p>Orr: Boats. Keel 2015.<p>Lund: Tides. Mast 2020.</div>", "Mast"),
    "citations": ("<div><b>Works</b><p>[1] Orr. Boats. Keel, 2015.<p>[2] Lund. Tides. Mast, 2020.</div>", "Mast"),
}


def read_old_layout(middle="", after="", head=""):
    first, *others = (f"<p>{sentence} {sentence[::-1]}</p>" for sentence in SENTENCES["en"])
    html = (
        f"<title>{TITLES['en']}</title><div id=top><ul>{MENU}</ul></div><div class=w><div class=l>"
        f"<h1>{TITLES['en']}</h1>{head}<div class=txt>{first}{middle}{''.join(others)}</div>{after}</div>"
        f"<div class=r><ul>{MENU}</ul></div></div>"
    )
    markdown = extractors.extract(html.encode(), url="https://post.example/news/ferry", content_type=HTML).markdown
    assert "Section 3" not in markdown
    return markdown


@pytest.mark.parametrize(("part", "fact"), SHORT_PARTS.values(), ids=SHORT_PARTS)
def test_a_short_part_between_paragraphs_stays(part, fact):
    assert fact in read_old_layout(middle=part)


@pytest.mark.parametrize(("part", "fact"), APPENDICES.values(), ids=APPENDICES)
def test_an_appendix_beside_the_texts_own_box_stays(part, fact):
    assert fact in read_old_layout(after=part)


def test_variants_keep_their_prices():
    head = "<form><b>$34.00</b><select><option>Single - $34.00<option>Return - $52.00</select></form>"
    assert "Return - $52.00" in read_old_layout(head=head)


HEADLINE = "<a href='/news/honey'>Honey harvest in the valley breaks every record</a>"
INSETS = {
    "announced": f"<p>Lue myös: {HEADLINE}</p>",
    "boxed": f"<div class='k2'><div>Lue myös</div><h3>{HEADLINE}</h3></div>",
    "promoted": f"<div class='promo'><div>{HEADLINE}</div><p>{OTHER}</p></div>",
}


@pytest.mark.parametrize("inset", INSETS.values(), ids=INSETS)
def test_another_storys_headline_between_paragraphs_goes(inset):
    assert "Honey" not in read_old_layout(middle=inset)


def test_a_source_on_another_site_stays():
    assert "Honey" in read_old_layout(middle=f"<p>Source: {HEADLINE.replace('/news', 'https://bees.example')}</p>")


def test_the_banner_of_a_manual_without_a_container_goes():
    html = (
        f"<title>tide_open</title><div class=nosearch><div class=tagline>Small, and never late.</div><ul>{MENU}</ul>"
        f"</div><h2>tide_open</h2><pre>int tide_open(void);</pre>{STORY}"
    )
    markdown = extractors.extract(html.encode(), content_type=HTML).markdown
    assert "int tide_open" in markdown and "never late" not in markdown


def test_a_manual_page_keeps_the_name_above_its_container():
    sections = "".join(f"<div class=sect1><h2>{name}</h2><pre>tide {name}</pre>{STORY}</div>" for name in "ABC")
    html = (
        "<title>tide(1)</title><div id=header><h1>tide(1) Manual Page</h1><h2>NAME</h2><div class=sectionbody>"
        f"<p>tide - Print the next high water</p></div></div><div id=content>{sections}</div>"
    )
    assert "next high water" in extractors.extract(html.encode(), content_type=HTML).markdown


def test_a_notice_above_the_title_stays():
    notice = "<div class='banner warning'>This timetable ended in 2024.</div>"
    html = (
        f"<title>Ferry</title><nav><ul>{MENU}</ul></nav><main>{notice}<article><h1>Ferry</h1>{STORY}</article></main>"
    )
    assert "ended in 2024" in extractors.extract(html.encode(), content_type=HTML).markdown


def test_excerpts_that_break_off_go():
    teaser = "<a href='/news/{0}'>Honey harvest breaks record {0}</a>"
    inset = f"<div>{teaser.format(0)}<p>{OTHER}…</p></div>"
    row = "".join(f"<p>{teaser.format(n)}<br>{n}. {OTHER}..</p>" for n in (1, 2))
    assert "Beekeepers" not in read_old_layout(middle=inset, after=row)


def test_a_next_story_with_its_own_address_goes():
    story = "".join(f"<p>{n}. {OTHER}</p>" for n in range(4))
    assert "Beekeepers" not in read_old_layout(after=f"<div data-url='/honey'><h1>Honey harvest</h1>{story}</div>")


def test_short_comments_in_a_tracker_stay_under_their_headings():
    changes = "".join(
        f"<div class=change><h3>Changed by user{n}</h3><div class=comment><p>{text}</p></div></div>"
        for n, text in enumerate([" ".join(SENTENCES["en"][:2]), "Works for me.", "Fixed in 5.2."])
    )
    html = f"<title>Ticket 311</title><nav><ul>{MENU}</ul></nav><main><h1>Ticket 311</h1><div>{changes}</div></main>"
    assert "Fixed in 5.2" in extractors.extract(html.encode(), content_type=HTML).markdown
