"""A working day's reads, against a GitHub that enforces its keyless quota."""

import asyncio
import random
import time

import pytest

import reader
from tests.extractors.sites.github import pages
from tests.extractors.sites.github.pages import API, DIFF, HUNK, WEB
from tests.extractors.sites.sources import REPO, data, raw, spent
from tests.support import Reply

KINDS = ["issue", "long issue", "pull", "long pull", "files", "commit", "comparison", "folder", "discussion", "wiki"]


class GitHub:
    """Each method sets up one address, and returns it with every text that a whole result must hold."""

    def __init__(self, site, quota):
        self.site, self.left, self.refused = site, quota, 0

    def api(self, path, value):
        def answer(seen):
            if not self.left:
                self.refused += 1
                return spent()
            self.left -= 1
            return data(
                value, headers={"X-RateLimit-Remaining": self.left, "X-RateLimit-Reset": int(time.time()) + 1800}
            )

        self.site.add(f"{API}/{path}", answer)

    def issue(self, n, count=12):
        texts = {each: f"Remark {each} of {n}." for each in range(1, count + 1)}
        self.site.add(f"{WEB}/issues/{n}", pages.issue_page([pages.comment_node(*each) for each in texts.items()], n))
        self.api(f"issues/{n}/comments", [pages.record(*each) for each in texts.items()])
        return f"issues/{n}", list(texts.values())

    def long_issue(self, n):
        return self.issue(n, 45)

    def pull(self, n, more=""):
        timeline = pages.post("issuecomment-1", f"First of {n}.") + more
        timeline += pages.review(9, "reviewed", pages.thread(pages.table(HUNK) + pages.remark(8, f"Open in {n}.")))
        self.site.add(f"{WEB}/pull/{n}", pages.pull_page(timeline, n))
        return f"pull/{n}", [f"First of {n}.", f"Open in {n}.", HUNK]

    def long_pull(self, n):
        more = pages.load_more(f"/port/tide/pull/{n}/timeline_more_items", "1 hidden item")
        path, texts = self.pull(n, more + pages.folded_thread(5, n))
        self.site.add(f"{WEB}/pull/{n}/timeline_more_items", pages.post("issuecomment-2", "Hidden."))
        self.site.add(f"{WEB}/pull/{n}/threads/5", pages.table(HUNK) + pages.remark(5, "Resolved."))
        self.api(f"issues/{n}/comments", [pages.record(1, texts[0]), pages.record(2, "Hidden.")])
        self.api(f"pulls/{n}/reviews", [])
        where = {"path": "depth.py", "diff_hunk": HUNK}
        self.api(f"pulls/{n}/comments", [pages.record(5, "Resolved.", **where), pages.record(8, texts[1], **where)])
        return path, [*texts, "Hidden.", "Resolved."]

    def files(self, n):
        self.pull(n)
        self.site.add(f"{WEB}/pull/{n}.diff", raw(DIFF))
        return f"pull/{n}/files", [HUNK]

    def commit(self, n):
        self.site.add(f"{WEB}/commit/{n:040}", pages.page(payload={"commit": pages.commit_data(f"Change {n}")}))
        self.site.add(f"{WEB}/commit/{n:040}.diff", raw(DIFF))
        return f"commit/{n:040}", [f"Change {n}", HUNK]

    def comparison(self, n):
        commit = {"sha": "a1" * 20, "commit": {"message": f"Change {n}", "author": {"name": "A", "date": ""}}}
        self.api(f"compare/v0...v{n}", {"total_commits": 1, "commits": [commit], "files": []})
        self.site.add(f"{WEB}/compare/v0...v{n}.diff", raw(DIFF))
        return f"compare/v0...v{n}", [f"Change {n}", HUNK]

    def folder(self, n):
        self.site.add(f"{WEB}/tree/main/{n}", pages.folder_page([f"{n}/depth.py"], f"<p>About {n}.</p>"))
        return f"tree/main/{n}", ["depth.py", f"About {n}."]

    def discussion(self, n):
        reply = pages.discussion_item(2, f"Reply in {n}.", nested=True)
        self.site.add(f"{WEB}/discussions/{n}", pages.discussion_page(pages.discussion_item(1, "Where?", reply)))
        return f"discussions/{n}", ["Where?", f"Reply in {n}."]

    def wiki(self, n):
        self.site.add(f"{WEB}/wiki/{n}", pages.page(f'<div id="wiki-body"><div class="markdown-body"><p>Leaf {n}.'))
        return f"wiki/{n}", [f"Leaf {n}."]


@pytest.mark.parametrize("quota", [60, 10])
def test_a_hundred_mixed_reads_lose_nothing_in_silence(site, monkeypatch, quota):
    # Should a rule ever give up, the page itself is asked of the mock, and not of GitHub.
    monkeypatch.setenv("READER_PROXY", site.base)
    monkeypatch.setenv("READER_NO_PROXY", "127.0.0.1")
    github, kinds, cut = GitHub(site, quota), KINDS * 10, set()
    random.Random(quota).shuffle(kinds)

    async def main():
        async with reader.Reader() as client:
            for number, kind in enumerate(kinds, 1):
                path, texts = getattr(github, kind.replace(" ", "_"))(number)
                result = await client.read(f"{REPO}/{path}", max_chars=0)
                is_whole = all(text in result.content for text in texts)
                assert is_whole != result.partial and (HUNK not in texts or HUNK in result.content), path
                if not is_whole:
                    assert "rate-limited until" in " ".join(result.notes)
                    cut.add(kind)

    asyncio.run(main())
    assert github.refused == 0
    # Only the middle of a long issue and the commits of a comparison have no other source.
    assert cut == (set() if quota == 60 else {"long issue", "comparison"})


def test_further_views_of_a_long_issue_spend_nothing(site):
    path, texts = GitHub(site, 60).long_issue(1)
    site.add(
        f"{WEB}/{path}",
        Reply(site.routes[f"{WEB}/{path}"], headers={"Cache-Control": "max-age=0, private, must-revalidate"}),
    )
    first = reader.read(f"{REPO}/{path}", max_chars=1000)
    assert texts[-1] in reader.read(f"{REPO}/{path}", offset=first.next_offset).content
    assert texts[20] in reader.read(f"{REPO}/{path}", query="remark 21").content
    assert len(site.seen) == 2
