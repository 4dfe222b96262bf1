"""Facts that only a colour, a column, a margin or a drop-down list shows."""

import difflib

import pytest


def test_difflibs_table_becomes_a_unified_diff(markdown):
    old = ["def limit():", "    a = 1", "    return 10", "gone", "end", "7"]
    new = ["def limit():", "    a = 2", "    return 250", "end", "7", "8"]
    table = difflib.HtmlDiff().make_table(old, new, "old.py", "new.py")
    assert markdown(table).split("\n") == [
        *("```diff", "--- old.py", "+++ new.py", " def limit():", "-    a = 1", "-    return 10", "-gone"),
        *("+    a = 2", "+    return 250", " end", " 7", "+8", "```"),
    ]


def test_a_wikis_comparison_becomes_a_unified_diff(markdown):
    html = (
        "<table class='diff'><tr><td class='diff-marker'>−<td class='diff-deletedline'><div>Due in <del>14</del></div>"
        "<td class='diff-marker'>+<td class='diff-addedline'><div>Due in <ins>28</ins></div>"
        "<tr><td colspan=2 class='diff-empty'><td class='diff-marker'>+<td class='diff-addedline'>No fee</table>"
    )
    assert markdown(html) == "```diff\n-Due in 14\n+Due in 28\n+No fee\n```"


def test_a_table_of_differences_between_products_stays_a_table(markdown):
    html = "<table class='diff'><tr><th>Basic<th>Pro<tr><td>1 user<td class='plan-addon'>9 users</table>"
    assert "| 1 user | 9 users |" in markdown(html)


@pytest.mark.parametrize(
    ("red", "green"),
    [
        ("style='background-color:#ffebe9'", "style='background-color:#e6ffec'"),
        ("style='background: rgba(248, 81, 73, .15)'", "style='background: rgba(46, 160, 67, .15)'"),
        ("class='bg-red-500/20'", "class='bg-green-500/20'"),
    ],
)
def test_red_and_green_lines_are_a_diff(markdown, red, green):
    html = f"<pre>[fan]\n<span {red}>delay = 1</span>\n<span {green}>delay = 9</span></pre>"
    assert markdown(html) == "```diff\n [fan]\n-delay = 1\n+delay = 9\n```"


@pytest.mark.parametrize(
    "code",
    [
        "<span style='background:#fdd'>a = 1</span>\nb = 2",
        "<span style='background:#ffe0a0'>a = 1</span>\n<span style='background:#dfd'>b = 2</span>",
        "a = <span style='background:#fdd'>1</span>\nb = <span style='background:#dfd'>2</span>",
    ],
)
def test_other_backgrounds_only_highlight(markdown, code):
    assert markdown(f"<pre>{code}</pre>") == "```\na = 1\nb = 2\n```"


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("Size<select><option value=''>Choose<option>S, €3<option>L, €5</select>", "Size (S, €3; L, €5)"),
        ("Size<select name=size><option>S<option disabled>M<option>L</select>", "Size (S; L)"),
        ("Buy<select><option>1<option>2</select>", "Buy"),
        ("Show<select name=per_page><option>10 rows<option>50 rows</select>", "Show"),
        ("<h3>iter()<span class='notable-traits'>ⓘ<span>Notable traits for Iter</span></span></h3>", "### iter()"),
        ("<span class='name'>tags</span><span class='type'>[]string</span>", "tags []string"),
        ("<span class='name'>tags</span><span class='type'>[0]</span>", "tags[0]"),
        ("<em>number</em><small>optionnel</small> The size of one batch.", "*number* optionnel The size of one batch."),
        ("<span class='compare-at-price'>€70</span> €60", "~~€70~~ €60"),
        ("<span class=frac><span class=num>3</span><span class=den style='display:block'>4</span></span>", "3/4"),
        ("<ul><li>Tools<li style='margin-left:40px'>Saw<li>Parts</ul>", "- Tools\n  - Saw\n- Parts"),
        ("<ul><li style='margin-left:40px'>Saw<li style='margin-left:42px'>File</ul>", "- Saw\n- File"),
        ("<ol><li>Stop<li style='margin-left:40px'>Wait</ol>", "1. Stop\n2. Wait"),
    ],
)
def test_small_facts(markdown, html, expected):
    assert markdown(html) == expected
