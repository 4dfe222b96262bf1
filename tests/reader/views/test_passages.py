import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from reader._errors import SectionNotFound, UsageError
from reader._options import TOOL_RESULT_BYTES, ReadOptions
from reader._views import page_index
from reader._views.viewer import Viewer
from tests.reader.views.conftest import sections


def test_a_description_comes_with_its_signature_path_and_offset(show, manual):
    result = show(query="failed request sent again", max_chars=130)
    offset = manual.index("  How often")
    assert (
        result.content
        == f"[Configuration > Network > --max-retries N @{offset}]\n{manual[offset + 2 :].splitlines()[0]}"
    )
    assert result.passages[0][:2] == (("Kettle", "Configuration", "Network", "--max-retries N"), offset)


def test_a_row_comes_with_its_header(show):
    lines = show(query="sockets held", max_chars=130).content.splitlines()
    assert lines[1:] == ["| Key | Default | Meaning |", "| --- | --- | --- |", "| pool | 4 | Sockets held open |"]


def test_code_comes_with_its_introduction(show):
    assert "unpack it:\n\n```sh\n# not a heading\ntar xf kettle.tar\n```" in show(query="tar xf").content


def test_part_of_a_long_code_block_is_fenced(show):
    code = "".join(f"step_{n} = {n}\n" for n in range(400))
    content = show(
        f"- Run:\n\n  ```py\n  {code.replace(chr(10), chr(10) + '  ')}```\n", query="step_200", max_chars=700
    ).content
    assert content.splitlines()[1] == "```py"
    assert "\nstep_200 = 200\n" in content
    assert content.endswith("\n```\n[continues @3366]")


def test_link_targets_neither_match_nor_take_room(show):
    assert show(query="zebra").passages == ()
    assert show(query="moves files").content.endswith("See the site.")


def test_neighbours_merge_into_one_passage(show):
    result = show("# A\n\nThe otter swims.\n\nThe otter dives.\n\n# B\n\nNothing.", query="otter")
    assert result.content == "[A @5]\nThe otter swims.\n\nThe otter dives."


def test_hidden_passages_are_counted(show):
    text = sections(*(f"Otter number {n} swims." for n in range(10, 40)))
    capped = show(text, query="otter", max_matches=5)
    assert (len(capped.passages), capped.hidden) == (5, 25)
    assert "25 more" in capped.notes[-1] and "max_" not in capped.notes[-1]
    assert "max_chars" in show(text, query="otter", max_chars=100).notes[-1]
    assert show(text, query="otter", max_chars=0, max_matches=0).hidden == 0


def test_a_miss_says_what_was_searched_and_offers_the_outline(show, make_page, manual):
    result = show(query="walrus tusks")
    assert (result.content, result.hidden) == ("", 0)
    assert f"{len(manual)} characters" in result.notes[0]
    assert "## Install" in result.render()
    assert "whole_page" in show(make_page(dropped="Our walruses"), query="walrus").render()
    assert "whole_page" in show(make_page(dropped="查看价格方案"), query="价格").render()


def test_a_section_confines_the_query(show):
    assert show(query="cache", section="Commands").content.endswith("Prints the size of the store.")
    assert "elsewhere" in show(query="gateway", section="Install").render()


def test_a_verbatim_document_keeps_its_lines(show, make_page):
    code = "".join(f"def step_{n}():\n    return table[{n}](x)\n\n" for n in range(200))
    assert (
        "def step_77():\n    return table[77](x)"
        in show(make_page(code, verbatim=True), query="step_77", max_chars=700).content
    )


def test_a_tiny_budget_still_shows_the_matching_words(show):
    assert "walrus" in show("Some words go here, " * 14 + "and a walrus too.", query="walrus", max_chars=60).content


def test_views_exclude_each_other_but_blanks_do_not_count(show, manual):
    with pytest.raises(UsageError, match="query and outline"):
        show(query="a", outline=True)
    assert show(query=" ", find=("",), section="").content == manual


@pytest.mark.parametrize("format", ["markdown", "text", "html", "json"])
def test_max_chars_bounds_every_view(show, make_page, scramble, format):
    views = [{}, {"query": "word retries 設定"}, {"find": ("word", "`")}, {"outline": True}, {"diff": True}]
    for seed in range(40):
        page = make_page(scramble(seed), previous=scramble(seed + 1), verbatim=seed % 7 == 0)
        for view in views:
            budget = (1, 9, 60, 300)[seed % 4]
            assert len(show(page, format=format, max_chars=budget, **view).content) <= budget


def test_a_batch_passes_unused_room_on(make_page):
    pages = [make_page("long text. " * 9000), make_page("short"), make_page("other text. " * 9000)]
    results = Viewer().show_together(pages, ReadOptions(), reserved_bytes=1000)
    assert results[1].content == "short"
    assert min(len(results[0].content), len(results[2].content)) > 8500
    assert sum(len(result.render(framed=True).encode()) for result in results) < TOOL_RESULT_BYTES - 1000


