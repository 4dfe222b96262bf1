"""Listings however they are built: diffs, unmarked line numbers, title bars, and code without `pre`."""

import pytest

CODE = "if tide > 4:\n    close(gate)"
DIFF = "```diff\n [server]\n-port = 80\n+port = 443\n```"


def fenced(code, language=""):
    return f"```{language}\n{code}\n```"


def numbered(template):
    return "".join(template.format(n=n, code=line) for n, line in enumerate(CODE.split("\n"), 1))


@pytest.mark.parametrize(
    ("line", "removed", "added"),
    [
        ('<span class="line {}">{}</span>\n', "diff remove", "diff add"),
        ('<div class="ec-line {}"><div class="code">{}</div></div>', "highlight del", "highlight ins"),
        ('<span class="code-line {}">{}\n</span>', "deleted", "inserted"),
        ('<span class="token-line {}">{}<br></span>', "code-block-diff-remove-line", "code-block-diff-add-line"),
        ('<span class="{}">{}</span>\n', "Code_lineRemoved__x", "Code_lineAdded__x"),
        ('<span data-line data-diff="{}">{}</span>\n', "-", "+"),
        ('<div class="{}">{}</div>', "del", "add"),
        ('<span class="line {}">{}</span>\n', "diff-old", "diff-new"),
        ('<span class="token {}">{}</span>\n', "deleted", "inserted"),
        ('<span class="line {}">{}</span>\n', "before:content-['-']", "before:content-['+']"),
    ],
)
def test_a_diff_by_class_gets_its_signs(markdown, line, removed, added):
    html = line.format("", "[server]") + line.format(removed, "port = 80") + line.format(added, "port = 443")
    assert markdown(f"<pre><code class='language-toml'>{html}</code></pre>") == DIFF


@pytest.mark.parametrize(
    "html",
    [
        "<pre>[server]\n<del>port = 80</del>\n<ins>port = 443</ins></pre>",
        "<pre>[server]\nport = <del>80</del><ins>443</ins></pre>",
        "<pre> [server]\n<span class='removed'>-port = 80</span>\n<span class='added'>+port = 443</span></pre>",
        "<div class='diff'><div>[server]</div><div class='removed'>port = 80</div>"
        "<div class='added'>port = 443</div></div>",
        "<table class='diff'><tr><td>1<td>1<td>[server]<tr class='del'><td>2<td><td>port = 80"
        "<tr class='ins'><td><td>2<td>port = 443</table>",
    ],
)
def test_other_diffs(markdown, html):
    assert markdown(html) == DIFF


def test_a_dash_in_the_code_is_not_a_sign(markdown):
    html = "<pre>- a\n<span class='line removed'>- b</span></pre>"
    assert markdown(html) == fenced(" - a\n-- b", "diff")


def test_a_token_named_like_a_change_is_none(markdown):
    assert markdown("<pre><span class='rem'>// a</span> <span class='plus'>+</span></pre>") == fenced("// a +")


@pytest.mark.parametrize(
    "html",
    [
        "<pre>" + numbered("<div class='a'><div class='b'>{n}</div><div class='c'>{code}</div></div>") + "</pre>",
        "<pre>" + numbered("<div class='flex'><span>{n}</span><span>{code}</span></div>") + "</pre>",
        "<pre>" + numbered("<div class=flex>\n  <span>{n}</span>\n  <code>{code}</code>\n</div>") + "</pre>",
        "<pre>" + numbered("<span class='inline-block w-8'>{n}</span><span>{code}</span>\n") + "</pre>",
        "<pre>" + numbered("<span style='padding-right:8px'>{n}</span>{code}\n") + "</pre>",
        "<pre>" + numbered("<font color='gray'>0{n}: </font>{code}\n") + "</pre>",
        "<pre style='display:grid'>" + numbered("<div>{n}</div><div>{code}</div>") + "</pre>",
        "<div class='font-mono'>" + numbered("<div class='flex'><span>{n}</span><span>{code}</span></div>") + "</div>",
        "<div class='code-view'>" + numbered("<div class='flex'><span>{n}</span><pre>{code}</pre></div>") + "</div>",
        "<table>"
        + numbered("<tr><td>{n}<td><span style='color:red'>{code}</span><span class='k'></span>")
        + "</table>",
        "<table style='font-family:Menlo'>" + numbered("<tr><td>{n}<td>{code}") + "</table>",
        "<table><tr><td>" + numbered("<div>{n}</div>") + "<td>" + numbered("<div>{code}</div>") + "</table>",
    ],
)
def test_unmarked_line_numbers_go(markdown, html):
    assert markdown(html) == fenced(CODE)


