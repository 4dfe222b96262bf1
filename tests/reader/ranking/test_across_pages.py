"""The order in which research quotes the hits of many pages."""

import pytest

from reader._ranking.across_pages import is_history
from reader._ranking.query import ParsedQuery
from reader._views.viewer import Viewer
from tests.reader.views.conftest import sections

SAID = "The winch {} when its load is above the limit that the crew has set."


def quotes_of(pages, question):
    return Viewer().evidence(pages, question).quotes(10_000)


@pytest.mark.parametrize(
    ("question", "first"), [("winch load limit", "slips"), ("Which version changed the winch load limit?", "stalls")]
)
def test_release_notes_come_last_unless_they_are_asked_about(make_page, question, first):
    notes = make_page(SAID.format("stalls"), url="https://kettle.test/whatsnew/2.1.html")
    guide = make_page(SAID.format("slips"), url="https://kettle.test/guide.html")
    assert first in quotes_of([notes, guide], question)[0].text


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        *((path, True) for path in ("release-15-2.html", "releases/3.2/", "CHANGELOG", "docs/release-notes/x")),
        *((path, False) for path in ("sql-release-savepoint.html", "release-lock.html", "changeset", "a?b=/changes")),
    ],
)
def test_release_notes_are_known_by_their_address(path, expected):
    assert is_history(f"https://changes/{path}") is expected


def test_a_word_in_the_name_of_the_page_counts_for_its_sentences(make_page):
    texts = {name: f"It is greased every {days} days, before the season opens." for name, days in (("a", 9), ("b", 7))}
    pages = [make_page(texts["a"], title="Capstan"), make_page(texts["b"], title="Winch"), make_page("A winch.")]
    quoted = [quote.text for quote in quotes_of(pages, "winch greased")]
    assert quoted.index(texts["b"]) < quoted.index(texts["a"])


def test_a_word_elsewhere_in_the_section_counts(make_page):
    filler = "Nothing much is said in this paragraph.\n\n" * 3
    parts = [
        f"It is greased every {days} days.\n\n{filler}So much for the {name}."
        for name, days in zip(("mast", "winch"), (9, 7), strict=True)
    ]
    assert "7 days" in quotes_of([make_page(sections(*parts))], "winch greased")[0].text


def test_the_entry_that_is_named_comes_before_its_mentions(make_page):
    mentions = make_page(sections(*(f"Call max_load before max_load is read, {n} times." for n in range(30))))
    entry = make_page("- `Winch.max_load`\n\n  The most that it lifts.\n")
    assert quotes_of([mentions, entry], "max_load")[0].text == "The most that it lifts."


def test_an_unknown_aside_does_not_cut_the_evidence_short(make_page):
    winches = make_page(sections(*(f"Winch {n} has a load limit." for n in range(20))))
    others = make_page(sections(*(f"Berth {n} is dull." for n in range(3000))))
    evidence = Viewer().evidence([winches, others], "What is the load limit of the winch on my zorblax?")
    assert len(evidence.quotes(10_000)) == 20
    assert evidence.notes[0].endswith("has: zorblax.")


def test_quotes_from_one_section_stand_together_and_name_it_once(make_page):
    page = make_page(
        "## Care\n\nGrease the winch.\n\nTea.\n\nJam.\n\nHam.\n\nDry the winch.\n\n## Use\n\nTurn the winch.\n"
    )
    places = [quote.place for quote in quotes_of([page], "winch")]
    assert places[places.index("Care @9") + 1] == "… @40"


def test_vague_words_count_for_less_only_in_a_question():
    def weights(text):
        return {each.text: each.weight for each in ParsedQuery(text, "english").concepts if each.is_keyword}

    assert weights("How do I keep one winch?") == {"keep": 0.5, "one": 0.5, "winch": 1}
    assert weights("keep alive") == {"keep": 1, "alive": 1}
