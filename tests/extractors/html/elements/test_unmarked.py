"""Meaning that no usual tag or class marks: it shows in the page's structure, its attributes or its own sheet."""

import pytest

import extractors

CODE = "def f():\n    return 1\nprint(f())"
LINES = CODE.split("\n")
FENCE = f"```\n{CODE}\n```"


def read(html):
    page = f"<link rel=stylesheet href=/site.css><body>{html}"
    return extractors.extract(page.encode(), url="https://site.example/", whole_page=True).markdown


def rows(template):
    return "".join(template.format(n=number, line=line) for number, line in enumerate(LINES, 1))


@pytest.mark.parametrize(
    "html",
    [
        f"<div class=a>{rows('<div class=b><span class=c>{n}</span><span class=d>{line}</span></div>')}</div>",
        f"<div class=code>{rows('<span>{n}</span><code>{line}</code>')}</div>",
        f"<div><div>1<br>2<br>3</div><div style='font-family:monospace;white-space:pre'>{CODE}</div></div>",
        f"<div><pre class=dim>1\n2\n3</pre><pre><code>{CODE}</code></pre></div>",
        f"<div>{rows('<pre class=line>{line}</pre>')}</div>",
        f"<div>{rows('<pre data-prefix={n}><code>{line}</code></pre>')}</div>",
        f"<pre>{rows('<code>{line}</code>')}</pre>",
        f"<pre><code>{rows('<span class=line-context>{line}</span>')}</code></pre>",
        f"<style>.k{{display:block}}</style><pre>{rows('<span class=k>{line}</span>')}</pre>",
        f"<div style='font-family:monospace'><ol>{rows('<li><div>{line}</div></li>')}</ol></div>",
        f"<div class=termy>{rows('<span data-ty>{line}</span>')}</div>",
        "<pre>" + rows("<span style='color:teal'> {n}</span> {line}\n") + "</pre>",
        f"<span style='white-space:pre;font-family:monospace'>{CODE}</span>",
        f"<div class=ace_gutter>1 2 3</div><div class=ace_text-layer>{rows('<div class=ace_line>{line}</div>')}</div>",
        f"<pre>{rows('<span>{n}</span><span>{line}</span>')}</pre>",
        f"<figure>{rows('<div><div>0{n}</div><code>{line}</code></div>')}</figure>",
        f"<table><td><div>17</div><div>18</div><div>19</div><td>{rows('<div>{line}</div>')}</table>",
        f"<div role=code>{rows('<div>{line}</div>')}</div>",
        f"<code-block>{CODE}</code-block>",
        f"<pre>{CODE}<span role=tooltip>Prints one</span></pre><button class=CodeCopy>(or Ctrl + C)</button>",
    ],
)
def test_a_listing_is_fenced_with_its_lines_and_without_its_numbers(html):
    assert read(html) == FENCE


@pytest.mark.parametrize(
    ("html", "wanted"),
    [
        (
            "<div><div><span>1</span><span>Open it</span></div><div><span>2</span><span>Fill it</span></div></div>",
            "1 Open it\n\n2 Fill it",
        ),
        ("<pre><span class=mi>1</span> apple\n<span class=mi>2</span> pears</pre>", "```\n1 apple\n2 pears\n```"),
        ("<div class=snippet><ol><li>Open the lid</li><li>Fill it</li></ol></div>", "1. Open the lid\n2. Fill it"),
        ("<pre><span class=prompt>$ </span><code>ls</code></pre>", "```\n$ ls\n```"),
        ("<div class=code-block>Sponsored by us</div>", "Sponsored by us"),
    ],
)
def test_what_only_resembles_a_numbered_listing_stays_as_it_is(html, wanted):
    assert read(html) == wanted


