"""Pages and API records in the forms that GitHub serves."""

import json
from html import escape

from tests.extractors.sites.sources import REPO

WEB = "/github_web/port/tide"
API = "/github/repos/port/tide"
NEXT = {"Link": '<https://api.github.com/repositories/1/issues/7/comments?page=2>; rel="next"'}
DIFF = (
    "diff --git a/depth.py b/depth.py\nindex 1111111..2222222 100644\n--- a/depth.py\n+++ b/depth.py\n"
    "@@ -1,2 +1,2 @@\n def depth():\n-    return 9\n+    return 8\n"
)
HUNK = DIFF[DIFF.index("@@") :].rstrip("\n")


def moment(minute):
    return f"2024-03-01T{10 + minute // 60:02}:{minute % 60:02}:00Z"


def page(markup="", payload=None, title="Tide"):
    data = json.dumps({"payload": payload or {}}).replace("<", "\\u003c")
    script = f'<script type="application/json" data-target="react-app.embeddedData">{data}</script>'
    return f"<!doctype html><title>{title}</title><a href=/signup>Sign up for free</a><main>{script}{markup}</main>"


def record(number, body, user="user2", **more):
    return {"id": number, "user": user and {"login": user}, "created_at": moment(number % 600), "body": body} | more


def issue_record(comments=0, state="open", **more):
    return record(0, "Safer.", "user1", title="Round depths down", state=state, labels=[], comments=comments) | more


def comment_node(number, body):
    return {
        "__typename": "IssueComment",
        "id": f"IC_{number}",
        "databaseId": number,
        "url": f"{REPO}/issues/7#issuecomment-{number}",
        "author": {"login": "user2"},
        "createdAt": moment(number % 600),
        "body": body,
    }


def issue_page(items, number=7, **more):
    """With the first and the last fifteen of `items`."""

    def end(some):
        return {"totalCount": len(items), "edges": [{"node": item} for item in some]}

    issue = {
        "title": "Round depths down",
        "number": number,
        "databaseId": 1,
        "state": "OPEN",
        "author": {"login": "user1"},
        "createdAt": moment(0),
        "body": "<!-- template -->Safer.",
        "frontTimelineItems": end(items[:15]) | {"pageInfo": {"hasNextPage": len(items) > 15}},
        "backTimelineItems": end(items[-15:]),
    } | more
    query = {"queryName": "IssueViewerViewQuery", "result": {"data": {"repository": {"issue": issue}}}}
    return page(payload={"preloadedQueries": [query]})


def byline(user, minute):
    return (
        f'<a class="author" href="/{user}">{user}</a> {{}} <relative-time datetime="{moment(minute)}"></relative-time>'
    )


def post(anchor, html, user="user2", kind="timeline-comment"):
    minute = int(anchor.lstrip("abcdefghijklmnopqrstuvwxyz_-")) % 600
    return (
        f'<div id="{anchor}"><div class="{kind}"><h3>{byline(user, minute).format("commented")}</h3>'
        f'<div class="comment-body markdown-body js-comment-body">{html}</div></div></div>'
    )


def remark(number, html):
    return post(f"discussion_r{number}", html, kind="review-comment")


def table(hunk):
    rows = []
    for number, line in enumerate(hunk.split("\n")):
        kind = {"+": "addition", "-": "deletion", " ": "context", "@": "hunk"}[line[0]]
        if kind == "hunk":
            cell = f'<td class="blob-code blob-code-inner blob-code-hunk">{escape(line)}</td>'
        else:
            code = f'<span class="blob-code-inner blob-code-marker-{kind}">{escape(line[1:]) or "<br>"}</span>'
            cell = f'<td class="blob-code blob-code-{kind}">\n  {code}\n</td>'
        rows.append(f'<tr><td class="blob-num" data-line-number="{number}"></td>{cell}</tr>')
    return f'<table class="diff-table">{"".join(rows)}</table>'


def thread(inside, attributes='data-resolved="false"'):
    return (
        f'<review-thread-collapsible class="review-thread-component js-resolvable-timeline-thread-container" '
        f'{attributes}><div><a class="text-mono" href="#diff-1">depth.py</a></div>{inside}</review-thread-collapsible>'
    )


def folded_thread(first, pull=7):
    path = f"/port/tide/pull/{pull}/threads/{first}"
    return thread("", f'data-resolved="true" data-deferred-content-url="{path}" data-hidden-comment-ids="{first}"')


def review(number, verb, inside=""):
    head = (
        f'<div class="TimelineItem"><div class="TimelineItem-body">{byline("user3", number).format(verb)}</div></div>'
    )
    return f'<div id="pullrequestreview-{number}">{head}{inside}</div>'


def load_more(action, label):
    return f'<form class="ajax-pagination-form" action="{action}" method="get"><button>{label}</button></form>'


def pull_page(timeline, number=7, state="OPEN"):
    pull = {"title": "Round depths down", "number": number, "state": state, "baseBranch": "main", "headBranch": "floor"}
    opening = post("issue-0", "<p>Safer.</p>", "user1")
    return page(f'<div class="js-discussion">{opening}{timeline}</div>', {"layoutRoute": {"pullRequest": pull}})


def commit_data(message="Round down", **more):
    authors = [{"login": "user1", "displayName": "User One"}]
    return {"oid": "a1" * 20, "authoredDate": moment(0), "shortMessage": message, "authors": authors} | more


def folder_page(paths, readme=None):
    items = [
        {"name": path.rstrip("/").rpartition("/")[2], "path": path.rstrip("/")}
        | {"contentType": "directory" if path.endswith("/") else "file"}
        for path in paths
    ]
    tree = {
        "items": items,
        "totalCount": len(items),
        "readme": readme and {"displayName": "README", "richText": readme},
    }
    return page(payload={"codeViewTreeRoute": {"refInfo": {"name": "release/1.2"}, "tree": tree}})


def discussion_item(number, html, inside="", nested=False):
    return (
        f'<div class="discussion-{"nested-comment-" if nested else ""}timeline-item">'
        f'<div class="discussions-timeline-scroll-target" id="discussioncomment-{number}">'
        '<h3 class="timeline-comment-header-text"><a data-hovercard-type="user" href="/user2">user2</a>'
        f'<relative-time datetime="{moment(number % 600)}"></relative-time></h3>'
        f'<div class="js-comment-body">{html}</div></div>{inside}</div>'
    )


def discussion_page(comments):
    head = '<div id="partial-discussion-header"><h1><span class="js-issue-title">Which datum?</span></h1></div>'
    return page(head + discussion_item(0, "<p>Chart or mean?</p>") + comments)
