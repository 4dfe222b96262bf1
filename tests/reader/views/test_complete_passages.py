"""Passages bring what they need, stop when the evidence does, and say when it is weak."""

import textwrap
from dataclasses import replace

import pytest

from reader._errors import UsageError
from reader._options import ReadOptions
from reader._views.viewer import Viewer
from tests.reader.views.conftest import sections

FILLER = [f"Paragraph {n} tells of harbours, tides and pilots." for n in range(40)]
CODE = "```py\n" + "".join(f"line_{n} = connect(host, port + {n}, retries)\n" for n in range(16)) + "```"
LIST = "\n".join(f"- Colour {n}, which is mixed from two of the others" for n in range(12))
TABLE = "| Key | Default |\n| --- | --- |\n" + "\n".join(f"| key_{n} | A default value of {n} |" for n in range(20))


@pytest.mark.parametrize("announced", [CODE, LIST, TABLE], ids=["code", "list", "table"])
@pytest.mark.parametrize("sentence", ["Here is an example of basic usage:", "The following shows basic usage."])
@pytest.mark.parametrize("max_chars", [None, 2000])
def test_a_sentence_brings_what_it_announces(show, sentence, announced, max_chars):
    page = sections(*FILLER, f"{sentence}\n\n{announced}\n\nSomething else.")
    content = show(page, query="basic usage", max_chars=max_chars).content
    assert content.partition("\n")[2].replace("\n\n", "\n") == f"{sentence}\n{announced}"


def test_a_sentence_brings_the_entries_that_it_announces(show):
    page = "# A\n\nIt takes these switches:\n\n- `-a`\n\n  All files.\n\n- `-q`\n\n  No output.\n\nThe end.\n"
    content = show(page, query="switches").content
    assert "All files." in content and "[-q @" in content and "The end" not in content


@pytest.mark.parametrize(
    "passage",
    [
        "To sign a webhook, call the helper. It takes two arguments.\n\n```\nmk(a, b)\n```",
        "Install the webhook:\n\n**npm**\n\n```\nnpm i a\n```\n\n**yarn**\n\n```\nyarn add a\n```",
        "Launch the webhook as follows:\n\n```\nup\n```\n\nwhich prints:\n\n```\ndone 3\n```",
        "The webhook's licence reads:\n\n> You may do anything.",
    ],
    ids=["unannounced", "tabs", "output", "quotation"],
)
def test_the_best_match_brings_what_it_leads_up_to(show, passage):
    other = "Something else altogether is the subject of this sentence.\n\n```\nother()\n```"
    assert show(sections(*FILLER, f"{passage}\n\n{other}"), query="webhook").content.partition("\n")[2] == passage


def test_pages_whose_examples_differ_do_not_say_the_same(make_page):
    texts = [f"# A\n\nThe webhook is set up in one line.\n\n```\nhook(wait={n})\n```\n" for n in (30, 60)]
    pages = [replace(make_page(text), digest=text) for text in texts]
    quotes = Viewer().evidence(pages, "webhook").quotes(5000)
    assert [quote.text[-7:-5] for quote in quotes] == ["30", "60"]


def test_behind_a_middling_match_only_the_room_ends_the_evidence(make_page):
    topics = ["harbour", "anchor", "rudder", "compass"]
    page = make_page(sections(*(f"Log {n} is about the {topics[n % 4]}{', and so on' * (n // 4)}." for n in range(44))))
    assert len(Viewer().evidence([page], " ".join(topics)).quotes(10_000)) == 44
    assert len(Viewer().show(page, ReadOptions(query=(" ".join(topics), "zebra"))).passages) == 15


def test_of_level_matches_that_on_the_page_about_the_subject_comes_first(make_page):
    aside = sections("A socket has a timer.", "A job is kept alive.", *FILLER)
    subject = sections(*(f"Wheel {n} has a timer." for n in range(20)), "A task is kept alive.", *FILLER)
    pages = [replace(make_page(text), digest=text) for text in (aside, subject)]
    assert Viewer().evidence(pages, "harbours timer alive").quotes(2000)[0].text == "A task is kept alive."


def test_what_does_not_fit_is_pointed_to(show):
    page = f"# A\n\nHere is an example of basic usage:\n\n{CODE}\n"
    assert show(page, query="basic usage", max_chars=200).content.endswith(f"usage:\n[continues @{page.index('```')}]")


def test_a_match_in_short_code_brings_all_of_it(show):
    assert CODE in show(sections(*FILLER, CODE), query="line_15").content


@pytest.mark.parametrize(
    "notice",
    [
        "> **Deprecated**\n>\n> Use `sail` instead.",
        "> Stability: 0 - Deprecated: Use `sail` instead.",
        "Deprecated since version 3.11: Use `sail` instead.",
        "**Warning:** This module is deprecated. Use `sail` instead.",
        "👎Deprecated since 1.2.0: Use `sail` instead.",
        "> **Warning**\n>\n> The `row` client is deprecated. Use `sail` instead.",
        "[`row`](https://kettle.test/row) has been deprecated. Use `sail` instead.",
        "- Deprecated since 2.1. Use `sail` instead.",
        "Added in 1.0. Deprecated since 4.2. Use `sail` instead.",
        "An old API. It will be removed in the next major release. Use `sail` instead.",
    ],
)
@pytest.mark.parametrize("between", ["", "### Oars\n\n"])
def test_a_deprecation_notice_comes_along(make_page, show, notice, between):
    page = f"# Boats\n\n## Rowing\n\n{notice}\n\nIt is old.\n\n{between}Call `feather` to turn the blade.\n\n"
    page += "## Sailing\n\nCall `reef` in a storm.\n"
    assert "Use `sail` instead" in show(page, query="turn the blade").content
    assert "sail" not in show(page, query="reef storm").content
    quotes = Viewer().evidence([make_page(page)], "turn the blade").quotes(2000)
    assert "Use `sail` instead" in quotes[0].text


