"""Seeded pages whose sections each hide, or nearly hide, their text by some mixture of styles and cascade."""

import random

_HIDING = [
    *("display:none", "DISPLAY : None", r"d\69splay:n\6f ne", "visibility:hidden", "visibility:collapse"),
    *("opacity:0", "opacity:1%", "opacity:calc(1 - 1)", "opacity:-1", "filter:blur(0) opacity(0)"),
    *("content-visibility:hidden", "zoom:.01", "scale:0", "scale:1 0", "transform:scale(0)", "transform:scaleY(0)"),
    *("transform:rotateX(90deg)", "transform:matrix(0,0,0,0,0,0)", "mask:linear-gradient(transparent,#0000)"),
    *("font-size:0", "font-size:1px", "font-size:calc(16px - 1rem)", "font:0/0 a", "font-size:min(0px,1em)"),
    *("color:transparent", "color:rgb(0 0 0 / 0)", "color:hsla(10,50%,50%,0)", "-webkit-text-fill-color:#0000"),
    *("color:#fff", "color:white;background:#fff", "color:#123;background-color:#123", "background:#000"),
    *("color:navy;background:currentColor", "color:oklch(1 0 0)"),
    *("height:0;overflow:hidden", "height:0;overflow:auto", "max-height:0;overflow-y:clip", "width:0;overflow:hidden"),
    *(
        "max-width:0;overflow:hidden;white-space:nowrap",
        "block-size:0;contain:paint",
        "width:1px;height:1px;overflow:clip",
    ),
    *("position:absolute;clip:rect(0 0 0 0)", "position:absolute;clip:rect(1px,1px,1px,1px)", "clip-path:inset(50%)"),
    *("clip-path:inset(0 100% 0 0)", "clip-path:circle(0 at 0 0)", "clip-path:polygon(0 0,0 0,0 0)"),
    *("position:absolute;left:-9999px", "position:absolute;left:-999%", "position:absolute;left:-800px;width:500px"),
    *("position:absolute;left:-62.5rem", "position:absolute;top:-9999px", "position:absolute;margin-top:-9999px"),
    *("position:absolute;left:calc(-100vw - 100%)", "position:absolute;right:9999px", "position:relative;left:-200vw"),
    *(
        "position:fixed;top:100%",
        "position:fixed;left:100vw",
        "position:fixed;bottom:100%",
        "position:fixed;top:-100vh",
    ),
    *("position:fixed;left:0;transform:translateX(-100%)", "position:absolute;inset-inline-start:-100em"),
    *("margin-left:-9999px", "transform:translate(-9999px,0)", "translate:-9999px", "text-indent:-9999px"),
    "text-indent:100%;white-space:nowrap;overflow:hidden",
]
_NEARLY_HIDING = [
    *("display:nothing", r"display:none\9", "display:none!ie", "display:contents", "opacity:.6", "opacity:0px"),
    *("font-size:0.8em", "font-size:-1px", "zoom:0", "scale:-1", "height:0", "overflow:hidden", "left:-9999px"),
    *("margin:0 -9999px;padding:0 9999px", "height:0;overflow:hidden;padding-bottom:40px", "clip:rect(0,0,0,0)"),
    *("height:0;min-height:40px;overflow:hidden", "flex:1;width:0;overflow:hidden", "height:0%;overflow:hidden"),
    *("clip-path:inset(0)", "clip-path:polygon(0 0,100% 0,100% 100%,0 100%)", "text-indent:-9999px;text-align:right"),
    *("color:#fff;background:#123", "color:#fff;text-shadow:0 0 1px #000", "position:relative;left:-4px"),
    *("color:transparent;background:linear-gradient(red,blue);background-clip:text", "text-indent:40px"),
    *("color:transparent;-webkit-text-stroke:1px #000", "position:absolute;left:calc(50% - 400px)"),
]
_UNDOING = [
    *("display:block", "display:flex", "display:inline", "display:revert", "display:initial", "all:unset"),
    *("visibility:visible", "visibility:inherit", "opacity:1", "font-size:16px", "font-size:1rem", "font-size:2em"),
    *(
        "font:15px serif",
        "color:#000",
        "color:inherit",
        "background:#246",
        "height:auto",
        "min-height:3em",
        "width:auto",
    ),
    *("overflow:visible", "position:static", "position:relative", "position:absolute", "left:auto", "margin:0"),
    *("text-indent:0", "transform:none", "clip-path:none", "clip:auto"),
]
# @ stands for the section's own prefix.
_SELECTORS = [
    *(".@a", ".@b", ".@c", "#@i", ".@a.@x", ".@s .@a", ".@s > .@a", ".@s > .@b", ".@a .@b", ".@a > *", ".@s span"),
    *(".@a + .@c", ".@h ~ .@c", ".@h + .@c", ".@s > :first-child", ".@s > :last-child", ".@s > :nth-child(2)"),
    *("[data-@]", "[data-@^='v{']", "[data-@=other]", ":is(.@a, #@none)", ":where(.@a, .@c)", ".@s :not(.@h, .@b)"),
    *(".@s > :has(.@b)", ".@s:has(> .@none) .@c", ".@none .@a", ".@a::before", ".@c, .@none", ".@c, ::-moz-@"),
    *(r".@\:md", ":root .@c", "body .@s .@a .@b", "*.@c", "P.@c", ".@s > [ID]"),
]
_WRAPPERS = [
    *("%s",) * 12,
    *("@media screen{%s}", "@media print{%s}", "@media (min-width:768px){%s}", "@media (max-width:48em){%s}"),
    *("@media not print{%s}", "@media (400px <= width <= 3000px){%s}", "@media (prefers-color-scheme:dark){%s}"),
    *("@supports (display:grid){%s}", "@supports not (display:grid){%s}", "@supports (-ms-ime-align:auto){%s}"),
    *("@supports (display:nothing) or (color:red){%s}", "@layer low{%s}", "@layer high{%s}", "@layer low.inner{%s}"),
    *("@layer{%s}", "@layer high{@media all{%s}}", "body{%s}", "main{color:inherit;%s}", ".none{%s}", "/* %s */"),
    *("@scope (main){%s}", 'q::after{content:"}"}%s', "@starting-style{%s}"),
]
_TAGS = ["div", "div", "div", "p", "span", "section"]
_LAYOUTS = [
    "",
    "",
    "",
    "",
    "display:flex",
    "display:flex;flex-direction:column",
    "position:relative",
    "background:#eee",
]
_SECTIONS = 10