@pytest.mark.parametrize(
    ("html", "code"),
    [
        ("<div>1</div><div>2</div><div>3</div>", "1\n2\n3"),
        ("<span class='mi'>1</span> apple\n<span class='mi'>2</span> pear", "1 apple\n2 pear"),
        ("<div>1</div><div>one</div><div>two</div>", "1\none\ntwo"),
        ("<div>python</div><div>exit()</div>", "python\nexit()"),
    ],
)
def test_numbers_and_names_that_are_the_listing_stay(markdown, html, code):
    assert markdown(f"<pre>{html}</pre>") == fenced(code)


def test_a_numbered_table_of_words_is_a_table(markdown):
    rows = "".join(f"<tr><td>{n}<td><span class='a'>Ann</span> <span class='b'>Lee</span>" for n in (1, 2, 3))
    assert "| 2 | Ann Lee |" in markdown(f"<table>{rows}</table>")


@pytest.mark.parametrize(
    "html",
    [
        f"<pre><div class='x1'><span>Python</span></div><code>{CODE}</code></pre>",
        f"<pre><div><div class='x1'>python</div><div class='x2'><button>Copy code</button></div>"
        f"<div><code>{CODE}</code></div></div></pre>",
        f"<pre><span class='lang-tag'>python</span><code>{CODE}</code></pre>",
        f"<pre><code class='language-python'><div class='codeHeader'>Python <a>复制代码</a></div>{CODE}</code></pre>",
        f"<pre><code class='language-python'><span class='badge'>python</span>{CODE}</code></pre>",
        f"<div class='snippet' data-language='python'>{CODE}</div>",
        f"<div data-lang='python'>{CODE}</div>",
        f"<div class='language-python'>{CODE}</div>",
        f"<div class='code-block'><div class='code-header'>python</div><div class='body'>{CODE}</div></div>",
    ],
)
def test_the_language_goes_to_the_fence(markdown, html):
    assert markdown(html) == fenced(CODE, "python")


def test_a_box_that_is_surely_for_code_needs_no_punctuation(markdown):
    assert markdown("<div class='code-block'>make all\nmake install</div>") == fenced("make all\nmake install")


def test_a_file_name_inside_the_listing_stands_before_it(markdown):
    assert (
        markdown(f"<pre><div class='code-title'>gate.py</div><code>{CODE}</code></pre>") == f"gate.py\n\n{fenced(CODE)}"
    )


@pytest.mark.parametrize(
    "html",
    [
        f"<div class='CodeSample_root__1'>{CODE}</div>",
        f"<div class='terminal'>{CODE}</div>",
        f"<div style='white-space:pre'>{CODE}</div>",
        f"<p style='white-space:pre-wrap;font-family:monospace'>{CODE}</p>",
        "<div class='codebox'>if tide &gt; 4:<br>&nbsp; &nbsp; close(gate)</div>",
        numbered("<p><span style='font-family:\"Courier New\"'>{code}</span></p>"),
        numbered("<div><font face='monospace'>{code}</font></div>"),
        "<table><tr><td><p>" + numbered("<span style='font-family:Consolas'>{code}<br></span>") + "</table>",
    ],
)
def test_code_without_pre_is_fenced(markdown, html):
    assert markdown(html) == fenced(CODE)


@pytest.mark.parametrize(
    "opening",
    ["div class='highlight'", "div class='code-block'", "div style='font-family:Courier'", "div data-lang='en'"],
)
def test_prose_that_is_dressed_like_code_is_not(markdown, opening):
    assert markdown(f"<{opening}>The gate is shut\n      at dusk, and opened\n      at dawn.</div>") == (
        "The gate is shut at dusk, and opened at dawn."
    )
