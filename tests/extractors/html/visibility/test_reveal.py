import json
from html import escape

import pytest

from extractors import EmptyShell
from extractors._html.judging.judge import EMBEDDED_NOTE
from extractors._html.prepare import TABS_NOTE
from tests.extractors.html.pages import ARTICLE, MENU, PROSE, read, whole

TAB_SETS = {
    "aria ids": '<div role="tablist"><button role="tab" aria-controls="a">npm</button><button role="tab" '
    'aria-controls="b">pip</button></div><div id="a" role="tabpanel">First</div><div id="b" hidden>Second</div>',
    "aria order": '<div><ul role="tablist"><li role="tab">npm<li role="tab">pip</ul><div><div role="tabpanel">First'
    '</div><div role="tabpanel" hidden>Second</div></div></div>',
    "bootstrap": '<ul class="nav"><li><a data-toggle="tab" href="#a">npm</a><li><a data-toggle="tab" href="#b">pip</a>'
    '</ul><div><div id="a">First</div><div id="b" style="display:none">Second</div></div>',
    "links": '<ul class="tabs"><li><a href="#a">npm</a><li><a href="#b">pip</a></ul><div id="a">First</div>'
    '<div id="b" style="display:none">Second</div>',
    "mkdocs": '<div class="tabbed-labels"><label>npm</label><label>pip</label></div><div class="tabbed-content">'
    "<div>First</div><div>Second</div></div>",
    "vitepress": '<div class="tabs"><input><label>npm</label><input><label>pip</label></div><div class="blocks">'
    "<div>First</div><div>Second</div></div>",
    "sphinx-design": '<input><label>npm</label><div class="sd-tab-content">First</div><input><label>pip</label>'
    '<div class="sd-tab-content">Second</div>',
    "named panels": '<div class="tab-pane" data-title="npm">First</div><div class="tab-pane" title="pip">Second</div>',
    "data attributes": '<div><button data-tab="a">npm</button><button data-tab="b">pip</button></div>'
    '<div id="a" class="tab-content">First</div><div id="b" class="tab-content" hidden>Second</div>',
    "custom elements": '<sl-tab-group><sl-tab panel="a">npm</sl-tab><sl-tab panel="b">pip</sl-tab><sl-tab-panel '
    'name="a">First</sl-tab-panel><sl-tab-panel name="b" hidden>Second</sl-tab-panel></sl-tab-group>',
}


@pytest.mark.parametrize("kind", TAB_SETS)
def test_each_panel_follows_its_name(kind):
    assert whole(TAB_SETS[kind]).markdown.endswith("quay.\n\n**npm**\n\nFirst\n\n**pip**\n\nSecond")


def test_nested_tabs_keep_their_own_names():
    inner = TAB_SETS["aria order"]
    outer = inner.replace("npm", "Linux").replace("pip", "macOS").replace("Second", "Last").replace("First", inner)
    expected = ["**Linux**", "**npm**", "First", "**pip**", "Second", "**macOS**", "Last"]
    assert whole(outer).markdown.split()[-7:] == expected


def test_a_panel_that_scripts_would_fill_is_reported():
    assert whole(TAB_SETS["aria order"].replace("Second", "")).notes == (TABS_NOTE,)


def test_an_accordion_keeps_its_question():
    body = '<h3><button aria-expanded="false" aria-controls="a">Refunds</button></h3><div id="a" hidden>Always.</div>'
    assert whole(body).markdown.endswith("### Refunds\n\nAlways.")


def test_streamed_segments_take_their_place():
    body = (
        '<p>One</p><!--$?--><template id="B:0"></template><!--$-->Wait<!--/$-->ing<!--/$--><p>Four</p>'
        '<div hidden id="S:0"><p>Two</p><template id="P:1"></template></div><div hidden id="S:1"><p>Three</p></div>'
    )
    assert whole(body).markdown.endswith("One\n\nTwo\n\nThree\n\nFour")


def test_streaming_without_its_comments_loses_nothing():
    body = '<template id="B:0"></template><p>Two</p><div hidden id="S:0"><p>One</p></div>'
    assert whole(body).markdown.endswith("One\n\nTwo")


def test_slots_pass_through_nested_shadow_trees():
    inner = "<x-b><template shadowrootmode=open><h2><slot></slot></h2></template><slot name=t>No</slot></x-b>"
    body = f"<x-a><template shadowrootmode=open>{inner}<slot>Fallback</slot></template><i slot=t>Yes</i></x-a>"
    assert whole(body).markdown.endswith("## Yes\n\nFallback")


def test_noscript_is_read_where_it_is_the_page():
    assert "harbour" in read(f'<div id="app"></div><noscript><main>{ARTICLE}</main></noscript>').markdown