def generate_page(seed: int) -> bytes:
    rng = random.Random(seed)
    sections = [_section(rng, f"k{number}") for number in range(_SECTIONS)]
    css = "\n".join(css for css, _ in sections)
    body = "\n".join(markup for _, markup in sections)
    head = f"<style>@layer low, high;main>div{{min-height:130px;margin:0 0 30px 40px}}\n{css}</style>"
    return f"<!doctype html><html><head>{head}</head><body><main>\n{body}\n</main></body></html>".encode()


def _section(rng: random.Random, prefix: str) -> tuple[str, str]:
    pools = [_HIDING, *rng.choices([_HIDING, _NEARLY_HIDING, _UNDOING, _UNDOING], k=rng.randint(0, 3))]
    rng.shuffle(pools)
    styles = [rng.choice(pool) for pool in pools]
    inline = styles.pop() if rng.random() < 0.25 else ""
    css = "".join(_rules(rng, prefix, style) for style in styles)
    outer, last = rng.choice([tag for tag in _TAGS if tag != "p"]), rng.choice(_TAGS)
    hidden = " hidden" if rng.random() < 0.05 else ""
    inner = (
        f'<div class="@h">Tide table</div><{outer} class="@a @x" id="@i" style="{inline}">High water '
        f'<{(tag := rng.choice(_TAGS))} class="@b @:md">Low water</{tag}></{outer}>'
        f'<{last} class="@c" data-@="v{{"{hidden}>Slack water</{last}>'
    ).replace("@", prefix)
    inner = f'<div class="{prefix}s" style="{rng.choice(_LAYOUTS)}">{inner}</div>'
    if rng.random() < 0.85:
        return css, f"<div>{inner}</div>"
    # The rules go into a shadow tree or stay outside it, and the same classes stand on both sides of its bounds.
    inside, outside = rng.choice([(css, ""), ("", css)])
    inside += rng.choice(["", "", ":host{opacity:0}", "::slotted(p){display:none}", ":host(.other){display:none}"])
    shadow = f"<template shadowrootmode=open><style>{inside}</style>{inner}<slot></slot></template>"
    return outside, f'<div>{shadow}<p class="{prefix}c">Neap tide</p></div>'


def _rules(rng: random.Random, prefix: str, style: str) -> str:
    selector = rng.choice(_SELECTORS).replace("@", prefix)
    declarations = [each + rng.choice(["", "", "", "", " !important"]) for each in style.split(";")]
    extra = ""
    if rng.random() < 0.2:
        name, _, value = declarations.pop().removesuffix(" !important").partition(":")
        variable = f"--{prefix}{rng.choice('vV')}"
        extra = rng.choice([f":root{{{variable}:{value}}}", f".{prefix}s{{{variable}:{value}}}", ""])
        declarations.append(f"{name}:var({variable}{'' if extra else ', ' + value})")
    # A style may be spread over several rules.
    blocks = declarations if rng.random() < 0.3 else [";".join(declarations)]
    rules = "".join(f"{selector}{{{block}}}" for block in blocks)
    if rng.random() < 0.1:
        rules = f"{selector}{{b{{color:red}}&{{{';'.join(declarations)}}}}}"
    return extra + rng.choice(_WRAPPERS) % rules
