"""Stack Exchange, against a mock of its API."""

import json

import pytest

from tests.extractors.sites.sources import MARCH_9, asked, data, expected


@pytest.fixture
def question(site):
    def item(name, score, body, **more):
        return {
            "owner": {"display_name": name} if name else {},
            "score": score,
            "creation_date": MARCH_9,
            "body": body,
        } | more

    asking = item("user1", 5, "<p>I call <code>clear()</code> first.</p>", question_id=1, answer_count=2, tags=["rust"])
    best = item(None, 9, '<pre class="lang-rust"><code>v.push(1);\n</code></pre>', answer_id=2, is_accepted=False)
    chosen = item("Zo&#235;", 3, "<h1>Cause</h1><p>That empties it.</p>", answer_id=3, is_accepted=True)
    pages = [{"items": [best], "has_more": True}, {"items": [chosen | {"last_edit_date": MARCH_9 + 86_400}]}]
    api = "/stackexchange/2.3"
    site.add(f"{api}/answers/3", data({"items": [{"question_id": 1}]}))
    site.add(f"{api}/questions/1", data({"items": [asking | {"title": "Why is &quot;Vec&lt;T&gt;&quot; empty?"}]}))
    site.add(f"{api}/questions/1/answers", lambda seen: data(pages[int(asked(seen, "page")[0]) - 1]))
    site.add(
        f"{api}/posts/1;3;2/comments", data({"items": [item("user2", 4, "Which version?", post_id=1, comment_id=8)]})
    )
    return pages


def test_a_stack_exchange_question(read, rule, site, question):
    assert read("https://stackoverflow.com/questions/1/why").content == expected("stackexchange-question.md")
    assert read("https://stackoverflow.com/questions/1/why/2#2").content.startswith("## Answer by a deleted user")
    assert rule("https://unix.stackexchange.com/a/3/77").markdown == expected("stackexchange-question.md")
    assert asked(site.seen[-1], "site") == ["unix.stackexchange.com"]


def test_a_backoff_holds_for_its_method_across_reads(rule, site, question):
    question[0]["backoff"] = 10
    assert rule("https://stackoverflow.com/q/1").notes[0].startswith("Only the 1 answers")
    assert site.hits("/stackexchange/2.3/questions/1/answers") == 1
    assert "rate-limited" in rule("https://stackoverflow.com/q/1")
    assert site.hits("/stackexchange/2.3/questions/1/answers") == 1
    assert site.hits("/stackexchange/2.3/questions/1") == 4


@pytest.mark.parametrize("is_filter_known", [True, False])
def test_one_request_is_enough_if_the_api_knows_the_filter(is_filter_known, rule, site, question):
    routes, api = site.routes, "/stackexchange/2.3"
    bare, comments = routes[f"{api}/questions/1"], json.loads(routes[f"{api}/posts/1;3;2/comments"].body)["items"]
    whole = json.loads(bare.body)["items"][0] | {"answers": [page["items"][0] for page in question]}
    refusal = data({"error_id": 400, "error_name": "bad_parameter", "error_message": "filter"}, status=400)
    filtered = data({"items": [whole | {"comments": comments}]}) if is_filter_known else refusal
    site.add(f"{api}/questions/1", lambda seen: bare if asked(seen, "filter") == ["withbody"] else filtered)
    assert rule("https://stackoverflow.com/q/1").markdown == expected("stackexchange-question.md")
    assert (len(site.seen) == 1) == is_filter_known


def test_the_key_is_sent_and_never_kept(read, site, question, monkeypatch, tmp_path):
    monkeypatch.setenv("READER_STACKEXCHANGE_KEY", "a-test-key((")
    result = read("https://stackoverflow.com/q/1")
    assert all(asked(seen, "key") == ["a-test-key(("] for seen in site.seen)
    stored = b"".join(file.read_bytes() for file in tmp_path.rglob("*") if file.is_file())
    assert "a-test-key" not in str(result.to_dict()) and b"a-test-key" not in stored
