"""A page whose styles use much of what is understood, and pages whose styles are long, deep or circular."""

from tests.extractors.hostile.oversized import fill, nest, numbered

_SHEET = r"""
@charset "utf-8"; @layer base, theme; @import url(a.css) layer(base);
:root { --ink: #123; --gone: none; --size: calc(1rem * 2 - 3px); --paper: var(--missing, rgb(255 255 255 / 50%)) }
@layer base { p:not(.a, #b) > span:nth-child(2n + 1 of .c) { display: var(--gone) !important } }
@media screen and (min-width: 40em), (400px <= width < 900px) { .w-1\/2 ~ [data-x^="a" i] { opacity: 0.01 } }
@supports (display: grid) and (not (float: left)) { main:has(> h1 + p) .d { font: bold 0/0 a; color: hsl(0 0% 100%) } }
.e { position: absolute; left: -9999px; clip: rect(0 0 0 0); & .f { transform: scale(0) translate(-200%, 1e3px) } }
.g::before { content: "\201C" counter(step, upper-roman) attr(title); counter-increment: step 2 }
:is(ul, ol) :where(li):first-of-type { color: oklch(99% 0.1 120); background: var(--paper); font-size: var(--size) }
.h { height: 0; overflow: hidden; clip-path: inset(50%); text-indent: clamp(-100em, -99vw, 1px); animation: in 1s }
@keyframes in { from { opacity: 0 } to { opacity: 1 } } /* the end */
"""
_BODY = """
<h1>Tides</h1><p class="w-1/2">The tide tables are published each spring <span class=c>for pilots</span>.</p>
<p data-x=ab class=d>Two metres.</p><div class=e><b class=f>Neap</b></div>
<ul><li class=g title=t>Ebb<li class=h>Flood</ul>
<p style="color: #fffe; font-size: 12.5%; margin: -1px 2em; vertical-align: super">Slack water.</p>
"""


def page(sheet, body=_BODY):
    return f"<!doctype html><style>{sheet}</style><main>{body}</main>"


def paragraphs(size, attributes='class="a c@"'):
    return numbered(f"<p {attributes}>The tide turns at @.</p>", size // 10)


PAGE = page(_SHEET)

PAGES = {
    "nested rules": lambda size: page(nest("p{", "}", size, "display:none")),
    "nested conditions": lambda size: page(nest("@media all{", "}", size, "p{display:none}")),
    "multiplying parents": lambda size: page("p,.a{" + nest("& &,&>&{", "}", 360, "display:none") + "}"),
    "nested :is": lambda size: page(nest(":is(", ")", size, "p") + "{display:none}"),
    "nested :not": lambda size: page(nest(":not(", ")", 600, "p") + "{display:none}", paragraphs(size)),
    "nested :has": lambda size: page(
        nest("div:has(", ")", 450, "p") + "{display:none}", nest("<div>", "</div>", 900, _BODY)
    ),
    "nested calc": lambda size: page("p{font-size:" + nest("calc(1px*", ")", size, "0") + "}"),
    "nested fallbacks": lambda size: page("p{display:" + nest("var(--a,", ")", size, "none") + "}"),
    "nested queries": lambda size: page("@media " + nest("(not ", ")", size, "(color)") + "{p{display:none}}"),
    "doubling variables": lambda size: page(
        ":root{"
        + "".join(f"--v{n}:var(--v{n + 1}) var(--v{n + 1});" for n in range(90))
        + "--v90:0}p{font-size:var(--v0)}"
    ),
    "chain of variables": lambda size: page(
        ":root{" + "".join(f"--v{n}:var(--v{n + 1});" for n in range(size // 25)) + "}p{display:var(--v0)}",
        paragraphs(size),
    ),
    "variables on every element": lambda size: page(
        "*{" + numbered("--v@:none;", size // 10) + "display:var(--v1,block)}", paragraphs(size)
    ),
    "backtracking descendants": lambda size: page(
        ".x " + "div " * 40 + "p{display:none}", "<i class=x></i>" + nest("<div>", "</div>", 2_200, paragraphs(size))
    ),
    "backtracking siblings": lambda size: page(
        ".x~" + "p~" * 40 + "p{display:none}", paragraphs(size) + "<i class=x></i>"
    ),
    "long selector": lambda size: page(fill(".a", size) + "{display:none}", paragraphs(size)),
    "long list of selectors": lambda size: page(numbered("main .c@ b,", size) + "i{display:none}", paragraphs(size)),
    "rules for all": lambda size: page(numbered("p:not(.z@){opacity:0.@}", size // 2), paragraphs(size)),
    "substring rules": lambda size: page(numbered('[class*="z@"]{display:none}', size // 2), paragraphs(size)),
    "counting rules": lambda size: page(numbered("p:nth-last-of-type(@n){color:#fff}", size // 2), paragraphs(size)),
    "many layers": lambda size: page(numbered("@layer a@.b{.a{display:none}}", size), paragraphs(size)),
    "many sheets": lambda size: page("", numbered("<style>.c@{display:none}</style>", size) + paragraphs(size)),
    "many classes": lambda size: page(
        numbered(".c@{color:#fff}", size // 2), f'<p class="{numbered("c@ ", size // 4)}">a</p>'
    ),
    "long content": lambda size: page(f'p::before{{content:"{fill("a", size // 2)}"}}', paragraphs(size)),
    "vast counter": lambda size: page(
        "p::before{counter-increment:a 2000000000;content:counter(a,upper-roman)}", paragraphs(size)
    ),
    "open comments": lambda size: page(fill("/*a", size // 2) + fill('url("\\', size // 2)),
    "long attribute": lambda size: page("", f'<p style="{fill("color:rgb(", size)}">a</p>{_BODY}'),
}
