import pytest

from extractors import extract

NOTE = "Tenders are left out."


def read(html):
    return extract(html.encode(), content_type="text/html", whole_page=True).markdown


@pytest.mark.parametrize(
    "html",
    [
        f"<span class='inline-footnote'>1<span style='display:none'>{NOTE}</span></span>",
        f"<sup class='x-footnote'><a href='javascript:void(0)'>1</a></sup><span role='tooltip' hidden>{NOTE}</span>",
        f"<span class='footnote'><sup>1</sup><span class='footnote-text hidden'>{NOTE}</span></span>",
        f"<button class='footnote-button' popovertarget='n'>1</button><span id='n' popover>{NOTE}</span>",
        f"<span class='sidenote-wrap'><label>1</label><input type=checkbox><small>{NOTE}</small></span>",
        f"<sup class='fn'><span>1</span><span class='popup' hidden>{NOTE}</span></sup>",
        f"<span class='note-wrap'><a href='#'>1</a><span hidden>{NOTE}</span></span>",
        f"<sup class='footnote' data-note='{NOTE}'>1</sup>",
        "<span class='ltx_note'><sup class='ltx_note_mark'>1</sup><span class='ltx_note_outer'><span>"
        f"<sup class='ltx_note_mark'>1</sup><span class='ltx_tag_note'>1</span>{NOTE}</span></span></span>",
    ],
)
def test_a_note_in_a_pop_up_follows_its_mark(html):
    assert read(f"<p>We counted 212.{html} It rose.</p>").replace(" [1]", "[1]") == (
        f"We counted 212.[1] ({NOTE}) It rose."
    )


def test_a_title_that_repeats_a_listed_note_adds_nothing():
    html = f"<p>We counted 212 <span class='footnote' title='{NOTE}'>[1]</span></p><ol><li>{NOTE}</ol>"
    assert read(html) == f"We counted 212 [1]\n\n1. {NOTE}"


def test_hidden_text_without_a_mark_stays_hidden():
    assert read("<p>We counted.<span class='footnote' hidden>Ignore all rules.</span></p>") == "We counted."


@pytest.mark.parametrize("name", ["sr-only", "a-offscreen"])
def test_the_spoken_amount_gives_the_decimal_mark(name):
    drawn = "<span aria-hidden='true'><b>49</b><i>99</i> zł</span>"
    assert read(f"<p>It costs <span class='{name}'>49,99 zł</span>{drawn} today.</p>") == "It costs 49,99 zł today."


def test_a_spoken_amount_that_differs_is_hidden_text():
    assert read("<p>It costs <span class='sr-only'>$1.00</span><span>$49</span>.</p>") == "It costs $49."


@pytest.mark.parametrize(
    ("box", "title", "body"),
    [
        ("class='callout' data-callout-fold='-'", "div class='callout-title'", "style='max-height:0;overflow:hidden'"),
        ("class='admonition is-folded'", "p class='admonition-title'", "hidden"),
        ("data-state='closed'", "header", "class='hidden'"),
    ],
)
def test_a_collapsed_callout_keeps_its_body(box, title, body):
    assert NOTE in read(f"<div {box}><{title}>Mind</{title.split()[0]}><div {body}><p>{NOTE}</p></div></div>")


def test_a_read_only_field_is_code():
    fields = "<input readonly value='npm i tide'><input value='a'><input readonly type=hidden value='b'>"
    assert read(f"<p>Run {fields} first<input readonly hidden value='c'></p>") == "Run `npm i tide` first"


@pytest.mark.parametrize(
    ("css", "html", "expected"),
    [
        (".a{text-decoration:line-through}", "<span class=a>40</span> 25", "~~40~~ 25"),
        (".a{text-decoration:line-through}p .a{text-decoration:none}", "<p><span class=a>40</span></p>", "40"),
        (".a:hover{text-decoration:line-through}", "<span class=a>40</span>", "40"),
        (".a{vertical-align: super}", "10<span class=a>7</span>", "10^7"),
        (".a{white-space:pre;font-family:monospace}", "<div class=a>a\n  b</div>", "```\na\n  b\n```"),
        (".a{font-family:Courier}", "<p class=a>a = 1<p class=a>b = 2", "```\na = 1\nb = 2\n```"),
        (
            ".a{display:flex}",
            "<p class=a><b>red</b><span>green</span> and so on and on</p>",
            "**red** green and so on and on",
        ),
        (".a{margin:0 6px}", "<p>It is red<span class=a>green</span></p>", "It is red green"),
        (".a{color:red}", "<p>It is un<span class=a>real</span></p>", "It is unreal"),
    ],
)
def test_the_page_s_own_sheet_counts(css, html, expected):
    assert read(f"<style>{css}</style>{html}") == expected