def test_an_entry_brings_the_notice_at_its_end(show):
    page = "- `row(n)`\n\n  Turns the blade.\n\n  More.\n\n  Deprecated since version 2.\n\n- `sail()`\n\n  Goes.\n"
    assert "Deprecated" in show(page, query="blade").content


def test_a_changelog_s_entry_is_no_notice(show):
    assert "eprecated" not in show("# 2.0\n\n- Deprecated `row`.\n- Other.\n- Added a keel.\n", query="keel").content


def test_an_image_stays_an_image(show):
    page = (
        "[![A chart of tides](https://kettle.test/t.png)](https://kettle.test/big) and [more](https://kettle.test/m)."
    )
    assert show(page, query="chart").content.endswith("![A chart of tides](https://kettle.test/t.png) and more.")


def test_an_entry_in_a_list_of_links_keeps_its_address(show):
    assert show("- [Proxies](https://kettle.test/p)\n- Other\n", query="proxies").content.endswith("kettle.test/p)")


@pytest.mark.parametrize(("old", "new"), [("30 seconds", "60 seconds"), ("on", "off"), ("a < b", "a > b")])
def test_pages_that_differ_in_one_word_are_no_repeats(make_page, old, new):
    said = "The client gives up on a request after the timeout, which unless it is set otherwise is {}."
    pages = [make_page(said.format(value), url=f"https://kettle.test/{at}") for at, value in enumerate((old, new))]
    first, second = Viewer().show_together(pages, ReadOptions(query="timeout"))
    assert old in first.content and new in second.content
    assert len(Viewer().evidence(pages, "timeout").quotes(2000)) == 2


@pytest.mark.parametrize(
    "page", ["- `wait(timeout={})`\n\n  Waits for the otter.\n", "The otter is set so:\n\n    x = {}\n"]
)
def test_a_signature_or_an_example_can_make_the_difference(make_page, page):
    assert len(Viewer().evidence([make_page(page.format(n)) for n in (30, 60)], "otter").quotes(2000)) == 2


def test_pages_that_say_the_same_are_each_credited(make_page):
    text = sections("Otters sleep on their backs.", "Otters eat clams and crabs.")
    pages = [make_page(text, url=f"https://kettle.test/{version}") for version in (1, 2)]
    first, second = Viewer().show_together(pages, ReadOptions(query="otters"))
    assert (len(first.passages), len(second.passages)) == (2, 1)
    assert second.notes == ("This page says the same as https://kettle.test/1 does at @6 (here @6).",)
    assert [quote.pages for quote in Viewer().evidence(pages, "otters").quotes(2000)] == [tuple(pages)] * 2


def test_a_strong_match_is_not_padded(show):
    page = sections("The connection timeout is 30 seconds.", *(f"Connection {n} is a socket." for n in range(40)))
    assert len(show(page, query="connection timeout").passages) == 1


def test_each_question_gets_its_share(show):
    page = sections(*(f"The otter has {n} pups, and feeds them clams." for n in range(10, 60)), "A walrus has tusks.")
    result = show(page, query=("otter pups", " ", "walrus", "penguin"), max_chars=200)
    assert "otter" in result.content and "tusks" in result.content and len(result.content) <= 200
    assert result.notes[0].startswith("No passage matches 'penguin'")


def test_two_wordings_show_a_passage_once(show):
    assert show(sections("A walrus has tusks.", "No."), query=("walrus", "tusks")).content.count("walrus") == 1


def test_each_question_is_bounded(show):
    with pytest.raises(UsageError, match="at most 2,000 characters"):
        show(query=("short", "long " * 500))


def test_a_weak_match_says_so_and_offers_the_page_s_words(show):
    page = "# A\n\n## Serialization\n\nA serializer writes the record.\n\n## Other\n\nEach record has a key.\n"
    notes = " ".join(show(page, query="marshalling pickle record").notes)
    assert "Not in the page's text: marshalling, pickle" in notes and "is weak" in notes
    assert "Nearest headings: " in notes and "Serialization" in notes
    assert "its nearest are: serializer" in show(page, query="serializzzzer").notes[-1]


def test_a_good_match_has_no_notes(show):
    page = sections(*FILLER, "A process is heavier than a thread.")
    assert show(page, query="What is the difference between a process and a thread?").notes == ()


def test_an_absent_name_is_named_though_its_pieces_are_there(show):
    page = sections("Use the state hook.", "An action changes it.", "Set max retries.", *FILLER)
    assert show(page, query="useActionState").notes[0] == "Not in the page's text: useActionState."
    assert show(page, query="maxRetries").notes == ()


@pytest.mark.parametrize("question", ["zorblax harbours", "How do the pilots zorblax?", "harbourTidePilots"])
def test_evidence_on_a_word_that_no_page_has_is_short_and_names_it(make_page, question):
    pages = [make_page(sections(*(f"{line} Page {page}." for line in FILLER))) for page in range(5)]
    evidence = Viewer().evidence(pages, question)
    assert len(evidence.quotes(10_000)) <= 3
    assert evidence.notes[0].endswith(("has: zorblax.", "has: harbourTidePilots."))


def test_an_announced_list_keeps_its_nesting(show):
    nested = "- all tokens\n  - `kind`\n  - `index`\n- options\n\n  ```\n  name\n  ```"
    page = "- `parse()`\n\n" + textwrap.indent(f"It has these properties:\n\n{nested}\n", "  ")
    assert show(page, query="properties").content.endswith(f"\nIt has these properties:\n\n{nested}")