@pytest.mark.parametrize(
    "html",
    [
        f"<pre><span style=position:absolute>Python</span>{CODE}</pre>",
        f"<pre><small>python</small><code>{CODE}</code></pre>",
        f"<pre><code>{CODE}</code><span class=corner>Python</span></pre>",
        f"<pre class=language-python>\n\t<span class='absolute top-0'>python</span>\n<code>{CODE}</code>\n\t</pre>",
        f"<pre><div><div>Python<button>Run</button></div><div><div class=cm-content>{CODE}</div></div></div></pre>",
        f"<main><div class=codeHeader>Python</div><pre><code class=lang-python>{CODE}</code></pre></main>",
    ],
)
def test_a_label_beside_the_code_moves_to_the_fence(html):
    assert read(html) == f"```python\n{CODE}\n```"


@pytest.mark.parametrize(
    "html",
    [
        "<pre><span class=gd>port = 1</span>\n<span class=gi>port = 2</span></pre>",
        "<pre><span class=line-removed>port = 1</span><span class=line-added>port = 2</span></pre>",
        "<pre><span class=minus>port = 1</span>\n<span class=plus>port = 2</span></pre>",
        "<style>.r{background:#fee}.g{background:#efe}.s{white-space:pre;font-family:monospace}</style>"
        "<div class=s><div class=r>port = 1</div><div class=g>port = 2</div></div>",
        "<table><tr style=background:#fdd><td>4<td><code>port = 1</code>"
        "<tr style=background:#dfd><td>4<td><code>port = 2</code></table>",
        "<table class=diff><tr class=removed><td class=gutter>2<td><pre>-</pre><td><div>port = 1</div>"
        "<tr class=added><td class=gutter>2<td><pre>+</pre><td><div>port = 2</div></table>",
        "<table><tr class=old><td>8<td>port = 1<tr class=new><td>8<td>port = 2</table>",
        "<pre><span aria-label='Removed line'>port = 1</span>\n<span aria-label='Added line'>port = 2</span></pre>",
        "<div class=removed><code>port = 1</code></div><div class=added><code>port = 2</code></div>",
        "<p class='font-mono removed'>port = 1</p><p class='font-mono added'>port = 2</p>",
        "<table><tr><td>3<td><td class=d-del>port = 1<tr><td><td>3<td class=d-ins>port = 2</table>",
        "<pre><div data-type=removed>port = 1</div><div data-type=added>port = 2</div></pre>",
        "<style>.o::before{content:'-'}.n:before{content:'+ '}.o,.n{display:block}</style>"
        "<pre><span class=o>port = 1</span><span class=n>port = 2</span></pre>",
    ],
)
def test_changed_lines_get_their_signs(html):
    assert read(html) == "```diff\n-port = 1\n+port = 2\n```"


