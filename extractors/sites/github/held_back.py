"""The parts of a long conversation that its page loads only when a button is pressed."""

import re
from typing import TYPE_CHECKING
from urllib.parse import urlencode

from extractors.sites._nodes import attribute_of, text_of
from extractors.sites._rule import SourceFailed, Steps
from extractors.sites.github.pages import get_part, unknown_form

if TYPE_CHECKING:
    from selectolax.lexbor import LexborNode

_FORMS = ":is(form.ajax-pagination-form, form.js-ajax-pagination, .discussion-nested-comment-paging-form)"
_THREADS = (
    ":is(.js-resolvable-timeline-thread-container, .review-thread-component)"
    ":not(:has(.comment-body, .js-comment-body, [id^=discussion_r]))"
)
_REVIEWS = "[id^=pullrequestreview-] .minimized-comment:not(:has(.comment-body)) include-fragment[src]"
_CONTENT = ":is(.comment-body, .js-comment-body, [id^=discussion_r], .TimelineItem)"


def held_back(root: "LexborNode") -> list["LexborNode"]:
    """The element that stands in for each part."""
    return [*_runs(root), *root.css(_THREADS)]


def holds_back_comments(root: "LexborNode") -> bool:
    """Whether more is missing than remarks on lines."""
    forms = [form for form in root.css(_FORMS) if "/more_threads" not in _address(form)]
    return bool(forms or root.css(_REVIEWS))


def describe(root: "LexborNode") -> str:
    """What is held back, in the page's own numbers."""
    counts = [re.search(r"\d[\d,]* (?:hidden|previous|more) \w+", text_of(form)) for form in root.css(_FORMS)]
    parts = [count[0] if count else "more comments" for count in counts]
    if threads := len(root.css(_THREADS)) + len(root.css(_REVIEWS)):
        parts.append(f"{threads} folded review{'s' if threads > 1 else ''}")
    return ", ".join(parts[:5]) + (" and more" if len(parts) > 5 else "")


def load_held_back(root: "LexborNode") -> Steps[None]:
    """Put each part in its place, until one cannot be had."""
    asked = {""}  # A part without an address cannot be asked for.
    try:
        # Each run of comments may end in another button, and hold more threads.
        while waiting := [part for part in _runs(root) if _address(part) not in asked]:
            path = _address(waiting[0])
            asked.add(path)
            for child in (yield from _get_children(path)):
                waiting[0].insert_before(child)
            waiting[0].decompose()
        for thread in root.css(_THREADS):
            if path := _address(thread):
                for child in (yield from _get_children(path)):
                    thread.insert_child(child)
    except SourceFailed:
        return


def _runs(root: "LexborNode") -> list["LexborNode"]:
    return [*root.css(_FORMS), *root.css(_REVIEWS)]


def _get_children(path: str) -> Steps[list["LexborNode"]]:
    body = (yield from get_part(path)).css_first("body")
    if body is None or body.css_first(_CONTENT) is None:
        raise unknown_form()
    return list(body.iter())


def _address(stand_in: "LexborNode") -> str:
    """Where on GitHub the part is, or nothing if it takes more than a plain request."""
    form = stand_in.css_first("form[action]") if "data-resolved" not in stand_in.attrs else None
    if form is None:
        path = stand_in.attrs.get("data-deferred-content-url") or attribute_of(stand_in, "include-fragment", "src")
    elif (form.attrs.get("method") or "get").lower() == "get":
        path = form.attrs.get("action") or ""
        fields = {field.attrs["name"] or "": field.attrs.get("value") or "" for field in form.css("input[name]")}
        path += ("&" if "?" in path else "?") + urlencode(fields) if fields else ""
    else:
        return ""
    return path if path.startswith("/") else ""
