"""What only a style says: that words are apart, struck through, raised or lowered."""

import pytest


def span(text, names=""):
    return f'<span class="{names}">{text}</span>' if names else f"<span>{text}</span>"


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("<div><span>Row 1</span><span>48 kg</span></div>", "Row 1 48 kg"),
        ("<div><b>Weight</b><span>48 kg</span></div>", "**Weight** 48 kg"),
        (f"<div>{span('1994', 'x')}{span('2h 22m', 'x')}{span('PG', 'x')}</div>", "1994 2h 22m PG"),
        (f"<div>{span('Item number:', 'k')}{span('3353', 'v')}</div>", "Item number: 3353"),
        (f"<div>{span('291', 'k')}{span('kcal', 'v')}</div>", "291 kcal"),
        (f"<div>{span('NEMO', 'k')}{span('Disco 15', 'v')}</div>", "NEMO Disco 15"),
        (f"<div>{span('ТОВАР', 'k')}{span('Чайник', 'v')}{span('3 шт', 'w')}</div>", "ТОВАР Чайник 3 шт"),
        (f"<div>{span('Größe', 'k')}{span('Übergröße', 'v')}</div>", "Größe Übergröße"),
        (f"<div>{span('北京2026', 'k')}{span('25日', 'v')}</div>", "北京2026 25日"),
        (f"<div>{span('Sold 12', 'k')}<i class='icon-eye'></i>340</div>", "Sold 12 340"),
        ("<div>12<svg><path d='M0 0'/></svg>340</div>", "12 340"),
        (f"<h3>Inbox 2026{span('14', 'nav-count')}</h3>", "### Inbox 2026 14"),
        ("<div><a href='/a'>Fair 2026</a><time>25 Nov</time></div>", "[Fair 2026](https://site.example/a) 25 Nov"),
        (
            "<p>Posted in the year 2026<span style='margin-left:8px'>14 replies</span></p>",
            "Posted in the year 2026 14 replies",
        ),
        (f"<p class='flex gap-2'>{span('red')}{span('green')}</p>", "red green"),
        (f"<p style='display:grid'>{span('red')}{span('green')}</p>", "red green"),
        (f"<p>{span('limit')}{span('per page', 'ml-2')}</p>", "limit per page"),
        (f"<h4>{span('hall', 'a1')}{span('nullable string', 'a2')}</h4>", "#### hall nullable string"),
        (
            f"<div>{span('hall', 'a1')}{span('Lantern', 'a2')}{span('expandable', 'a3')}</div>",
            "hall Lantern expandable",
        ),
        (f"<div>{span('id')}{span('string')}{span('required')}</div>", "id string required"),
        (f"<li><code>limit</code>{span('integer', 'z')}</li>", "- `limit` integer"),
        (f"<li>{span('limit', 'z')}<code class='t'>integer</code></li>", "- limit `integer`"),
        (f"<p>{span('timeout', 'param-name')}{span('duration', 'param-type')}</p>", "timeout duration"),
        (f"<div>{span('x', 'param-name')}{span('number', 'param-type')}</div>", "x number"),
        (f"<p>{span('created', 'a1')}{span('moment', 'a2')}</p>", "created moment"),
        ("<h4><b>size</b><i>uint64</i></h4>", "#### size uint64"),
        (f"<div>{span('sha256', 'a1')}{span('string', 'a2')}</div>", "sha256 string"),
        (f"<div>{span('3', 'a1')}{span('4', 'a2')}</div>", "3 4"),
    ],
)
def test_what_is_drawn_apart_is_written_apart(markdown, html, expected):
    assert markdown(html) == expected


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        (f"<p>It was {span('un', 'a')}{span('believable', 'b')} to all of us.</p>", "unbelievable"),
        (
            f"<p>{span('The harb', 'c1')}{span('our was shut in 20', 'c2')}{span('24.', 'c1')}</p>",
            "harbour was shut in 2024.",
        ),
        (f"<h2>{span('Harb', 'c1')}{span('our', 'c2')}</h2>", "Harbour"),
        ("<h2><span style='color:red'>20</span><span style='color:blue'>24</span></h2>", "2024"),
        (f"<h2>{span('Moon', 'text-red-500')}{span('light', 'text-blue-500')}</h2>", "Moonlight"),
        (f"<p>{span('E', 'x9')}{span('very year', 'y9')}</p>", "Every year"),
        ("<p><span style='float:left;margin-right:6px'>E</span>very year</p>", "Every year"),
        ("<p><span style='float:left'>I</span>N THE year</p>", "IN THE year"),
        ("<h2 class='flex'>" + "".join(span(letter, "ch") for letter in "Tide24") + "</h2>", "Tide24"),
        (f"<h2>{span('Git', 'a')}{span('Hub', 'b')}</h2><p>About GitHub</p>", "## GitHub"),
        (f"<h2>{span('Java', 'brand')}Script</h2>", "JavaScript"),
        (f"<div>{span('sub', 'highlight')}{span('marine', 'rest')}</div>", "submarine"),
        (f"<p>We take a {span('sub')}{span('string')} of it.</p>", "substring"),
        (f"<div>{span('455 N. 3')}{span('rd')}</div>", "3rd"),
        (f"<div>{span('1', 'a')}{span(',', 'b')}{span('000', 'c')}</div>", "1,000"),
        (f"<div class='flex'>{span('$', 'a')}{span('49', 'b')}{span('.99', 'c')}</div>", "$49.99"),
        (f"<div>{span('std::', 'a')}{span('vector', 'b')}</div>", "std::vector"),
        ("<p>Two <a href='/s'>stud</a><a href='/s'>ies</a></p>", "[studies](https://site.example/s)"),
        ("<p>Page 1<!-- -->2 of the book</p>", "Page 12"),
        ("<p>two <code style='padding:4px'>dict</code>s</p>", "`dict`s"),
        ("<div><span>H</span><sub>2</sub><span>O</span></div>", "H2O"),
    ],
)
def test_a_word_that_is_styled_in_parts_stays_whole(markdown, html, expected):
    assert expected in markdown(html)


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        (span("$") + span("49") + span("99"), "$49.99"),
        (span("49") + span("99") + span("€"), "49.99€"),
        (span("R$") + span("49") + span("90"), "R$49.90"),
        ("It has cost all of 300<sup>50</sup> kr since May", "It has cost all of 300.50 kr since May"),
        (span("120 m") + span("€15"), "120 m €15"),
        (span("1.299", "int") + span("90", "price__cents") + " €", "1.299,90 €"),
        ("$1,049<sup>99</sup>", "$1,049.99"),
        ("$49.<sup>99</sup>", "$49.99"),
        ("49<sup>,99</sup> €", "49,99 €"),
        ("49<sup>99</sup> €", "49.99 €"),
        ("£7<span style='vertical-align:0.75ex'>50</span>", "£7.50"),
        (span("$20", "cost") + span("15", "stock"), "$20 15"),
        ("2<sup>16</sup>", "2^16"),
    ],
)
def test_small_cents_keep_their_decimal_mark(markdown, html, expected):
    assert markdown(f"<div>{html}</div>") == expected


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("<p><span style='TEXT-DECORATION: underline line-through'>40</span> 25</p>", "~~40~~ 25"),
        ("<p><span class='text-sm line-through'>$40</span><span>$25</span></p>", "~~$40~~ $25"),
        ("<p><span class='hover:line-through'>40</span></p>", "40"),
        ("<p><span class='Price_strikeThrough__x1'>40</span> 25</p>", "~~40~~ 25"),
        ("<p><span class='old-price'>40</span> 25</p>", "~~40~~ 25"),
        ("<p><span class='tag-strike'>Rail</span></p>", "Rail"),
        ("<p><s>40€</s>25€</p>", "~~40€~~ 25€"),
        ("<p><del>40</del><ins>25</ins></p>", "~~40~~ 25"),
        ("<p>价格<s>￥40</s>现价</p>", "价格 ~~￥40~~现价"),
        ("<p><b>Now <s>40</s> 25</b></p>", "**Now ~~40~~ 25**"),
        ("<p><em style='text-decoration:line-through'>must</em> may</p>", "~~*must*~~ may"),
        ("<h2>Fee <s>40</s> 25</h2>", "## Fee ~~40~~ 25"),
        ("<p>a</p><p style='text-decoration:line-through'>b</p><p>c</p>", "a\n\n~~b~~\n\nc"),
        ("<ul><li style='text-decoration:line-through'>a<li>b</ul>", "- ~~a~~\n- b"),
        ("<p><code style='text-decoration:line-through'>old()</code></p>", "~~`old()`~~"),
        ("<p>Set <code>port=<del>80</del>443</code></p>", "Set `port=`~~`80`~~`443`"),
        (
            "<table><tr><th>A<th>B<tr style='text-decoration:line-through'><td>1<td>2"
            "<tr><td>3<td class='strike'>4</table>",
            "| A | B |\n| --- | --- |\n| ~~1~~ | ~~2~~ |\n| 3 | ~~4~~ |",
        ),
        ("<dl><dt class='sig'><s>old(a)</s></dl>", "- ~~`old(a)`~~"),
        ("<del><pre>rm -r x</pre></del>", "```diff\n-rm -r x\n```"),
    ],
)
def test_struck_text_never_reads_as_live(markdown, html, expected):
    assert markdown(html) == expected


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("10<span style='vertical-align: super'>7</span> l", "10^7 l"),
        ("10<span class='superscript'>-3</span> l", "10^-3 l"),
        ("10<span class='align-super text-xs'>7</span> l", "10^7 l"),
        ("10<span style='position:relative;top:-0.5em;font-size:75%'>7</span> l", "10^7 l"),
        ("10<span style='position:relative;top:-4.0pt;mso-text-raise:4.0pt'>7</span> l", "10^7 l"),
        ("10<span style='vertical-align:top;font-size:smaller'>7</span> l", "10^7 l"),
        ("10<i style='vertical-align:super'>n</i> l", "10^n l"),
        ("101<span style='vertical-align:sub'>2</span>", "101<sub>2</sub>"),
        ("<span style='vertical-align:top'>Top</span> row", "Top row"),
        ("<span style='vertical-align:4px'>Top</span> row", "Top row"),
        ("1<sup>1</sup>/<sub>2</sub> or <sup>57</sup>⁄<sub>59</sub>", "1 1/2 or 57⁄59"),
        ("2<sup>(n+1)</sup>", "2^(n+1)"),
        ("x<sup>a</sup> and 2<sup>e</sup> étage", "x^a and 2e étage"),
        ("<span>x</span><sup>2</sup><span>y</span>", "x^(2)y"),
        ("1<span class='frac'><span class='num'>3</span>⁄<span class='den'>4</span></span> in", "1 3/4 in"),
        (
            "<span class='sfrac'>2<span><span class='num'>a+b</span><span class='den'>4</span></span></span>",
            "2 (a+b)/4",
        ),
    ],
)
def test_raised_and_lowered_text_is_marked(markdown, html, expected):
    assert markdown(f"<p>{html}</p>") == expected


