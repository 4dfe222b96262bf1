from pathlib import Path

import pytest

FIXTURES = Path(__file__).parents[4] / "fixtures" / "elements"
SITE = "https://site.example"


def cases(*pairs):
    return pytest.mark.parametrize(("html", "expected"), pairs)


@pytest.mark.parametrize("page", sorted(FIXTURES.glob("*.html")), ids=lambda page: page.stem)
def test_pages(markdown, page):
    assert markdown(page.read_text("utf-8")) + "\n" == page.with_suffix(".md").read_text("utf-8")


@cases(
    (r"snake_case, _private, a[0], 2 * 3, C:\dir, ~/x", r"snake_case, _private, a[0], 2 * 3, C:\dir, ~/x"),
    ("1.2.3<br>--force<br>#tag", "1.2.3  \n--force  \n#tag"),
    ("1. Vec&lt;T&gt; *a*", r"1\. Vec\<T> \*a\*"),
    ("a<br><br>b<br>", "a\n\nb"),
    ("中<b>文</b>字 <b>Note:</b>text", "中**文**字 Note:text"),
    ("<b>a <i>b</i></b><b> c </b>d", "**a b c** d"),
    ("<b><p>a</p><p>b</p></b>", "**a**\n\n**b**"),
    ('<b style="font-weight:normal"><p>a</p></b>', "a"),
    (
        "<span>Price</span><span>$5</span> <span>un</span><span>broken</span> Java<b>Script</b>",
        "Price $5 unbroken Java**Script**",
    ),
    ("10<sup>3</sup> H<sub>2</sub>O 1<sup>st</sup> x<sup>n+1</sup> A<sup>®</sup>", "10^3 H2O 1st x^(n+1) A®"),
    ("x<sub>i</sub> 101<sub>2</sub> <sub>small print</sub>", "x<sub>i</sub> 101<sub>2</sub> small print"),
    ('<div style="white-space: pre-wrap">a\nb\n\nc</div>d\ne', "a  \nb\n\nc\n\nd e"),
    ("<ruby>漢<rp>(</rp><rt>kan</rt><rp>)</rp></ruby>", "漢(kan)"),
    ('<p dir="rtl">שלום\u200f <b>עולם</b> می\u200cخواهم</p>', "שלום\u200f **עולם** می\u200cخواهم"),
    ("a<button>Copy</button><select><option>b</select><button>Why is it slow?</button>", "a Why is it slow?"),
    ('<p>a</p><a class="test-arrow" href="https://play.test/?code=a">Run</a>', "a"),
    ("a\x011\x03 \x020\x03\x04\x05", "a1 0"),
)
def test_prose(markdown, html, expected):
    assert markdown(html) == expected


@cases(
    ('<h2>Title<a class="headerlink" href="#t">¶</a></h2>', "## Title"),
    ('<h2><a href="#t">Title</a></h2>', "## Title"),
    ('<h2><a class="anchor" href="#link">Link</a></h2>', "## Link"),
    ('<h2 id="t">Title <a href="page.html#t">#</a></h2>', "## Title"),
    ('<h2>Title<a class="hash-link" href="#t"><span>Direct link to heading</span></a></h2>', "## Title"),
    ('<h2><b>A</b><br>b<span class="mw-editsection">[edit]</span></h2>', "## A b"),
    ("<h3><button>Show the settings</button></h3>", "### Show the settings"),
    ('<div role="heading" aria-level="3">Title</div>', "### Title"),
    ("<h2>Title<pre>a\nb</pre></h2>", "Title\n\n```\na\nb\n```"),
    ('<a href="/p"><div>News</div><h3>Title</h3><p>Text</p></a>', f"News\n\n### [Title]({SITE}/p)\n\nText"),
    ("<ul><li><h3>Card</h3>Text</li></ul>", "### Card\n\nText"),
)
def test_headings(markdown, html, expected):
    assert markdown(html) == expected