@pytest.mark.parametrize("view", [{}, {"query": "設定"}, {"find": ("設定",)}, {"outline": True}, {"format": "json"}])
def test_a_large_batch_fits_a_tool_result(make_page, view):
    text = "".join(f"# 節{n}\n\n設定の説明{n}。\n\n" for n in range(200))
    pages = [make_page(f"{text}{n}", url=f"https://kettle.test/{n}", title="題" * 300) for n in range(30)]
    results = Viewer().show_together(pages, ReadOptions(**view))
    written = [result.to_json() if "format" in view else result.render(framed=True) for result in results]
    assert len("\n\n".join(written).encode()) < TOOL_RESULT_BYTES
    assert sum(len(result.content) for result in results) > 500


def test_a_page_without_the_section_fails_alone(make_page):
    good, bad = Viewer().show_together([make_page(), make_page("# Other", url="u")], ReadOptions(section="Install"))
    assert good.content.startswith("## Install")
    assert isinstance(bad, SectionNotFound)
    assert bad.url == "u"


def test_a_batch_gives_its_room_to_the_best_passages(make_page):
    weak = make_page(sections(*(f"The river bends {n} times." for n in range(20))))
    strong = make_page(sections(*(f"The river otter has {n} pups." for n in range(20))))
    results = Viewer().show_together([weak, strong], ReadOptions(query="river otter", max_chars=300))
    assert results[0].content == ""
    assert 250 < len(results[1].content) <= 300


def test_threads_share_a_viewer_whose_memory_is_bounded(make_page, monkeypatch):
    monkeypatch.setattr(page_index, "_MOST_CHARS", 3 * (page_index._VOCABULARY_CHARS + 4_000))
    viewer, pages = Viewer(), [make_page(f"Otter number {n} is swimming.") for n in range(8)] * 20
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda page: viewer.show(page, ReadOptions(query="swims")), pages))
    assert [result.content for result in results] == [f"[@0]\n{page.document.markdown}" for page in pages]
    assert len(viewer._page_indexes._page_indexes) == 3


def test_a_match_by_related_words_alone_says_so(show):
    assert "None of the query's words" in show("Deletes a directory.", query="wipe folder").notes[0]
    assert show("Deletes a directory.", query="directory walrus").notes[0] == "Not in the page's text: walrus."


def test_long_paths_and_many_errors_keep_within_a_tool_result(show, make_page):
    deep = "".join(f"{'  ' * depth}- **{'題' * 300}**\n\n" for depth in range(31)) + " " * 62 + "otter"
    for view in ({"query": "otter"}, {"find": ("otter",)}):
        assert (
            len(show(make_page(deep, title="題" * 500), format="json", **view).to_json().encode()) < TOOL_RESULT_BYTES
        )
    pages = [make_page("".join(f"# {'題' * 80}{n}\n" for n in range(9)))] * 40
    errors = Viewer().show_together(pages, ReadOptions(section="none"))
    assert sum(len(error.message.encode()) + 150 for error in errors) < TOOL_RESULT_BYTES


def test_a_page_that_gets_no_room_skips_nothing(make_page):
    results = Viewer().show_together([make_page("abc")] * 3, ReadOptions(max_chars=2))
    assert [len(result.content) for result in results] == [result.next_offset for result in results] == [0, 1, 1]


def test_any_mix_of_options_ends_in_a_result_or_a_typed_error(show, make_page, scramble):
    for seed in range(300):
        dice, text = random.Random(seed), scramble(seed, 60)
        scrap = scramble(-seed - 1, dice.randint(1, 3))
        page = make_page(text, fragment=dice.choice(["", scrap, "word"]), anchors={"word": dice.randint(0, len(text))})
        view = dice.choice([{"query": scrap}, {"find": (scrap,), "match": "fuzzy"}, {"outline": True}, {}])
        options = {"section": dice.choice([None, None, scrap]), "offset": dice.choice([0, dice.randint(0, len(text))])}
        with suppress(SectionNotFound, UsageError):
            result = show(page, **view, **options)
            assert "\x1b" not in result.render()
            assert all(0 <= found.offset < found.end <= len(text) for found in result.passages + result.matches)


@pytest.mark.parametrize(
    ("here", "there", "query"), [("Open the lid.", "An otter.", "the otter"), ("请存放好。", "缓存会过期。", "缓存")]
)
def test_a_match_in_another_section_does_not_make_scraps_match_in_this_one(show, here, there, query):
    result = show(f"# Here\n\n{here}\n\n# There\n\n{there}\n", section="Here", query=query)
    assert result.passages == ()
    assert "elsewhere on the page" in result.notes[1]


def test_words_that_stand_only_outside_the_section_are_named(show):
    assert show(section="Install", query="archive gateway").notes[0].startswith("Only elsewhere on the page: gateway.")
    assert show(section="Install", query="kettle archive").notes == ()
