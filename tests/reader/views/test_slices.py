import pickle
import random
from dataclasses import replace

import pytest

from extractors import extract
from reader._errors import SectionNotFound, UsageError
from reader._options import TOOL_RESULT_BYTES
from tests.support import article


def read_on(show, page, **options):
    results = [show(page, **options)]
    while results[-1].next_offset is not None:
        assert results[-1].next_offset > results[-1].offset
        results.append(show(page, offset=results[-1].next_offset, **options))
    return results


def test_slices_tile_any_document_at_any_budget(show, make_page, scramble):
    for seed in range(60):
        text, budget = scramble(seed), random.Random(seed).choice([1, 2, 7, 30, 100, 400])
        results = read_on(show, make_page(text, verbatim=seed % 5 == 0), max_chars=budget)
        assert "".join(result.content for result in results) == text
        assert all(0 < len(result.content) <= budget for result in results)


@pytest.mark.parametrize("word", ["word ", "設定", "👩‍💻", '"\\\n', "\x01", "<untrusted", "# h\n"])
@pytest.mark.parametrize("format", ["markdown", "json"])
def test_without_max_chars_the_whole_result_fits_a_tool(show, make_page, word, format):
    text = word * (45_000 // len(word))
    results = read_on(show, make_page(text, title="題" * 50_000, notes=("注" * 5_000,) * 9), format=format)
    assert "".join(result.content for result in results) == text
    for result in results:
        written = result.to_json() if format == "json" else result.render(framed=True)
        assert len(written.encode()) < TOOL_RESULT_BYTES


def test_the_default_budget_is_mostly_used(show):
    assert len(show("A sentence of some length.\n\n" * 2000).content) > 19_000


def test_zero_lifts_the_bound(show):
    assert len(show("word " * 10_000, max_chars=0).content) == 50_000


def test_a_slice_ends_before_a_heading_not_after_it(show, manual):
    result = show(max_chars=manual.index("Settings are") + 5)
    assert manual[result.next_offset :].startswith("## Configuration")


def test_a_cut_keeps_a_letter_with_its_marks(show):
    assert show("कि" * 50, max_chars=11).content == "कि" * 5


def test_a_slice_says_that_it_starts_inside_code_or_a_table(show, manual):
    code, table = show(offset=manual.index("tar xf")), show(offset=manual.index("| pool"))
    assert code.content.startswith("tar xf")
    assert "inside a code block" in code.notes[0]
    assert table.notes[0].endswith("| Key | Default | Meaning |")
    assert show(offset=manual.index("```sh")).notes == ()


def test_only_the_first_slice_outlines_the_rest(show):
    first, second, *_ = read_on(show, show().content, max_chars=250)
    assert "Commands" in [heading.title for heading in first.outline]
    assert "Commands" in first.render()
    assert "Commands" not in first.content
    assert second.outline == ()


def test_offsets_at_and_past_the_end(show, manual):
    assert show(offset=len(manual)).content == ""
    with pytest.raises(UsageError, match=f"{len(manual)} characters"):
        show(offset=len(manual) + 1)


@pytest.mark.parametrize(
    ("name", "first_line"),
    [
        ("install", "## Install"),
        ("## Install", "## Install"),
        ("#install", "## Install"),
        ("Commands > Cache", "### Cache\n\nPrints"),
        ("kettle>commands>cache", "### Cache\n\nPrints"),
        ("cache-1", "### Cache\n\nPrints"),
        ("--max-retries", "- **`--max-retries N`**"),
        ("connect()", "- **`kettle.connect("),
        ("kettle.connect", "- **`kettle.connect("),
    ],
)
def test_a_section_by_title_path_anchor_or_name(show, name, first_line):
    assert show(section=name).content.startswith(first_line)


@pytest.mark.parametrize(
    ("title", "name"),
    [("6.2.1. Setup", "setup"), ("6.2.1. Setup", "6.2.1"), ("Vec\\<T> > all", "Vec<T> > all"), ("网络设置", "设置")],
)
def test_titles_as_people_type_them(show, title, name):
    assert show(f"# Other\n\nno\n\n# {title}\n\nyes", section=name).content.endswith("yes")


def test_a_section_has_its_subsections_and_can_be_paged(show, manual):
    results = read_on(show, manual, section="Configuration", max_chars=90)
    wanted = manual[manual.index("## Configuration") : manual.index("## Commands")]
    assert "".join(result.content for result in results) == wanted
    assert "End of section" in results[-1].render()
    with pytest.raises(UsageError, match="outside that section"):
        show(section="Configuration", offset=3)


def test_all_matching_sections_are_named(show):
    result = show(section="cache")
    assert result.section == ("Kettle", "Configuration", "Cache")
    assert "Commands > Cache" in result.render()


def test_a_miss_offers_the_nearest_headings(show):
    with pytest.raises(SectionNotFound, match="nearest headings are 'Configuration'"):
        show(section="Configuartion")


def test_a_fragment_selects_its_entry(show, make_page, manual):
    anchors = {"kettle.connect": manual.index("- **`kettle.connect")}
    result = show(make_page(fragment="kettle.connect", anchors=anchors))
    assert result.content == manual[anchors["kettle.connect"] : manual.index("| Key")]
    assert show(make_page(fragment="user-content-install")).content.startswith("## Install")


def test_an_unknown_fragment_gives_the_page_and_a_note(show, make_page, manual):
    results = read_on(show, make_page(fragment="nowhere"), max_chars=100)
    assert "".join(result.content for result in results) == manual
    assert "#nowhere" in results[0].notes[0]


def test_an_offset_outside_the_fragment_reads_the_page(show, make_page, manual):
    assert show(make_page(fragment="install"), offset=manual.index("## Commands")).content.startswith("## Commands")


@pytest.mark.parametrize(("fragment", "lines"), [("L2", "b\n"), ("L2-L3", "b\nc\n"), ("L3-L99", "c\nd"), ("L9", None)])
def test_lines_of_a_verbatim_document(show, make_page, fragment, lines):
    assert show(make_page("a\nb\nc\nd", verbatim=True, fragment=fragment)).content == (lines or "a\nb\nc\nd")


def test_outline_gives_level_anchor_offset_and_size(show, make_page, manual):
    start, end = manual.index("## Install"), manual.index("## Configuration")
    result = show(make_page(anchors={"setup": start}), outline=True)
    assert result.outline[1] == ("Install", 2, "setup", start, end - start)
    assert f"## Install (offset {start}, {end - start} chars, #setup)" in result.content


def test_an_outline_gets_shallower_to_fit(show):
    result = show(outline=True, max_chars=230)
    assert [heading.title for heading in result.outline] == ["Kettle", "Install", "Configuration", "Commands"]
    assert result.hidden == 3


def test_a_flat_outline_is_paged(show):
    results = read_on(show, "".join(f"## Part {n}\n\ntext\n\n" for n in range(40)), outline=True, max_chars=300)
    assert [heading.title for result in results for heading in result.outline] == [f"Part {n}" for n in range(40)]


def test_the_outline_of_a_section_without_headings_lists_its_entries(show):
    assert "--max-retries N" in show(outline=True, section="Network").content


def test_options_that_differ_in_case_are_told_apart(show):
    assert show("- **-s**\n\n  Silent.\n\n- **-S**\n\n  Search.", section="-S").content.endswith("Search.")


def test_the_names_that_results_show_can_be_given_back(show):
    outer, inner = "The `<template>` element" + ", and more" * 30, "Slots in `<slot>`" + " and so on" * 30
    page = f"# Guide\n\n## {outer}\n\nAbout.\n\n### {inner}\n\nOtters swim.\n\n### Slots\n\nOther.\n"
    passages = show(page, query="otters")
    label = passages.content[1:].partition(" @")[0]
    listed = show(page, outline=True).outline[2].title
    assert label.count("…") == 2
    for name in (label, listed, " > ".join(passages.passages[0].section), inner):
        assert show(page, section=name).offset == page.index("###")


def test_a_title_may_itself_end_in_an_ellipsis(show):
    assert show("# Wait… for it\n\nNo.\n\n# Wait…\n\nYes.\n", section="Wait…").content == "# Wait…\n\nYes.\n"


def test_an_outline_as_text_keeps_its_levels(show):
    lines = show("# `<a>`\n\n## B\n", outline=True, format="text").content.splitlines()
    assert [line.partition(" (")[0] for line in lines] == ["# <a>", "## B"]


OVERLOADS = (
    "# Text\n\n### `join(a)`\n\nOne.\n\n### `join(a, b)`\n\nTwo.\n\n### `split(a)`\n\nOther.\n\n"
    "### `join<T>(all)`\n\nThree.\n\n# Paths\n\n### `join(path)`\n\nElsewhere.\n"
)


@pytest.mark.parametrize("max_chars", [None, 7, 30, 45])
def test_overloads_come_together_in_order(show, max_chars):
    pieces, offset = [], 0
    while offset is not None:
        result = show(OVERLOADS, section="join", offset=offset, max_chars=max_chars)
        pieces.append(result.content)
        offset = result.next_offset
    assert "".join(pieces) == "### `join(a)`\n\nOne.\n\n### `join(a, b)`\n\nTwo.\n\n### `join<T>(all)`\n\nThree.\n\n"


def test_the_offset_that_a_note_offers_chooses_that_section(show, manual):
    for page, name, text in ((OVERLOADS, "join", "Elsewhere."), (manual, "Cache", "size of the store")):
        offset = int(show(page, section=name).notes[-1].rpartition(" ")[2].rstrip(")"))
        assert text in show(page, section=name, offset=offset).content


@pytest.mark.parametrize("heading", ["Entry API", "`Entry` API", "Entry"])
def test_parentheses_ask_for_a_function(show, make_page, heading):
    text = f"# Map\n\n## {heading}\n\nProse.\n\n## Methods\n\n#### `pub fn entry(&mut self) -> Entry<K>`\n\nGets it.\n"
    assert show(make_page(text, anchors={"entry": 7}), section="entry()").content.startswith("#### `pub fn entry")


def linked(count):
    return "".join(
        f"Step {n} is like [the first](https://kettle.test/#a-long-name-for-step-{n}).\n\n" for n in range(count)
    )


def test_brief_links_make_room_for_more_of_the_page(show):
    result = show(linked(2000))
    assert linked(2000).startswith(result.content) and len(result.content) > 2 * TOOL_RESULT_BYTES
    assert 0.95 * TOOL_RESULT_BYTES < len(result.render(framed=True).encode()) < TOOL_RESULT_BYTES
    assert "](" not in result.render() and "shorten_links" not in result.to_dict()
    assert len(show(linked(2000), format="json").to_json().encode()) < TOOL_RESULT_BYTES


def test_links_are_brief_deep_in_a_list_but_never_in_code(show):
    link = "[a](https://kettle.test/#a)"
    page = f"- One\n\n  - Two\n\n    Deep {link}.\n\n```\nx\n{link}\n```\n\nAfter {link}.\n"
    assert "Deep a." in show(page, offset=page.index("    Deep")).render()
    assert show(page, offset=page.index("x\n")).render().endswith(f"x\n{link}\n```\n\nAfter a.\n")


def test_a_section_leads_to_the_types_in_its_signature(show, make_page):
    signature = (
        'pub fn <a href="#method.entry">entry</a>(&amp;mut self, key: <a href="a/Key.html">Key</a>) '
        '-&gt; <a href="enum.Entry.html">Entry</a>'
    )
    html = article(
        f'</p><h4 class="code-header">{signature}</h4><p>Gets it.</p><h4><a href="b/Key.html">Key</a></h4><p>'
    )
    document = extract(html.encode(), url="https://kettle.test/map/")
    result = show(replace(make_page(), document=document), section="entry()")
    assert result.notes == ("Types in the signature: [Entry](https://kettle.test/map/enum.Entry.html)",)


@pytest.mark.parametrize("max_chars", [None, 0, 60])
def test_a_slice_with_brief_links_can_be_pickled(show, max_chars):
    result = show("See [the tides](https://kettle.test/tides).\n\n" * 9, max_chars=max_chars)
    assert "(/tides)" in pickle.loads(pickle.dumps(result)).render()


@pytest.mark.parametrize("name", ["Map::range", "std::Map::range()", "Map.range", "Map#range"])
def test_a_member_is_found_by_its_type_s_name(show, name):
    page = "# Struct Map\n\n## `pub fn range<R>(&self, r: R)`\n\nA part.\n\n## `pub fn len(&self)`\n\nThe size.\n"
    assert show(page, section=name).content.endswith("A part.\n\n")
    with pytest.raises(SectionNotFound):
        show(page, section=name.replace("Map", "Set"))