@cases(
    ('<ol start="4"><li>a<li value="9">b</ol>', "4. a\n\n9) b"),
    ("<ol reversed><li><p>a<li>b</ol>", "- (2) a\n- (1) b"),
    ("<ul><li>a</li><ul><li>b</li></ul><li></li><li>c</li></ul>", "- a\n  - b\n- c"),
    ("<ul><li>a</li><li> <ul><li>b</li></ul> </li></ul>", "- a\n  - b"),
    ('<ol><li>a</ol><ol start="2"><li>b</ol>', "1. a\n2. b"),
    ("<li>a</li><li>b</li>", "- a\n- b"),
    ('<ul><li><input type="checkbox" checked> a<li><input type="checkbox"><p>b</ul>', "- [x] a\n- [ ] b"),
    ("<dl><dt>-j<dt><code>--jobs</code><dd>Count</dl>", "- **-j**  \n  `--jobs`\n\n  Count"),
    ('<dl><dt class="sig"><em>class</em> <a href="/a">A</a>(*b)<dd>Text</dl>', "- `class A(*b)`\n\n  Text"),
    ("<dl><div><dt>a<dd>b</div><div><dt>c<dd>d</div></dl>", "- **a**\n\n  b\n\n- **c**\n\n  d"),
    ("<dl><dd>Indented</dd></dl>", "Indented"),
)
def test_lists_and_definitions(markdown, html, expected):
    assert markdown(html) == expected


@cases(
    (
        "<table><tr><th>a<th>b<tr><td><code>x|y</code><td><p>c<ul><li><p>d</ul></table>",
        "| a | b |\n| --- | --- |\n| `x\\|y` | c<br>- d |",
    ),
    ("<table><tr><td>a<td>b<tr><td>c<td>d</table>", "|  |  |\n| --- | --- |\n| a | b |\n| c | d |"),
    ("<table><tr><td><b>a</b><td><td><b>b</b><tr><td>c<td><td>d</table>", "| a | b |\n| --- | --- |\n| c | d |"),
    (
        '<table><tr><th>a<th>b<tr><td colspan="999">c<tr><td>d<td>e</table>',
        "| a | b |\n| --- | --- |\n| c |  |\n| d | e |",
    ),
    (
        f'<table><tr><th>a<th>b<tr><td rowspan="0">{"x" * 201}<td>c<tr><td>d</table>',
        f"| a | b |\n| --- | --- |\n| {'x' * 201} | c |\n| ↑ | d |",
    ),
    ("<table><tr><td>a<td><tr><td>b<td></table>", "a\n\nb"),
    (
        '<div class="note"><table><tr><td rowspan="2"><img alt="[Note]" src="n.png"><th>Note<tr><td><p>a</table></div>',
        "> Note\n>\n> a",
    ),
    ("<table><tr><td>a<td>b</table>", "a b"),
    ("<table><tr><td>menu<td><h1>a</h1>b<tr><td>c<td>d</table>", "menu\n\n# a\n\nb\n\nc d"),
    (
        '<div role="table"><div role="row"><i role="columnheader">a</i><i role="columnheader">b</i></div>'
        '<div role="row"><i role="cell">c</i><i role="cell">d</i></div></div>',
        "| a | b |\n| --- | --- |\n| c | d |",
    ),
    ('<div role="table"><div role="row">a</div>b</div>', "a\n\nb"),
)
def test_tables(markdown, html, expected):
    assert markdown(html) == expected


@cases(
    (r'<span class="math notranslate">\(a_i * b\)</span>', "$a_i * b$"),
    ('<div class="math">\\[a % why\n= b\\]</div>', "$$a = b$$"),
    ('<span class="MathJax">x2</span><script type="math/tex; mode=display">x^2</script>', "$$x^2$$"),
    (r'<span class="mwe-math-element"><math alttext="{\displaystyle a}"></math><img src="a.svg"></span>', "$a$"),
    (
        "<math><mfrac><msup><mi>x</mi><mn>2</mn></msup><msqrt><mi>π</mi></msqrt></mfrac></math>",
        r"$\frac{x^{2}}{\sqrt{π}}$",
    ),
    (
        '<mjx-container><svg><g data-mml-node="math"><g data-mml-node="msubsup"><g data-mml-node="mi">'
        '<use data-c="1D465"/></g><g data-mml-node="mn" transform="translate(6,413)"><use data-c="32"/></g>'
        '<g data-mml-node="mi" transform="translate(6,-247)"><use data-c="1D456"/></g></g></g></svg></mjx-container>',
        "$x_{i}^{2}$",
    ),
    (
        '<mjx-container><mjx-math><mjx-msub><mjx-mi><mjx-c class="mjx-c1D465"></mjx-c></mjx-mi><mjx-script>'
        '<mjx-mn><mjx-c class="mjx-c31"></mjx-c></mjx-mn></mjx-script></mjx-msub></mjx-math></mjx-container>',
        "$x_{1}$",
    ),
    (r'<img class="math" src="a.png" alt="\gamma">', r"$\gamma$"),
    (r"Let \(\alpha_i\) and $x_{1}*y$ cost $5 or $6.", r"Let $\alpha_i$ and $x_{1}*y$ cost $5 or $6."),
    (r'<span class="math">\(a&lt;b&gt;[c](d)\)</span>', "$a< b>[c] (d)$"),
    ('<span class="math">Algebra</span>', "Algebra"),
)
def test_maths(markdown, html, expected):
    assert markdown(html) == expected


