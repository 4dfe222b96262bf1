import random
import shutil
import subprocess

import pytest

from extractors import extract
from tests.extractors.formats.pdfs import build, lines, rule, tagged, text
from tests.support import require

SENTENCE = "The harbour master publishes the tide tables each spring, and every pilot keeps a copy on board."
PROSE = lines(72, 760, [SENTENCE] * 3)


def tables(markdown):
    found = [block.split("\n") for block in markdown.split("\n\n") if block.startswith("|")]
    return [[[cell.strip() for cell in row[1:-1].split("|")] for row in [rows[0], *rows[2:]]] for rows in found]


def read(*pages, **more):
    return extract(build(pages, **more)).markdown


def grid(xs, ys):
    return [rule(xs[0], y, xs[-1], y) for y in ys] + [rule(x, ys[0], x, ys[-1]) for x in xs]


def placed(rows, xs, top, step, font="plain"):
    return [
        text(x, top - step * index, cell, font=font)
        for index, row in enumerate(rows)
        for x, cell in zip(xs, row, strict=True)
        if cell
    ]


DEPTHS = [["Port", "Least", "Most"], ["Dover", "4.5", "9"], ["Calais", "", "11"], ["Hull", "2", "7"]]


def test_a_grid_keeps_wrapped_cells_whole():
    page = [
        *grid([70, 170, 400], [700, 680, 640, 600]),
        *placed([("Kind", "Meaning")], (74, 174), 686, 0),
        *lines(74, 666, ["Spring", "Tide"]),
        *lines(174, 666, ["The highest of the month.", "It follows a full moon."]),
        *lines(74, 626, ["Neap"]),
        *lines(174, 626, ["The lowest."]),
    ]
    assert tables(read(PROSE + page)) == [
        [
            ["Kind", "Meaning"],
            ["Spring Tide", "The highest of the month. It follows a full moon."],
            ["Neap", "The lowest."],
        ]
    ]


def test_a_grid_parts_cells_that_only_a_space_separates():
    page = [*grid([70, 100, 130], [700, 685, 670]), text(80, 689, "Row Mass"), text(87, 674, "10 48")]
    assert tables(read(PROSE + page)) == [[["Row", "Mass"], ["10", "48"]]]


def test_merged_cells_stand_in_their_first_place():
    rules = [rule(70, y, 370, y) for y in (700, 660, 640)] + [rule(170, 680, 370, 680), rule(270, 680, 270, 640)]
    rules += [rule(x, 700, x, 640) for x in (70, 170, 370)]
    cells = [text(74, 676, "Port"), text(290, 686, "Depth"), text(174, 666, "Least"), text(274, 666, "Most")]
    cells += placed([("Dover", "4", "9")], (74, 174, 274), 646, 0)
    assert tables(read(PROSE + rules + cells)) == [[["Port", "Depth", ""], ["", "Least", "Most"], ["Dover", "4", "9"]]]


@pytest.mark.parametrize("seed", range(12))
def test_a_table_reads_alike_however_it_is_ruled_and_drawn(seed):
    chance = random.Random(seed)
    step = chance.choice([13, 18, 26])
    ys = [700 - step * index for index in range(5)]
    cells = placed(DEPTHS, (74, 174, 274), 690, step)
    rules = [
        grid([70, 170, 270, 370], ys),
        [rule(70, y, 370, y) for y in ys],
        [rule(70, y, 370, y) for y in (ys[0], ys[1], ys[-1])],
        grid([70, 170, 270, 370], [ys[0], ys[1], ys[-1]]),
        [f"70 {y} 300 0.5 re f" for y in ys] + [f"{x} {ys[-1]} 0.5 {4 * step} re f" for x in (70, 170, 270, 370)],
        [f"{x} {y} 100 {step} re S" for x in (70, 170, 270) for y in ys[1:]],
    ][seed % 6]
    chance.shuffle(cells)
    assert tables(read(PROSE + rules + cells)) == [DEPTHS]


