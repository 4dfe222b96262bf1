import pytest

NESTED = "1. One\n   - Key\n2. Two"


def word(level, marker, text):
    marker = (
        f"<![if !supportLists]><span><span style='mso-list:Ignore'>{marker}<span>&nbsp; </span></span></span><![endif]>"
    )
    return f"<p class=MsoListParagraph style='text-indent:-.25in;mso-list:l0 level{level} lfo1'>{marker}{text}</p>"


def word_online(opening, level, text):
    return (
        f"<div class='ListContainerWrapper'><{opening}><li data-aria-level='{level}'>{text}</li></{opening[:2]}></div>"
    )


@pytest.mark.parametrize(
    "html",
    [
        "<ol><li data-list=ordered>One<li data-list=bullet class=ql-indent-1>Key<li data-list=ordered>Two</ol>",
        "<ol><li>One</ol><ul><li class=ql-indent-1>Key</ul><ol><li>Two</ol>",
        "<ol><li class=public-DraftStyleDefault-depth0>One</ol><ul><li class=public-DraftStyleDefault-depth1>Key</ul>"
        "<ol><li class=public-DraftStyleDefault-depth0>Two</ol>",
        "<ol class='c0 lst-kix_a1-0 start' start=1><li>One</ol><ul class='lst-kix_b2-1'><li>Key</ul>"
        "<ol class='lst-kix_a1-0' start=2><li>Two</ol>",
        "<ol data-indent=0><li>One</ol><ul data-indent=1><li>Key</ul><ol data-indent=0><li>Two</ol>",
        word(1, "1.", "One") + word(2, "o", "Key") + word(1, "2.", "Two"),
        word_online("ol start=1", 1, "One") + word_online("ul", 2, "Key") + word_online("ol start=2", 1, "Two"),
        "<ol><li aria-level=1>One<ul><li aria-level=2>Key</ul><li aria-level=1>Two</ol>",
    ],
)
def test_items_are_nested_and_numbered_as_shown(markdown, html):
    assert markdown(html) == NESTED


def test_quill_counts_its_second_level_in_letters(markdown):
    html = "<ol><li>One<li class=ql-indent-1>Key<li class=ql-indent-1>Lock<li>Two<li class=ql-indent-1>Bolt</ol>"
    assert markdown(html) == "1. One\n   - (a) Key\n   - (b) Lock\n2. Two\n   - (a) Bolt"


def test_quill_keeps_bullets_and_tasks_in_an_ordered_list(markdown):
    html = "<ol><li data-list=bullet>a<li data-list=checked>b<li data-list=unchecked>c</ol>"
    assert markdown(html) == "- a\n- [x] b\n- [ ] c"
