"""Hacker News, from its own page: one API takes a request a comment, and the other loses the ranking."""

from typing import TYPE_CHECKING

from extractors._formats.writing import Draft
from extractors._markup import day, escape, facts
from extractors._threads import Comment, add_comments, add_opening
from extractors._urls import resolve
from extractors.sites._nodes import attribute_of, parse_reply, text_of
from extractors.sites._registry import SOURCES
from extractors.sites._rule import DocumentSteps, SourceFailed, SourceRequest, Target

if TYPE_CHECKING:
    from selectolax.lexbor import LexborNode

SITE = SOURCES["hackernews"]

MAX_PAGES = 4


def read(target: Target) -> DocumentSteps | None:
    item, page = target.query.get("id", ""), target.query.get("p", "1")
    known = target.parts == ("item",) and (item + page).isascii() and item.isdecimal() and page.isdecimal()
    return _read_item(target, item, int(page[:4])) if known else None


def _read_item(target: Target, item: str, first: int) -> DocumentSteps:
    draft = Draft(target.options)
    pages = [parse_reply((yield _request(item, first)))]
    if (top := pages[0].css_first(".fatitem")) is None:
        return None
    while pages[-1].css_first("a.morelink"):
        number = first + len(pages)
        try:
            if len(pages) == MAX_PAGES:
                raise SourceFailed("the thread is very long")
            pages.append(parse_reply((yield _request(item, number))))
        except SourceFailed as failure:
            draft.omit(f"More comments are at {SITE.base}/item?id={item}&p={number}, since {failure}.")
            break
    link, author = top.css_first(".titleline a"), text_of(top, ".hnuser")
    title = link.text() if link else f"Comment by {author} on {text_of(top, '.onstory a')}".removesuffix(" on ")
    address = resolve(target.url, link.attrs.get("href") or "") if link else ""
    draft.add(f"# {draft.link(title, address if '/item?id=' not in address else None)}", item)
    text = _body(draft, top, ".toptext, .commtext", target.url)
    add_opening(draft, author, facts(_day(top), text_of(top, ".score")), text)
    comments = [_comment(draft, row, target.url) for page in pages for row in page.css("tr.comtr")]
    if comments:
        draft.heading(2, "Comments")
    add_comments(draft, comments)
    return draft.finish("hackernews", title=title, author=author, published=_day(top), site="Hacker News")


def _request(item: str, page: int) -> SourceRequest:
    return SourceRequest(SITE, f"item?id={item}" + (f"&p={page}" if page > 1 else ""))


def _comment(draft: Draft, row: "LexborNode", url: str) -> Comment:
    indent = row.css_first("td.ind")
    depth = int(indent.attrs.get("indent") or 0) if indent else 0
    body = _body(draft, row, ".commtext", url) or escape(text_of(row, ".comment"))
    return Comment(depth, text_of(row, ".hnuser") or "deleted", _day(row) or "", body, (row.id or "",))


def _body(draft: Draft, node: "LexborNode", selector: str, url: str) -> str:
    if (body := node.css_first(selector)) is None:
        return ""
    for control in body.css(".reply"):
        control.decompose()
    return draft.from_html(body.inner_html or "", url)


def _day(node: "LexborNode") -> str | None:
    return day(attribute_of(node, ".age", "title"))
