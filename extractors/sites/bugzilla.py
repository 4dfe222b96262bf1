"""A bug in Bugzilla, on any host. Its fields and short comments look like the frame of a page, and are its content."""

from typing import TYPE_CHECKING

from extractors._document import Document
from extractors._formats.writing import Draft, counted
from extractors._markup import day, escape, plain
from extractors._threads import add_post
from extractors._urls import resolve
from extractors.sites._nodes import html_of, text_of
from extractors.sites._rule import Target

if TYPE_CHECKING:
    from selectolax.lexbor import LexborNode

_NO_VALUE = ("", "---", "None", "unspecified")
_CONTROLS = ":is(script, select, .bz_default_hidden, a[href^='#'], a[href*='buglist.cgi'], a[href*='show_activity'])"


def read_page(target: Target, html: str) -> Document | None:
    from extractors._html.prepare import prepare_html  # Imported on use: it loads the parser.

    # Any host can claim to be Bugzilla, so what its styles hide is removed first.
    page = prepare_html(html, target.url)
    root = page.body
    comments = root.css(".bz_comment:has(.bz_comment_text)")
    # A list of whole bugs has comments too, but not this head.
    if not comments or root.css_first(".bz_short_desc_container, .bz_alias_short_desc_container") is None:
        return None
    draft, title = Draft(target.options), plain(page.declared.title)
    draft.heading(1, title)
    fields = (_field(draft, row, target.url) for row in root.css(".bz_show_bug_column tr:not(.bz_default_hidden)"))
    draft.add("\n".join(filter(None, fields)))
    if links := root.css("#attachment_table tr:not(.bz_tr_obsolete) td:first-child > a:first-of-type:has(b)"):
        draft.add("Attachments:")
        draft.add("\n".join(f"- {draft.link(text_of(a), resolve(target.url, a.attrs['href'] or ''))}" for a in links))
    for comment in comments:
        # Comments refer to each other by number.
        name = f"{text_of(comment, '.bz_comment_number') or 'Comment'} by {_author(comment)}"
        text = comment.css_first(".bz_comment_text")
        assert text is not None
        body = draft.from_html(text.html or "", target.url, below=2)
        add_post(draft, name, _day(comment) or "", body, comment.id or "")
    if unread := root.css(".bz_comment:has(.bz_comment_user):not(:has(.bz_comment_text))"):
        draft.omit(f"The text of {counted(len(unread), 'comment')} was not found. Use whole_page to see it all.")
    return draft.finish(
        "bugzilla", title=title, author=_author(comments[0]), published=_day(comments[0]), site=target.host
    )


def _field(draft: Draft, row: "LexborNode", url: str) -> str:
    name, value = text_of(row, "th").rstrip(" :"), row.css_first("th + td")
    if value is None or not name or name.startswith("CC"):
        return ""
    for control in reversed(value.css(_CONTROLS)):
        control.decompose()
    # A control that is gone leaves its parentheses behind.
    markdown = " ".join(word for word in draft.from_html(html_of(value), url).split() if word != "()")
    return "" if text_of(value) in _NO_VALUE else f"- {escape(name)}: {markdown}"


def _author(comment: "LexborNode") -> str:
    return text_of(comment, ".bz_comment_user") or text_of(comment, ".vcard")


def _day(comment: "LexborNode") -> str | None:
    return day(text_of(comment, ".bz_comment_time"))