def test_noscript_gives_a_lazy_image_its_source():
    body = '<p><img src="data:," alt="Quay"><noscript><img src="/quay.png" alt="Quay"></noscript></p>'
    assert whole(body).markdown.endswith("quay.\n\n![Quay](https://site.example/quay.png)")


def test_a_page_wrapped_in_a_form_is_read():
    assert "harbour" in read(f'<form><input type="hidden" name="__VIEWSTATE">{MENU}{ARTICLE}</form>').markdown


def data(value, kind="application/json"):
    text = json.dumps(value).replace("<", "\\u003c")
    return f'<script type="{kind}">{text}</script>'


def flight(stream):
    chunks = (json.dumps(chunk).replace("<", "\\u003c") for chunk in (stream[:50], stream[50:]))
    return "".join(f"<script>self.__next_f.push([1,{chunk}])</script>" for chunk in chunks)


TEXT = PROSE * 3
HTML = f"<h2>Berths</h2><p>{TEXT}</p>"
HEADING = {"nodeType": "heading-2", "content": [{"nodeType": "text", "value": "Berths"}]}
PARAGRAPH = {"nodeType": "paragraph", "content": [{"nodeType": "text", "value": TEXT}]}
BLOCKS = [
    {"_type": "block", "style": style, "children": [{"text": text}]} for style, text in (("h2", "Berths"), ("", TEXT))
]
REACT = [["$", "h2", None, {"children": "Berths"}], ["$", "p", None, {"children": [TEXT, "$L4"]}]]
PRELOADED = escape(json.dumps({"topic": json.dumps({"cooked": HTML})}))
PAYLOADS = {
    "html": data({"props": {"messages": {"text": "Wrong words " * 90}, "post": {"body": HTML}}}),
    "markdown": data({"page": {"content": f"## Berths\n\n{TEXT}"}}),
    "nuxt 3": data([{"body": 1}, HTML]),
    "nuxt 2": f"<script>window.__NUXT__=(function(a){{return {{body:{json.dumps(HTML)}}}}}(1))</script>",
    "state": f"<script>window.__INITIAL_STATE__ = {json.dumps({'html': HTML})};run()</script>",
    "parsed state": f"<script>window.__DATA__=JSON.parse({json.dumps(json.dumps({'html': HTML}))})</script>",
    "contentful": data({"body": {"nodeType": "document", "content": [HEADING, PARAGRAPH]}}),
    "portable text": data({"body": BLOCKS}),
    "flight text": flight(f'1:I["a"]\n2:T{len(HTML):x},{HTML}3:null\n'),
    "flight tree": flight(f"0:{json.dumps(['$', 'main', None, {'children': REACT}])}\n"),
    "attribute": f'<div class="hidden" data-preloaded="{PRELOADED}"></div>',
    "json-ld": data({"@graph": [{"@type": "Article", "articleBody": HTML}]}, "application/ld+json"),
}
SHELL = f'{MENU}<div id="app"></div><script src="/app.js"></script>'


@pytest.mark.parametrize("kind", PAYLOADS)
def test_a_shell_is_read_from_its_data(kind):
    document = read(SHELL + PAYLOADS[kind], "<title>Tides</title>")
    assert document.markdown == f"# Tides\n\n## Berths\n\n{TEXT.strip()}"
    assert (document.source, document.notes) == ("embedded", (EMBEDDED_NOTE,))


def test_data_continues_a_teaser_but_replaces_no_other_text():
    assert "Berths" in read(f"<h1>Tides</h1><p>{PROSE[:60]}…</p>{PAYLOADS['json-ld']}").markdown
    short = "<h1>Closed</h1><p>The office is closed until further notice.</p>"
    assert "harbour" not in read(short + PAYLOADS["json-ld"] + PAYLOADS["html"]).markdown


def test_hidden_text_in_data_stays_hidden():
    payload = data({"body": f"{HTML}<p hidden>CANARY</p><p class=k>CANARY</p>"})
    assert "CANARY" not in read(SHELL + payload, "<style>.k{display:none}</style>").markdown


def test_data_behind_a_paywall_is_not_read():
    item = {"@type": "NewsArticle", "isAccessibleForFree": False, "articleBody": TEXT}
    document = read(f"<h1>Tides</h1><p>{PROSE}</p>{data(item, 'application/ld+json')}")
    assert document.markdown.count("harbour") == 1
    assert "subscribers" in document.notes[0]


@pytest.mark.parametrize(
    "payload",
    [data({"flags": [1, 2]}), f'<script type="application/json">{"[" * 100_000}</script>'],
    ids=["flags", "deep"],
)
def test_data_without_content_leaves_a_shell(payload):
    with pytest.raises(EmptyShell):
        read(SHELL + payload)