@pytest.mark.parametrize("tag", ["p", "span", "div"])
def test_line_breaks_that_a_style_keeps(markdown, tag):
    assert markdown(f"<{tag} style='white-space:pre-line'>Row 1\n48 kg</{tag}>") == "Row 1  \n48 kg"


@pytest.mark.parametrize(
    "label", ["Advertisement", "- ANZEIGE -", "<i>Story continues below advertisement</i>", "广告"]
)
def test_the_label_of_an_advertisement_goes(markdown, label):
    assert markdown(f"<p>One.</p><div>{label}</div><p>Two.</p>") == "One.\n\nTwo."


def test_the_same_word_stays_as_an_item_or_a_heading(markdown):
    assert markdown("<h2>Advertisement</h2><ul><li>Advertisement</ul>") == "## Advertisement\n\n- Advertisement"


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        (
            "<svg><text>In</text><g><text><tspan x='0'>Out</tspan><tspan x='0'>12</tspan></text></g></svg>",
            "[Drawing: In · Out 12]",
        ),
        ("<p>Rated <svg><title>Icon</title><text>4.5</text></svg></p>", "Rated 4.5"),
        ("<svg><switch><foreignObject><div>Box</div></foreignObject><text>Box...</text></switch></svg>", "Box"),
        (
            "<svg><defs><text>a</text></defs><text opacity='0'>b</text>"
            "<text x='-900'>c</text><text fill='#fff'>d</text></svg>",
            "",
        ),
        ("<svg width='0' height='0'><text>a</text></svg>", ""),
    ],
)
def test_text_in_drawings(markdown, html, expected):
    assert markdown(html) == expected