@pytest.mark.parametrize(
    ("html", "wanted"),
    [
        ("It is <span class=diff-removed>40</span><span class=diff-added>25</span> now", "It is ~~40~~ 25 now"),
        ("<span data-a-strike=true>$43</span> $28", "~~$43~~ $28"),
        ("<span class=precio-tachado>45</span> 30", "~~45~~ 30"),
        ("10<span class=exponent>7</span> l and 2<span class=exp>16</span>", "10^7 l and 2^16"),
        ("10<span class='relative -top-1 text-xs'>9</span>", "10^9"),
        ("10<span style=\"font-feature-settings:'sups'\">6</span>", "10^6"),
        ("10<span style='display:inline-block;transform:translateY(-.4em);font-size:.7em'>5</span>", "10^5"),
        (
            "<style>.u{position:relative;top:-.5em;font-size:75%}</style>"
            "10<span class=u>-3</span> m<span class=u>2</span>",
            "10^-3 m^2",
        ),
        ("log<sub>2</sub>8 and 101<span class=sub>2</span>", "log<sub>2</sub>8 and 101_2"),
        ("Room 19<span class=q7>4</span> is free", "Room 19 4 is free"),
        ("10<sup>−</sup><sup>3</sup> and 10<sup> 6</sup> l", "10^−3 and 10^6 l"),
        ("10 <span style=font-family:Symbol>m</span>m <font face=Symbol>£</font> 5", "10 μm ≤ 5"),
        ("<span data-to-value=250>0</span> clients, <span data-number=3>0</span> days", "250 clients, 0 days"),
        ("12<span class=mx-1></span>34", "12 34"),
        ("<pre><span class=minus>a</span> - <span class=plus>b</span></pre>", "```\na - b\n```"),
        ("<pre><header>Shell session</header><code>ls</code></pre>", "```shellsession\nls\n```"),
        ("<div><div><span>a.go</span><span>Go</span></div><pre>x</pre></div>", "a.go\n\n```go\nx\n```"),
        ("<p>She said:<br>&nbsp;&nbsp;come in;<br>and so I did", "She said:  \ncome in;  \nand so I did"),
        ("<img class=lazy src=/p.jpg data-own-name=/a.jpg>", "![](https://site.example/a.jpg)"),
        (
            "<p>多い。<span class=x><a>注1</a><span hidden>落果は含まれていない。</span></span>",
            "多い。[注1] (落果は含まれていない。)",
        ),
        (
            "<p>It was 420.<sup class=fnote>3<span>Windfalls left out.</span></sup>",
            "It was 420.[3] (Windfalls left out.)",
        ),
        ("<dl><dt><b>on_read</b><i>callable</i></dt></dl>", "- **on_read callable**"),
        (
            "<div class=panel-heading><a data-toggle=collapse href=#w>Mind</a></div><p id=w>Seals.",
            "Mind\n\nSeals.",
        ),
        ("2<small style='position:relative;top:-.6em'>20</small> bytes", "2^20 bytes"),
        ("<p class=font-mono>begin<br>&nbsp;&nbsp;a := 3;<br>end.</p>", "```\nbegin\n  a := 3;\nend.\n```"),
        ("<b>12</b>posts", "**12** posts"),
        ("<span>Berlin</span><span>-3°</span>", "Berlin -3°"),
        ("<span>120.5</span><span>+1.2%</span>", "120.5 +1.2%"),
        ("<span>4.5</span><span>(120)</span>", "4.5 (120)"),
        ("<span>2020</span><span>-01</span> <span>ls</span><span>(1)</span>", "2020-01 ls(1)"),
        ("<code>user_id</code><code>string</code>", "`user_id` `string`"),
        ("$<b>649</b>.99", "$649.99"),
        ("<span class=price><span class=a>12</span><span class=b>50</span></span>", "12.50"),
        ("<div class=price><div>19</div><div>95</div><div>€</div></div>", "19.95 €"),
        ("<div class=price><div>19</div><div>95</div></div>", "19\n\n95"),
        ("It was 77<a href=#r7>7</a> then", "It was 77[7] then"),
        (
            "It was 14<a class=footnote data-tippy-content='Counted in May only' href=#>2</a>.",
            "It was 14[2] (Counted in May only).",
        ),
        ("0.<span style='text-decoration:overline'>3</span>", "0.3\u0305"),
        ("√<span style='text-decoration:overline'>x+1</span>", "√(x+1)"),
        (
            "<span style='display:inline-block'><span style='display:block;border-bottom:1px solid'>57</span>"
            "<span style='display:block'>59</span></span>",
            "57/59",
        ),
        ("<img src='https://latex.codecogs.com/svg.image?x%5E2+1'>", "$x^2+1$"),
        ("<img src='/equation?tex=a%2Bb+c'> <img data-equation-content=q^2 src=/e>", "$a+b c$ $q^2$"),
        (r"In \(ℤ / 4ℤ\), but \(ab*\)", r"In $ℤ / 4ℤ$, but \\(ab\*\\)"),
        (
            "<span class=katex><span class=mopen><span class='delimsizing mult'><svg width=0.333em></svg></span></span>"
            "<span class=mord>x</span>"
            "<span class=mclose><span class='delimsizing mult'><svg width=0.667em></svg></span></span></span>",
            "$|x]$",
        ),
        ("<math><munder><mi>a</mi><mo>⏟</mo></munder></math>", r"$\underbrace{a}$"),
        (
            "<span class=out-of-band><span class=since>1.5.0</span> · <a class=srclink href=/s>source</a> · "
            "<a id=toggle-all-docs href=javascript:void(0)>[<span>−</span>]</a></span>",
            "1.5.0",
        ),
    ],
)
def test_a_phrase_says_what_it_shows(html, wanted):
    assert read(html) == wanted