@pytest.mark.parametrize("step", [12, 20, 29])
def test_roomy_rows_need_no_rules(step):
    assert tables(read(PROSE + placed(DEPTHS, (74, 174, 274), 690, step))) == [DEPTHS]


def test_a_table_on_its_side_is_read():
    page = ["q 0 1 -1 0 760 100 cm", *grid([70, 170, 270, 370], range(700, 619, -20))]
    page += [*placed(DEPTHS, (74, 174, 274), 686, 20), "Q"]
    assert tables(read(page)) == [DEPTHS]


def test_a_label_that_wraps_stays_with_its_figures():
    rows = [("Measure", "2025", "2026"), ("Ships that called at the", "", ""), ("northern pier", "310", "295")]
    rows += [("Pilots", "12", "14"), ("Tugs", "3", "4")]
    page = [rule(70, y, 370, y) for y in (700, 686, 634)] + placed(rows, (74, 224, 304), 690, 12.5)
    assert tables(read(PROSE + page))[0][1] == ["Ships that called at the northern pier", "310", "295"]


def test_the_rest_of_a_table_on_the_next_page_gets_its_header():
    first = placed(DEPTHS[:1], (74, 174, 274), 186, 20, "bold") + placed(DEPTHS[1:2], (74, 174, 274), 166, 20)
    pages = [*PROSE, *grid([70, 170, 270, 370], [200, 180, 160]), *first], grid([70, 170, 270, 370], [700, 680, 660])
    pages[1].extend(placed(DEPTHS[2:], (74, 174, 274), 686, 20))
    assert tables(read(*pages)) == [DEPTHS[:2], [DEPTHS[0], *DEPTHS[2:]]]


@pytest.mark.parametrize(
    "page",
    [
        [
            rule(72, 775, 540, 775),
            *PROSE,
            *placed([("•", "High"), ("•", "Low")], (72, 100), 700, 12),
            rule(72, 50, 540, 50),
        ],
        ["60 700 480 80 re S", *PROSE],
        [*PROSE, *placed([("IV.", "Tides"), ("V.", "Currents"), ("VI.", "Winds")], (72, 110), 700, 12)],
        [*PROSE, *grid(range(70, 400, 40), range(400, 700, 40)), text(120, 500, "flood"), text(300, 600, "ebb")],
        [
            *PROSE,
            *(
                f"BT /plain 10 Tf 18 Tw 72 {700 - 12 * n} Td ({row}) Tj 0 Tw ET"
                for n, row in enumerate(["and so the", "tide ran out", "of the bay"])
            ),
        ],
    ],
    ids=["between running rules", "in a frame", "a list", "a chart", "justified"],
)
def test_what_is_no_table(page):
    assert not tables(read(page))


def test_tags_give_headings_and_tables_that_the_layout_does_not_show():
    cells = [(72, 640, "Port"), (96, 640, "Depth"), (72, 600, "Hull"), (96, 600, "7 m at"), (96, 588, "low water")]
    page = [tagged(0, text(72, 700, "Depths")), *(tagged(n, text(*cell)) for n, cell in enumerate(cells, 1))]
    table = "Table", ("TR", ("TH", 1), ("TH", 2)), ("TR", ("TD", 3), ("TD", ("P", 4), ("P", 5)))
    markdown = read(PROSE + page, tags=[("H1", 0), table])
    assert "\n# Depths\n" in markdown
    assert tables(markdown) == [[["Port", "Depth"], ["Hull", "7 m at low water"]]]


@pytest.mark.parametrize("empty", [[("TD",)], []], ids=["tagged", "left out"])
def test_an_empty_cell_moves_no_figure_to_another_column(empty):
    marks, page, rows = iter(range(99)), [], []
    for index, row in enumerate(DEPTHS):
        rows.append(["TR"])
        for x, cell in zip((74, 174, 274), row, strict=True):
            mark = next(marks)
            page.append(tagged(mark, text(x, 690 - 50 * index, cell)))
            rows[-1] += [("TD", mark)] if cell else empty
    assert tables(read(PROSE + page, tags=[("Table", *rows)])) == [DEPTHS]


