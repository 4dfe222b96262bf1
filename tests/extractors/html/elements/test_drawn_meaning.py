"""Facts that only a colour, a column, a margin or a drop-down list shows."""

import difflib

import pytest

import extractors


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


def test_a_forges_split_view_becomes_a_unified_diff(markdown):
    side = "<td class='lines-num'>4<td class='lines-code lines-code-{0}'><code>{1}</code>"
    html = f"<table><tr class='del-code'>{side.format('old', 'gap = 5')}{side.format('new', 'gap = 8')}</table>"
    assert markdown(html) == "```diff\n-gap = 5\n+gap = 8\n```"


def test_a_unified_table_is_not_taken_for_two_sides(markdown):
    row = "<tr class='diff-{0}'><td class=num>1<td class=num>1<td>{1}<td class=code>{2}"
    html = f"<table class=diff>{row.format('same', '', 'a = 1')}{row.format('del', '-', 'b = 2')}</table>"
    text = markdown(html)
    assert "b = 2" in text
    assert "+" not in text


@pytest.mark.parametrize(
    ("css", "html", "expected"),
    [
        (".e{position:relative;top:-.5em;font-size:.7em}", "Up to 2<span class=e>32</span> rows", "2^32 rows"),
        (".c{font-size:.6em;vertical-align:top}", "<span>19<span class=c>95</span></span> € a year", "19.95 €"),
        (".c{color:red}", "Room 19<span class=c>95</span> is free", "Room 1995"),
        ("[data-was]{text-decoration:line-through}", "<span data-was>30 €</span> 24 €", "~~30 €~~ 24 €"),
        (".a{background:#fdd}.b{background:#dfd}", "<pre><i class=a>x</i>\n<i class=b>y</i></pre>", "-x\n+y"),
        ("", "10<span style='font-variant-position:super'>5</span> drops", "10^5 drops"),
        ("", "A kit of all the parts costs <span>£</span><span>89</span><sup>50</sup>", "£89.50"),
        ("", "<span class=a>list&lt;int&gt;</span><span class=b>requis</span>", "> requis"),
    ],
)
def test_what_a_pages_own_sheet_shows(css, html, expected):
    page = f"<style>{css}</style><main><div>{html}</div></main>".encode()
    assert expected in extractors.extract(page, url="https://site.example/a", content_type="text/html").markdown


def test_a_code_element_for_each_line(markdown):
    html = "".join(f"<code style='display:flex;white-space:pre'>{line}</code>" for line in ("if a:", "  b()"))
    assert markdown(html) == "```\nif a:\n  b()\n```"


def test_line_numbers_padded_with_zeros_go(markdown):
    html = "<pre><font color=gray>001</font>\ta()\n<font color=gray>002</font>\tb()</pre>"
    assert markdown(html).split() == ["```", "a()", "b()", "```"]


@pytest.mark.parametrize(("rows", "expected"), [("vlist-t", "$10^{4}$"), ("vlist-t vlist-t2", "$10_{4}$")])
def test_katex_without_its_styles_keeps_a_scripts_side(markdown, rows, expected):
    script = f"<span class=msupsub><span class='{rows}'><span class=vlist><span>4</span></span></span></span>"
    assert (
        markdown(f"<span class=katex><span class=katex-html><span class=mord>10{script}</span></span></span>")
        == expected
    )


def test_a_line_marked_by_an_attribute_may_be_named_remove(markdown):
    html = "<pre><span data-line class=remove>a = 3</span>\n<span data-line class=add>a = 7</span></pre>"
    assert markdown(html) == "```diff\n-a = 3\n+a = 7\n```"