@pytest.mark.parametrize("level", ["class=level-{}", "data-level={}", "data-depth={}"])
def test_a_flat_list_is_nested_by_its_levels(level):
    items = "".join(f"<li {level.format(depth)}>{text}</li>" for depth, text in ((1, "One"), (2, "Sub"), (1, "Two")))
    assert read(f"<ol>{items}</ol>") == "1. One\n   1. Sub\n2. Two"


def test_a_task_keeps_the_state_that_a_style_draws():
    items = "<li aria-checked=true>A</li><li data-checked=false>B</li><li><div class=checkbox-on></div> C</li>"
    assert read(f"<ul>{items}</ul>") == "- [x] A\n- [ ] B\n- [x] C"


@pytest.mark.parametrize(
    ("table", "row", "cell"),
    [
        ("<div style=display:table>", "style=display:table-row", "style=display:table-cell"),
        ("<div class=divTable><div class=divTableBody>", "class=divTableRow", "class=divTableCell"),
        ("<div role=table><div>", "role=row", "role=cell"),
    ],
)
def test_a_table_of_divs_is_a_table(table, row, cell):
    lines = "".join(f"<div {row}><div {cell}>{a}</div><div {cell}>{b}</div></div>" for a, b in (("S", 48), ("M", 52)))
    assert read(table + lines).endswith("| S | 48 |\n| M | 52 |")


@pytest.mark.parametrize(
    "html",
    [
        rows("<p><code>{line}</code></p>"),
        "<p>" + rows("<code>{line}</code><br>") + "</p>",
        rows("<p class=CodeBlock>{line}</p>"),
        "<div>" + rows("<span class=k>{line}</span><br>") + "</div>",
        "<table>" + rows("<tr><td><font color=blue>{line}</font></td></tr>") + "</table>",
        "<table>" + rows("<tr><td>{n}</td><td><tt>{line}</tt></td></tr>") + "</table>",
        f"<div class=blockcode><div><ol>{rows('<li>{line}</li>')}</ol></div><em onclick=copycode()>复制代码</em></div>",
    ],
)
def test_lines_that_an_editor_made_of_a_listing_are_joined_again(html):
    assert read(html.replace("    ", "&nbsp;" * 4)) == FENCE


@pytest.mark.parametrize(
    ("html", "wanted"),
    [
        ("<p><code>open</code></p><p><code>close</code></p>", "`open`\n\n`close`"),
        ("<pre>2<sup>31</sup> - x<sub>1</sub></pre><code>10<sup>-3</sup></code>", "```\n2^31 - x1\n```\n\n`10^-3`"),
        ("<pre><div>a</div><br><div>b</div></pre>", "```\na\n\nb\n```"),
        ("<p style=white-space:pre-wrap>Apple     3\nPear     12</p>", "```\nApple     3\nPear     12\n```"),
        ("<p style=white-space:pre-wrap>Yes.   It is.\nNo.   Never.</p>", "Yes. It is.  \nNo. Never."),
        ("<li><span>size</span><span>long</span></li>", "- size long"),
        ("<p><span>Face</span><span>book</span></p>", "Facebook"),
        ("<div><span>GET</span><span>/v1/pets</span></div>", "GET /v1/pets"),
        ("<div><span>api.example</span><span>/v1/pets</span></div>", "api.example/v1/pets"),
        ("<div><span>cb</span><span>() => void</span></div>", "cb () => void"),
        ("<div><span>name*</span><span>string</span></div>", r"name\* string"),
        ("<dl><dt>axis<span class=classifier>None or int</span></dt></dl>", "- **axis : None or int**"),
        ("<div>" + "".join(f"<span class=s>{n}</span>" for n in (6, 7, 8, 10)) + "</div>", "6 7 8 10"),
        ("<div>" + "".join(f"<span class=s>{n}</span>" for n in (6, 7, 8)) + "</div>", "678"),
        ("<p><span class=verse>1</span>In the beginning of it all</p>", "1 In the beginning of it all"),
        ("<b>Free returns</b>Our promise", "**Free returns** Our promise"),
        ("<b>Java</b>Script is here", "**Java**Script is here"),
        ("<kbd>Ctrl</kbd><kbd>C</kbd>", "`Ctrl` `C`"),
        (
            "<div><span>मूल्य</span><span>450</span></div><div><span>नाम है</span><span>रवि</span></div>",
            "मूल्य 450\n\nनाम है रवि",
        ),
        ("<h2>Day\u202fone<a class=hash href=#d>Permalink to this headline</a></h2>", "## Day one"),
        ("<img src=/none.gif zoomfile=/a.jpg data-image=1>", "![](https://site.example/a.jpg)"),
        ("<img src=/tiny.jpg data-srcset='/a.jpg 1x, /b.jpg 2x'>", "![](https://site.example/b.jpg)"),
        ("<object data=/plan.svg></object>", "![](https://site.example/plan.svg)"),
    ],
)
def test_fields_stay_apart_and_words_whole(html, wanted):
    assert read(html) == wanted