PRINTED = f"""<meta charset=utf-8><style>
  td, th {{ padding: 5px 12px }} table {{ border-collapse: collapse; width: 450px; text-align: left }}
  .grid :is(td, th) {{ border: 1px solid }} .lined :is(td, th) {{ border-bottom: 1px solid }}
</style><h1>Limits</h1><p>Up to 10<sup>7</sup> rows on 3 m<sup>2</sup>, from the 4<sup>th</sup> day.
<table class=grid><tr><th rowspan=2>Name<th colspan=2>Range<tr><th>Least<th>Most
<tr><td>burst<td><td>20<tr><td>timeout<td>1<td>60</table>
<h2>Options</h2><table class=lined><tr><th>Option<th>Type<th>Meaning
<tr><td><code>retries</code><td>int<td>{SENTENCE}<tr><td><code>quiet</code><td>bool<td>print nothing
<tr><td><code>mode</code><td>str<td>fast or slow</table>"""


@pytest.mark.parametrize("flags", [[], ["--disable-pdf-tagging"]], ids=["tagged", "untagged"])
def test_a_page_that_chromium_printed(flags, tmp_path):
    require(shutil.which("chromium"), "Chromium")
    (tmp_path / "page.html").write_text(PRINTED)
    command = ["chromium", "--headless", "--no-sandbox", "--host-resolver-rules=MAP * ~NOTFOUND", *flags]
    command += [f"--user-data-dir={tmp_path}/profile", "--no-pdf-header-footer", "--print-to-pdf=page.pdf", "page.html"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True, timeout=120)

    markdown = extract((tmp_path / "page.pdf").read_bytes()).markdown

    assert "# Limits\n\nUp to 10^7 rows on 3 m^2, from the 4th day.\n" in markdown
    assert "\n## Options\n" in markdown
    assert tables(markdown) == [
        [["Name", "Range", ""], ["", "Least", "Most"], ["burst", "", "20"], ["timeout", "1", "60"]],
        [
            ["Option", "Type", "Meaning"],
            ["retries", "int", SENTENCE],
            ["quiet", "bool", "print nothing"],
            ["mode", "str", "fast or slow"],
        ],
    ]


@pytest.mark.parametrize("seed", range(60))
def test_no_word_is_lost_or_doubled_whatever_is_drawn_and_tagged(seed):
    chance = random.Random(seed)
    xs, ys = range(70, 520, 75), range(660, 300, -18)
    places = chance.sample([(x, y) for x in xs for y in ys], chance.randrange(5, 90))
    words = [f"{chance.choice(['w', 'W', '7'])}{n}x" for n in range(len(places))]
    page = [tagged(n, text(x + chance.choice([4, 4, 20]), y + 5, words[n])) for n, (x, y) in enumerate(places)]
    for _ in range(chance.randrange(30)):
        (left, right), (low, high) = sorted(chance.sample(xs, 2)), sorted(chance.sample(ys, 2))
        shapes = [rule(xs[0], low, xs[-1], low), rule(left, low, right, low), rule(left, low, left, high)]
        page.append(chance.choice([*shapes, f"q 0.9 g {left} {low} {right - left} {high - low} re f Q"]))
    marks = iter(range(len(places)))
    rows = [("TR", *(("TD", next(marks, 0)) for _ in range(chance.randrange(4)))) for _ in range(chance.randrange(6))]
    tags = [("Table", *rows, ("TR", ("TD", next(marks, 0))))] if seed % 2 and len(places) > 20 else []

    written = read(PROSE + page, tags=tags).replace("<br>", " ").split()

    assert sorted(word for word in written if word.endswith("x")) == sorted(words)
