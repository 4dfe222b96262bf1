"""Stack Overflow and its sister sites, through the Stack Exchange API 2.3 (api.stackexchange.com/docs)."""

from html import unescape
from typing import Any
from urllib.parse import quote

from extractors._formats.writing import Draft, counted
from extractors._markup import day, escape, facts
from extractors._threads import Comment, add_comments, add_post
from extractors.sites._registry import SOURCES
from extractors.sites._rule import DocumentSteps, SourceFailed, SourceRequest, Steps, Target

API = SOURCES["stackexchange"]

MAX_PAGES = 3
_MOST = 100  # Items on a page, and ids in a request.
_WHOLE_THREAD = "!0ZPuz7ZFJF)YU8rYJHAppml3Z"
"""The API's name for its default fields plus a question's answers and everyone's comments, with their bodies.

The API makes such names at `filters/create`, and promises that they never change or expire.
"""


def read(target: Target) -> DocumentSteps | None:
    match target.parts:
        case ("questions" | "q" | "a" as kind, number, *_) if number.isdecimal():
            return _read_question(target, number, is_answer=kind == "a")
    return None


def _read_question(target: Target, number: str, *, is_answer: bool) -> DocumentSteps:
    draft, site = Draft(target.options), target.host.removeprefix("www.")
    if is_answer:
        if not (found := (yield _request(f"answers/{number}", site)).json()["items"]):
            return None
        number = str(int(found[0]["question_id"]))
    question = yield from _get_whole(number, site)
    if question is None and (question := (yield from _get_in_parts(draft, number, site))) is None:
        return None  # Deleted, merged or moved: the page itself says which.
    answers = sorted(question.get("answers", ()), key=lambda answer: (not answer["is_accepted"], -answer["score"]))

    title = unescape(question["title"])
    draft.heading(1, title, "question", number)
    draft.add(escape(_summary(question)))
    draft.add(draft.from_html(question["body"], target.url, below=2))
    _add_comments(draft, question.get("comments", []), target.url)
    for answer in answers:
        name = f"{'Accepted answer' if answer['is_accepted'] else 'Answer'} by {_author(answer)}"
        body, own = draft.from_html(answer["body"], target.url, below=2), answer["answer_id"]
        add_post(draft, name, facts(f"score {answer['score']}", _dates(answer)), body, str(own), f"answer-{own}")
        _add_comments(draft, answer.get("comments", []), target.url)
    published = day(question["creation_date"])
    return draft.finish("stackexchange", title=title, author=_author(question), published=published, site=site)


def _get_whole(number: str, site: str) -> Steps[Any]:
    """The question with its answers and all comments, in one request. None if the API does not give that."""
    try:
        found = (yield _request(f"questions/{number}", site, fields=_WHOLE_THREAD)).json()["items"]
    except SourceFailed as failure:
        if failure.status != 400:
            raise
        return None
    return found[0] if found and len(found[0].get("answers", ())) >= found[0]["answer_count"] else None


def _get_in_parts(draft: Draft, number: str, site: str) -> Steps[Any]:
    """The same, in three requests or more."""
    if not (found := (yield _request(f"questions/{number}", site)).json()["items"]):
        return None
    question, answers = found[0], []
    if question["answer_count"]:
        answers = yield from _get_all(draft, f"questions/{number}/answers", site, "answers")
    answers.sort(key=lambda answer: not answer["is_accepted"])
    posts = {int(number): question} | {int(answer["answer_id"]): answer for answer in answers[: _MOST - 1]}
    if len(answers) >= _MOST:
        draft.omit(f"Comments are shown only for the first {_MOST - 1} answers.")
    for comment in (yield from _get_all(draft, f"posts/{';'.join(map(str, posts))}/comments", site, "comments")):
        posts[comment["post_id"]].setdefault("comments", []).append(comment)
    return question | {"answers": answers}


def _request(path: str, site: str, query: str = "", fields: str = "withbody") -> SourceRequest:
    return SourceRequest(API, f"2.3/{path}?site={site}&filter={quote(fields)}&{query}".rstrip("&"))


def _get_all(draft: Draft, path: str, site: str, what: str) -> Steps[list[Any]]:
    items: list[Any] = []
    for page in range(1, MAX_PAGES + 1):
        try:
            reply = (yield _request(path, site, f"sort=votes&order=desc&pagesize={_MOST}&page={page}")).json()
        except SourceFailed as failure:
            if what == "answers" and not items:
                raise
            draft.omit(f"{'Some' if items else 'Any'} {what} are missing, because {failure}.")
            return items
        items += reply["items"]
        if not reply.get("has_more"):
            return items
        if reply.get("backoff"):  # The API forbids calling the same method again for that many seconds.
            break
    draft.omit(f"Only the {len(items)} {what} with the highest scores are shown.")
    return items


def _author(post: dict[str, Any]) -> str:
    return unescape(post.get("owner", {}).get("display_name", "a deleted user"))


def _dates(post: dict[str, Any]) -> str:
    return facts(day(post["creation_date"]), "last_edit_date" in post and f"edited {day(post['last_edit_date'])}")


def _summary(question: dict[str, Any]) -> str:
    return facts(
        f"Asked by {_author(question)}",
        _dates(question),
        f"score {question['score']}",
        counted(question["answer_count"], "answer"),
        "closed_reason" in question and f"closed: {unescape(question['closed_reason'])}",
        question.get("tags") and f"tags: {', '.join(question['tags'])}",
    )


def _add_comments(draft: Draft, comments: list[Any], url: str) -> None:
    if comments:
        draft.add("Comments:")
    for each in sorted(comments, key=lambda each: each["creation_date"]):
        about = facts(day(each["creation_date"]), each["score"] and f"score {each['score']}")
        anchors = f"comment{each['comment_id']}_{each['post_id']}", f"comment-{each['comment_id']}"
        add_comments(draft, [Comment(0, _author(each), about, draft.from_html(each["body"], url), anchors)])