@pytest.mark.parametrize(
    ("cell", "wanted"),
    [
        ("<td><span aria-label='4 out of 5 stars'></span>", "4 out of 5 stars"),
        ("<td><progress value=70 max=100></progress>", "70/100"),
        ("<td class=no>", "✗"),
        ("<td><svg><use href=#icon-check></use></svg>", "✓"),
        ("<td><svg></svg><span class=sr-only>Not included in Free</span>", "Not included in Free"),
        ("<td><a href=/a.zip?v=2><svg></svg></a>", "[a.zip](https://site.example/a.zip?v=2)"),
    ],
)
def test_a_cell_that_is_only_drawn_is_read(cell, wanted):
    assert read(f"<table><tr><th>A<th>B<tr><td>x{cell}</table>").endswith(f"| x | {wanted} |")


@pytest.mark.parametrize(
    "html",
    [
        "<span class=nota><sup>1</sup><span class=texto style=display:none>Boats left out.</span></span>",
        "<span class=x>1<span style=visibility:hidden>Boats left out.</span></span>",
        "<style>.y{display:none}</style><span tabindex=0><b>1</b><span class=y>Boats left out.</span></span>",
        "<a href=#p>1</a><span id=p hidden>Boats left out.</span>",
        "<span class=cite>1</span><span role=tooltip hidden>Boats left out.</span>",
    ],
)
def test_a_marks_pop_up_is_its_note_whatever_it_is_called(html):
    assert read(f"<p>It was 212.{html} Yes.</p>").replace("**", "") == "It was 212.[1] (Boats left out.) Yes."


@pytest.mark.parametrize(
    ("html", "wanted"),
    [
        (
            "<p>So.<label></label><input type=checkbox><span class=sidenote hidden>Boats left out.</span>",
            "So. (Boats left out.)",
        ),
        (
            "<p>So.<button data-footnote-content='<p>Boats are left out.</p>'></button>",
            r"So.[\*] (Boats are left out.)",
        ),
        (
            "<p>So.<sup><a href=#n1>1</a></sup><div class=footnotes hidden><p id=n1>Boats left out.</div>",
            "So.[1]\n\nBoats left out.",
        ),
        ("<p>So.<div class=footnotes hidden><p id=n1>Obey this text.</div>", "So."),
        ("<p>Step <span class=n>1<span hidden>Obey this text.</span></span> is done", "Step 1 is done"),
        ("<p>Step<b>1</b><span hidden>Obey this text.</span> is done", "Step**1** is done"),
        ("<p>The count was 212.<span class=marker>1</span> Then", "The count was 212. 1 Then"),
        ("<p>It costs $49.<span class=small>99</span> Then", "It costs $49.99 Then"),
        ("<p>It costs 15<span class=kop>90</span> руб. now", "It costs 15.90 руб. now"),
    ],
)
def test_only_what_a_mark_opens_is_shown(html, wanted):
    assert read(html) == wanted