@cases(
    ('<a href="../a b.html#c" title="t">x</a>', f"[x]({SITE}/a%20b.html#c)"),
    (
        '<a href="//other.example/">x</a><a href="?q=1">y</a>',
        f"[x](https://other.example/) [y]({SITE}/docs/page.html?q=1)",
    ),
    ('<a href=" java\nscript:go()">x</a> <a href="\x02javascript:go()">y</a> <a href="data:,a">z</a>', "x y z"),
    ('<a href="//[bad">x</a><a href="/a"></a>', "x"),
    ('a<sup><a href="#fn1">1</a></sup> <a href="#fnref1">↩</a>', "a[1]"),
    ('<img src="data:image/gif;base64,AA" data-src="/a.png" alt="A">', f"![A]({SITE}/a.png)"),
    ('<img src="data:image/png;base64,AA" alt="A chart">', "A chart"),
    ('<img srcset="/w_1,h_1/a.png 1x, /w_2,h_2/a.png 2x">', f"![]({SITE}/w_2,h_2/a.png)"),
    ('a<img src="/t.gif" width="1" height="1"><img class="emoji" alt="🙂" src="/e.png">', "a🙂"),
    (
        '<iframe src="//www.youtube.com/embed/abcdefghijk?rel=0"></iframe><iframe src="/ad"></iframe>',
        "[Video](https://www.youtube.com/watch?v=abcdefghijk)",
    ),
    ('<video title="Demo"><source src="/a.mp4">Not supported</video>', f"[Demo]({SITE}/a.mp4)"),
)
def test_links_and_media(markdown, html, expected):
    assert markdown(html) == expected


def test_links_and_images_can_be_left_out(markdown):
    html = '<a href="/a">text <img src="/b.png" alt="B"></a>'
    assert markdown(html, remove_images=True) == f"[text]({SITE}/a)"
    assert markdown(html, remove_links=True) == f"text ![B]({SITE}/b.png)"


def test_links_stay_relative_without_a_base(markdown):
    assert markdown('<a href="a/b.html#c">x</a>', base_url="") == "[x](a/b.html#c)"


def test_anchors_point_at_the_start_of_their_lines(written):
    result = written(
        '<p>Intro<a name="old"></a></p><section id="wrapper"><span id="alias"></span><h2 id="own">Größe 😀</h2>'
        '<a id="user-content-size" href="#size"></a><p id="text"># one</p><ol><li>a<li id="item">b</ol>'
        '<dl><dt id="first">f<dt id="second">g<dd><pre id="listing">c</pre></dl>'
        '<table id="grid"><tr><th>h<th>i<tr id="row"><td>j<td>k</table><p id="own">again</p><p id="end"></p>'
    )
    lines = {name: result.markdown[offset:].partition("\n")[0].rstrip() for name, offset in result.anchors.items()}
    assert lines == {
        **dict.fromkeys(["old", "wrapper", "alias", "own", "user-content-size", "size"], "## Größe 😀"),
        "text": "\\# one",
        "item": "2. b",
        "first": "- **f**",
        "second": "  **g**",
        "listing": "  ```",
        "grid": "| h | i |",
        "row": "| j | k |",
    }
