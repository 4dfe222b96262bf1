"""Reduces one paragraph's inline HTML to what Markdown can express."""

import re
import unicodedata

from extractors._patterns import lazy_pattern

_BREAKS = lazy_pattern(r"<br>(?:\s|<br>)++")
_EMPHASIS = lazy_pattern(r"<([bi])>(.*?)</\1>", re.DOTALL)
# Emphasis that has no space, full stop or comma at one of its sides.
_TOUCHING_EMPHASIS = lazy_pattern(r"<(?:[bi]>(?<=[^ \n]<.>)|/[bi]>(?:[^ \n.,]|[.,]\d))")
_SPLIT_EMPHASIS = lazy_pattern(r"</([bis])>( ?)<\1>")
# Editors cut a link, even in mid-word, wherever its style changes.
_LINK_TEXT = r"[^<]*+(?:<(?!/a>)[^<]*+)*"
_SPLIT_LINK = lazy_pattern(rf"(?P<opening><a [^>]*+>){_LINK_TEXT}</a>(?:(?P=opening){_LINK_TEXT}</a>)+")
_STRUCK = lazy_pattern(r"<s>(.*?)</s>", re.DOTALL)
# Chinese and Japanese have no spaces, so a line break in the page's source is none either.
_CJK = r"[\u3001-\u30ff\u4e00-\u9fff\uff01-\uff60]"
_WRAPPED = lazy_pattern(rf"\n(?<={_CJK}\n)[ \t]*+(?={_CJK})")
# A search for `49.99` must find it, though the page sets only `49` in bold.
_CUT_NUMBER = lazy_pattern(r"\d(?:[.,]?\||\|[.,])\d")
_SIGNS = frozenset("$€£¥~")
_EMPHASIS_TAG = lazy_pattern(r"</?[bi]>")
_TAG = lazy_pattern(r"<[^>]*>")


def tidy(html: str) -> str:
    html = html.replace("\xa0", " ").strip()
    if not html.isascii():
        # The library would write these two as character references.
        html = html.replace("\u202f", " ").replace("\u2028", " ")
        if "\n" in html:
            html = _WRAPPED.sub("", html)
    if "<" not in html:
        return html
    if "<br>" in html:
        html = _BREAKS.sub("<br>", html).removeprefix("<br>").removesuffix("<br>").strip()
    if "</a><a " in html:
        html = _SPLIT_LINK.sub(_joined_link, html).replace("</a><a ", "</a> <a ")
    if "</b>" in html or "</i>" in html or "</s>" in html:
        if _SPLIT_EMPHASIS.search(html):
            html = _SPLIT_EMPHASIS.sub(r"\2", html)
        if _TOUCHING_EMPHASIS.search(html):
            html = _EMPHASIS.sub(_keep_if_expressible, html)
    if "</s>" in html:
        html = _STRUCK.sub(_set_off, html.replace("</s><s>", ""))
    return html.replace("</code><code>", "").replace("</a><a ", "</a> <a ") if "><" in html else html


def _joined_link(found: re.Match[str]) -> str:
    return found["opening"] + found[0].replace(found["opening"], "").replace("</a>", "") + "</a>"


def _keep_if_expressible(found: re.Match[str]) -> str:
    """CommonMark leaves the asterisks of `**Note:**text` as text. Such emphasis is dropped, and the words kept."""
    html, inner = found.string, found[2]
    start, end = found.span()
    if (
        not _CUT_NUMBER.search(f"{html[max(start - 2, 0) : start]}|{inner[:2]} {inner[-2:]}|{html[end : end + 2]}")
        and _may_flank(html[start - 1 : start], inner[0])
        and _may_flank(html[end : end + 1], inner[-1])
        and not html.startswith(("<b>", "<i>", "<s>"), end)
        and (inner[0].isalnum() or not html.endswith(("</b>", "</i>", "</s>"), 0, start))
    ):
        return found[0]
    return inner


def _set_off(found: re.Match[str]) -> str:
    """A strike-through is never dropped, since the text would then read as true. It gets the spaces that it needs."""
    html, inner = found.string, found[1]
    start, end = found.span()
    sides = (html[start - 1 : start], inner[:1]), (html[end : end + 1], inner[-1:])
    before, after = (" " if out.isdigit() or out in _SIGNS or not _may_flank(out, edge) else "" for out, edge in sides)
    return before + found[0] + after


def _may_flank(outside: str, inside: str) -> bool:
    return inside.isalnum() or not outside or outside in " \n<>" or unicodedata.category(outside)[0] == "P"


def with_outer_spaces(html: str, *, like: str) -> str:
    """`html`, with a space at each end where the text `like` has one."""
    before = " " if like[0].isspace() else ""
    after = " " if like[-1].isspace() else ""
    return before + html + after


def without_emphasis(html: str) -> str:
    if "<" not in html:
        return html
    return _EMPHASIS_TAG.sub("", html).replace("</code><code>", "")


def without_tags(html: str) -> str:
    return _TAG.sub("", html)