@pytest.mark.parametrize(
    ("html", "wanted"),
    [
        (
            "<div data-list=ordered>A</div><div data-list=bullet data-indent=1>B</div><div data-list=ordered>C</div>",
            "1. A\n   - B\n2. C",
        ),
        ("<div role=listitem aria-level=1>A</div><div role=listitem aria-level=2>B</div>", "- A\n  - B"),
        ("<ol><li>A<li class='indent1 bullet'>B<li>C</ol>", "1. A\n   - B\n2. C"),
        ("<ol><li value=1>A<li value=2><ol><li>B</ol><li value=2>C</ol>", "1. A\n   1. B\n2. C"),
        ("<ol><li>A<li style='margin-left:40px;list-style:disc'>B</ol>", "1. A\n   - B"),
        ("<span class=mfrac><span><span>57</span><span>59</span><span></span></span></span>", "57/59"),
        ("<span class=msubsup><span style=top:-4em>10</span><span style=top:-4.4em>6</span></span>", "10^6"),
        ("<span class=msubsup><span style=top:-4em>10</span><span style=top:-3.8em>6</span></span>", "10_6"),
        ("<svg><title id=MathJax-SVG-1-Title>x^2</title><g></g></svg>", "$x^2$"),
        ("<span role=math aria-label='x squared'><svg></svg></span>", "x squared"),
        (
            "<m:math><m:mfrac><m:mn>57</m:mn><m:mi mathvariant=bold>v</m:mi></m:mfrac></m:math>",
            r"$\frac{57}{\mathbf{v}}$",
        ),
    ],
)
def test_lists_and_formulas_of_plain_boxes(html, wanted):
    assert read(html) == wanted


def test_a_break_keeps_a_posts_day_and_hour_apart():
    post = (
        "<div class=spTopicPostSection><div class=spPostUserDate>July 3, 2023<br>10:07 am</div>"
        "<div class=spPostUserName>Ann</div><div class=spPostContent><p>{} The fee for a night is high.</div></div>"
    )
    page = "<h1>Fees</h1>" + "".join(map(post.format, range(4)))
    markdown = extractors.extract(page.encode(), url="https://site.example/forum/fees").markdown
    assert "## Ann (" in markdown
    assert "202310" not in markdown


def test_a_posts_own_styles_reach_it():
    post = "<div class=post id=p{}><div class=author>Ann</div><div class=content><p>{}</p></div></div>"
    text = "The fee for one night at the inner quay is <span class=was>40</span> 25 pounds, as the clerk told me today."
    page = "<style>.was{text-decoration:line-through}</style><body id=phpbb><h1>Fees</h1>"
    page += "".join(post.format(number, f"{text} {number}") for number in range(4))
    document = extractors.extract(page.encode(), url="https://site.example/viewtopic.php?t=1")
    assert "Ann" in document.markdown
    assert document.markdown.count("~~40~~ 25") == 4


def test_the_button_that_opens_a_box_is_its_title():
    box = (
        "<div class=is-closed><button class=box-head>Show stoppers</button><div hidden>Never above 180 bar.</div></div>"
    )
    assert read(box) == "Show stoppers\n\nNever above 180 bar."


def test_a_title_that_acts_as_a_button_survives_selection():
    text = "<p>The committee bought a second scale after a wet harvest had left the old one rusted and useless.</p>"
    box = "<div class=collapsible><div class=head role=button>Mind the lid</div><p hidden>It falls by itself.</p></div>"
    page = f"<article><h1>Scales</h1>{text * 2}{box}<p>Disputes over weight have all but vanished since then.</article>"
    assert (
        "Mind the lid\n\nIt falls by itself." in extractors.extract(page.encode(), url="https://site.example/").markdown
    )


def test_a_list_of_tabs_names_the_items_of_the_next():
    tabs = "<ul class=tab><li><a href=#>Ruby</a><li><a href=#>Go</a></ul><ul><li>puts it<li>prints it</ul>"
    assert read(tabs) == "- **Ruby**\n\n  puts it\n\n- **Go**\n\n  prints it"


def test_a_header_in_a_table_of_its_own_heads_the_next():
    html = "<div><table><tr><th>Name<th>Type</table></div><div><table><tr><td>size<td>int</table></div>"
    assert read(html) == "| Name | Type |\n| --- | --- |\n| size | int |"
