"""How each kind of forum marks up its posts. To add one, add an entry, and its post to the tests of threads."""

from typing import NamedTuple


class Forum(NamedTuple):
    """CSS selectors. A body, author or score belongs to the nearest post around it."""

    marks: tuple[str, ...]
    """Classes, or other parts of `Layout.names`. The selectors run only on a page that has one: each is a walk."""
    post: str
    body: str
    author: str = ""
    score: str = ""
    date: str = "time"
    comment: str = ""
    """The posts that are remarks on another, or nest. Without any, the forum is a row of equal posts."""
    under_articles: bool = False
    """The markup is mostly used for comments, which are content only where the page is a discussion."""


_SCHEMA_AUTHOR = "[itemprop=author] [itemprop=name], [itemprop=author]:not(:has([itemprop=name]))"

FORUMS = {
    "Stack Exchange": Forum(
        ("js-post-body",),
        ".question, .answer, li.comment, [itemprop=comment]",
        ".js-post-body, .comment-copy, [itemprop=comment] [itemprop=text]",
        ".post-signature:last-child .user-details > a, .comment-user, .post-signature:last-child [itemprop=name]",
        ".js-vote-count, .comment-score",
        ".post-signature:last-child .relativetime, .relativetime-clean",
        comment="li.comment, [itemprop=comment]",
    ),
    "Hacker News": Forum(
        ("fatitem", "comtr"), ".fatitem, .comtr", ".toptext, .commtext", ".hnuser", ".score", ".age", comment=".comtr"
    ),
    "Discourse": Forum(
        ("crawler-post", "topic-post"),
        ".crawler-post, .topic-post",
        ".crawler-post > .post, .cooked",
        ".creator [itemprop=name], .names .username",
        ".post-likes",
        "time, .relative-date",
    ),
    "XenForo": Forum(
        ("bbWrapper", "messageText"),
        "article.message, article.js-post, li.message",
        ".message-body, .messageText",
        ".username",
        ".js-voteCount",
        "time, .DateTime",
    ),
    "vBulletin": Forum(
        ("#post_message_", "js-post__content-text"),
        "table[id^=post], li[id^=post_], div[id^=edit], li.b-post",
        "[id^=post_message_], .js-post__content-text",
        ".bigusername, .username, .author",
        date=".postdate, time, td.thead:has(a[name^=post])",
    ),
    "phpBB": Forum(
        ("postprofile", "#post_content"),
        "div.post",
        ".postbody .content",
        ".username, .username-coloured, .author strong",
        date=".postbody .author",
    ),
    "Discuz": Forum(
        ("#postmessage_",), "table[id^=pid]", "[id^=postmessage_]", ".authi a.xw1", date="[id^=authorposton]"
    ),
    "Flarum": Forum(("PostStream",), ".PostStream-item > .CommentPost", ".Post-body", ".PostUser .username"),
    "Khoros": Forum(
        ("lia-message-body-content",),
        ".lia-quilt-forum-message, .lia-message-view-wrapper",
        ".lia-message-body-content",
        ".lia-user-name-link",
        date=".local-date, time",
    ),
    "Kunena": Forum(("kmsgtext",), "table.kmsg", ".kmsgtext", ".kpost-username", date=".kmsgdate, .kdate"),
    "Misago": Forum(("misago-markup",), "li.post", ".misago-markup", ".item-title", date=".posted-on"),
    "Simple:Press": Forum(
        ("spPostContent",), ".spTopicPostSection", ".spPostContent", ".spPostUserName", date=".spPostUserDate"
    ),
    "wpForo": Forum(("wpforo-post-content",), ".post-wrap", ".wpforo-post-content", ".author-name a"),
    "FluxBB": Forum(("postmsg",), ".blockpost", ".postmsg", ".postleft dt", date="h2 a"),
    "MyBB": Forum(("post_body",), "#posts .post", ".post_body", ".author_information .largetext", date=".post_date"),
    "Simple Machines": Forum(("#forumposts",), ".post_wrapper", ".post > .inner", ".poster h4 a", date="a.smalltext"),
    "Invision": Forum(
        ("#elComment_",),
        "article[id^=elComment_]",
        "[data-role=commentContent]",
        ".cAuthorPane_author a, h3.cAuthorPane_author, .ipsEntry__username a",
    ),
    "NodeBB": Forum(
        ("post-header",),
        "[component=post]",
        "[component='post/content']",
        "a[data-username]",
        "[component='post/vote-count']",
        ".timeago",
    ),
    "Vanilla": Forum(("ItemComment", "ItemDiscussion"), ".ItemComment, .ItemDiscussion", ".Message", ".Username"),
    "bbPress": Forum(
        ("bbp-reply-content",),
        ".bbp-body > div, .bbp-replies > li > div",
        ".bbp-reply-content, .bbp-topic-content",
        ".bbp-author-name",
        date=".bbp-reply-post-date, [itemprop=datePublished]",
    ),
    "Reddit": Forum(
        ("<shreddit-comment",),
        "shreddit-post, shreddit-comment",
        "shreddit-post [slot=text-body]:not([slot=text-body] *), shreddit-comment > [slot=comment]",
        comment="shreddit-comment",
    ),
    "old Reddit": Forum(
        ("commentarea",), ".thing", ".usertext-body", ".tagline .author", ".score.unvoted", comment=".thing.comment"
    ),
    "Lobsters": Forum(
        ("comment_text",),
        "li.comments_subtree",
        ".comment_text",
        ".byline a[href^='/~']:not(:has(img))",
        ".upvoter",
        comment="li",
    ),
    "Lemmy": Forum(
        ("comment-node",), "li.comment", ".comment-content", ".person-listing", date=".moment-time", comment="li"
    ),
    "GitHub": Forum(
        ("timeline-comment", "react-issue-body"),
        ".timeline-comment, .review-comment, .react-issue-body, .react-issue-comment",
        ".comment-body, [data-testid=markdown-body]",
        "a.author, [data-testid=issue-body-header-author], [data-testid=avatar-link]",
        date="relative-time",
    ),
    "schema.org discussions": Forum(
        ("@DiscussionForumPosting", "@QAPage", "@suggestedAnswer"),
        "[itemtype$='/DiscussionForumPosting'], [itemtype$='/Question'], [itemtype$='/Answer'], [itemtype$='/Comment']",
        "[itemprop=text], [itemprop=articleBody]",
        _SCHEMA_AUTHOR,
        "[itemprop=upvoteCount]",
        comment="[itemtype$='/Question'] [itemtype$='/Comment'], [itemtype$='/Answer'] [itemtype$='/Comment']",
    ),
    "WordPress": Forum(
        ("comment-list", "commentlist"),
        ".comment-list .comment, .commentlist .comment",
        ".comment-content, .comment-text, .comment-body > :is(p, pre, ul, ol, blockquote)",
        ".fn, .comment-author-name",
        date="time, .comment-meta > a",
        comment=".comment",
        under_articles=True,
    ),
    "schema.org comments": Forum(
        ("@Comment",),
        "[itemtype$='/Comment']",
        "[itemprop=text]",
        _SCHEMA_AUTHOR,
        comment="[itemtype]",
        under_articles=True,
    ),
}

CONTROLS = ":is(.bbCodeBlock-expandLink, .quoteExpand, [data-excludequote], .lightbox .meta)"
"""What forums put inside a post's body that its author did not write."""
