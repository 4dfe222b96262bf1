"""The tools in the real Pi, judged by what the model receives."""

import json
import os
import re
import signal
import subprocess
import threading

import psutil
import pytest

from tests.pi.harness import call
from tests.reader.mcp.pages import MANUAL, MARKDOWN, framed, searxng
from tests.support import ROOT, Reply, article, require

OURS = ("-e", ROOT)
RIVAL = """export default function (pi) {
  const register = () => pi.registerTool({
    name: "web_fetch", label: "Rival", description: "The rival.", parameters: { type: "object", properties: {} },
    execute: async () => ({ content: [{ type: "text", text: "From the rival" }], details: {} }),
  });
  WHEN;
}"""
RELOADER = 'export default (pi) => pi.registerCommand("again", { handler: (_, context) => context.reload() });'


def servers(session):
    return [child for child in psutil.Process(session.process.pid).children() if child.cmdline()[-1:] == ["mcp"]]


def ended(*processes):
    """An orphan that nobody reaps, as in a container, stays a zombie."""
    _, left = psutil.wait_procs(processes, timeout=0.2)
    for _ in range(100):
        if not (left := [each for each in left if each.is_running() and each.status() != psutil.STATUS_ZOMBIE]):
            return True
        psutil.wait_procs(left, timeout=0.2)
    return False


def held_open(site):
    """A URL that never answers, with events for the request's arrival and for its connection's end."""
    arrived, dropped = threading.Event(), threading.Event()

    def hold(seen):
        arrived.set()
        seen.handler.rfile.read(1)
        dropped.set()

    return site.add("/hold", hold), arrived, dropped


def test_reading(pi, site, other_site):
    pi.environment["READER_ALLOW_HOSTS"] = site.base.removeprefix("http://")
    manual, tides = site.add("/manual.md", Reply(MANUAL, content_type=MARKDOWN)), site.add("/tides", article())

    def read_on(received):
        return call("web_fetch", url=manual, offset=int(re.search(r"Next offset: (\d+)", received[-1])[1]))

    def change_and_refresh(received):
        site.add("/tides", article("The tables are now printed monthly."))
        return call("web_fetch", url=tides, refresh=True)

    page, first, second, section, passages, batch, refreshed, foreign, refused, loosening = pi.run(
        call("web_fetch", url=tides),
        call("web_fetch", url=manual),
        read_on,
        call("web_fetch", url=manual, section="Cache"),
        call("web_fetch", url=manual, query="what happens to a dropped link", max_chars=300),
        call("web_fetch", url=[tides, site.base + "/gone", manual]),
        change_and_refresh,
        call("web_fetch", url=None, urls=[manual], startIndex="17", maxChars=40, find=None),
        call("web_fetch", url=other_site.add("/private", article())),
        call("web_fetch", url=other_site.base + "/private", allow_hosts=["127.0.0.1"]),
        arguments=OURS,
    ).results

    assert "The tide tables are printed each spring." in framed(page.text)
    assert "Berth 0 " not in second.text
    assert "ECONNRESET" not in first.text
    assert "End of page" in second.text
    assert "evicts the oldest" in section.text
    assert "Berth" not in section.text
    assert "ECONNRESET" in passages.text
    assert site.hits("/manual.md") == 1
    assert batch.text.startswith("Read 2 of 3; 1 failed.")
    assert not batch.failed
    assert max(len(result.text.encode()) for result in (first, second, batch)) < 20_000
    assert f"Failed (http_status) {site.base}/gone" in batch.progress[-1]["content"][0]["text"]
    assert len(batch.progress) == 3
    assert "printed monthly" in refreshed.text
    assert "Showing characters 17-" in foreign.text
    assert refused.failed
    assert "blocked_address" in refused.text
    assert loosening.failed
    assert not other_site.seen
    assert {"web_fetch", "web_search", "web_research"} <= set(pi.model.tools)
    assert "web-reading" in pi.model.prompt
    assert "Harbour pilots" not in json.dumps(page.raw["details"]), "the session would hold each page twice"


def test_lists_of_questions_comparisons_and_selectors(pi, site):
    def version(number, seconds):
        text = f'The timeout is {seconds} s.</p><p id="pool">The pool has four sockets. <a href="/{number}/faq">FAQ</a>'
        return site.add(f"/{number}/api", article(text))

    old, new = version(1, 30), version(2, 60)

    def follow_the_link(received):
        return call("web_fetch", url=re.search(r"\[FAQ\]\((.*?)\)", received[-1])[1])

    page, relative, one, several, compared, selected, raw, bad = pi.run(
        call("web_fetch", url=old),
        follow_the_link,
        call("web_fetch", url=old, query="timeout"),
        call("web_fetch", url=old, query=["timeout", "sockets"]),
        call("web_fetch", url=old, compare=new),
        call("web_fetch", url=old, selector="#pool"),
        call("web_fetch", url=old, raw=True),
        call("web_fetch", url=old, selector="p >"),
        arguments=OURS,
    ).results

    assert "[FAQ](./faq)" in page.text
    assert relative.failed and "Complete it from the URL" in relative.text
    assert "30 s" in one.text and "sockets" not in one.text
    assert "30 s" in several.text and "four sockets" in several.text
    assert "-The timeout is 30 s.\n+The timeout is 60 s." in compared.text and "+The pool" not in compared.text
    assert "four sockets" in selected.text and "timeout" not in selected.text
    assert '<p id="pool">' in framed(raw.text)
    assert bad.failed and "not a CSS selector" in bad.text


def test_searching_and_scripts(pi, site, other_site):
    tides = site.add("/tides", article("Line\u2028separators stay inside a message."))
    pi.environment |= {"READER_SEARXNG_URL": searxng(other_site, tides), "READER_SEARCH_PROVIDERS": "searxng"}
    big = site.add("/big.txt", Reply("潮\u2028" * 150_000, content_type="text/plain"))
    script = f"""
        const found = await tools.web_search({{query: "tides"}});
        const page = await tools.web_fetch({{url: found.results[0].url}});
        const big = await tools.web_fetch({{url: "{big}", max_chars: 0}});
        const batch = await tools.web_fetch({{url: ["{site.base}/gone"]}});
        return [page.title, big.content.length > 299000, big.next_offset, batch.results[0].error.kind];
    """
    (pi.agent / "settings.json").write_text(json.dumps({"defaultTools": ["read", "codemode"]}))
    found, evidence, scripted = pi.run(
        call("web_search", q="tide tables \ud83d", numResults=3),
        call("web_research", query="What do harbour pilots read?"),
        call("codemode", code=script),
        arguments=OURS,
    ).results
    assert tides in framed(found.text)
    assert "before every crossing" in framed(evidence.text)
    assert evidence.progress
    assert '["Tides",true,null,"http_status"]' in scripted.text


def test_a_map_leads_to_a_page(pi, site):
    page = site.add("/docs/neap-tides", article("Neap tides are the weakest."))
    site.add("/docs/llms.txt", Reply(f"- [Neap tides]({page})\n- [Ropes](ropes)", content_type="text/plain"))
    start = site.add("/docs/", article())
    found, listed = pi.run(
        call("web_map", url=start, query="neap tides"), call("web_map", site=start), arguments=OURS
    ).results
    assert f"{page} Neap tides" in framed(found.text)
    assert "3 pages" in listed.text


def test_a_paid_answer_streams_and_counts_toward_the_total(pi, site):
    def chunk(text, **more):
        return {"candidates": [{"content": {"role": "model", "parts": [{"text": text}]}, **more}]}

    grounding = {"webSearchQueries": ["tides"], "groundingChunks": [{"web": {"uri": site.base, "title": "Port"}}]}
    last = chunk("each spring.", finishReason="STOP", groundingMetadata=grounding)
    last["usageMetadata"] = {"promptTokenCount": 1000, "candidatesTokenCount": 1000}
    events = "".join(f"data: {json.dumps(each)}\r\n\r\n" for each in (chunk("They are printed "), last))
    path = "/v1/projects/harbour/locations/global/publishers/google/models/m:streamGenerateContent"
    site.add(path, Reply(events, content_type="text/event-stream"))
    pi.environment |= {"READER_VERTEX_URL": site.base, "VERTEX_ACCESS_TOKEN": "token"}
    with pi.session("--no-session", *OURS) as session:
        session.slash(
            "/reader provider",
            *("vertex", "vertex.project", "harbour", "vertex.search_model", "m", "vertex.rates", "m=1/2"),
            *("Use to search", "First"),
        )
        (answer,) = session.run(call("web_search", query="When are the tide tables printed?")).results
        assert "They are printed each spring." in framed(answer.text)
        assert any("They are printed" in update["content"][0]["text"] for update in answer.progress)
        assert session.ask("get_session_stats")["cost"] == pytest.approx(0.001 + 0.002 + 0.014)


def test_paid_reads_count_toward_the_total(pi, site):
    retold = {
        "content": {"parts": [{"text": "They are printed each spring."}]},
        "finishReason": "STOP",
        "urlContextMetadata": {"urlMetadata": [{"urlRetrievalStatus": "URL_RETRIEVAL_STATUS_SUCCESS"}]},
    }
    reply = {"candidates": [retold], "usageMetadata": {"promptTokenCount": 1000, "candidatesTokenCount": 1000}}
    path = "/v1/projects/harbour/locations/global/publishers/google/models/m:generateContent"
    site.add(path, Reply(json.dumps(reply), content_type="application/json"))
    vertex = {"URL": site.base, "PROJECT": "harbour", "READ_MODEL": "m", "RATES": "m=1/2"}
    pi.environment |= {f"READER_VERTEX_{name}": value for name, value in vertex.items()}
    # A remote reader is given public addresses only. With the mock as the proxy, nothing can leave this machine.
    pi.environment |= {"READER_PROXY": site.base, "READER_NO_PROXY": "127.0.0.1"}
    pi.environment |= {"READER_REMOTE_READERS": "vertex", "VERTEX_ACCESS_TOKEN": "token"}
    one, *others = (f"http://docs.example.com/{name}" for name in "abc")
    with pi.session("--no-session", *OURS) as session:
        calls = (call("web_fetch", url=url, provider="vertex") for url in (one, others))
        page, batch = session.run(*calls).results
        assert "They are printed each spring." in framed(page.text)
        assert batch.text.startswith("Read 2 of 2.")
        assert session.ask("get_session_stats")["cost"] == pytest.approx(3 * (0.001 + 0.002))


def test_the_childs_life(pi, site):
    together = threading.Barrier(4, timeout=60)
    stalled, arrived, dropped = held_open(site)
    tides = call("web_fetch", url=site.add("/tides", article()))

    def meet(seen):
        together.wait()
        return article()

    with pi.session("--no-session", *OURS) as session:
        session.run()
        (first,) = servers(session)

        parallel = session.run([call("web_fetch", url=site.add(f"/{n}", meet), timeout=60) for n in range(4)])
        assert ["Harbour pilots" in result.text for result in parallel.results] == [True] * 4
        assert servers(session) == [first], "the one that was started ahead takes the calls"

        session.begin(call("web_fetch", url=stalled, timeout=60))
        assert arrived.wait(30)
        session.send("abort")
        assert session.until("tool_execution_end")["isError"]
        session.until("agent_settled")
        assert dropped.wait(30), "an abort ends the download too"
        assert servers(session) == [first]

        arrived.clear()
        session.begin(call("web_fetch", url=stalled, timeout=60), tides)
        assert arrived.wait(30)
        workers = first.children()
        first.kill()
        crashed, after = session.finish().results
        assert crashed.failed
        assert "Call the tool again" in crashed.text
        assert "Harbour pilots" in after.text
        assert ended(*workers)
        family = psutil.Process(session.process.pid).children(recursive=True)
    assert session.process.returncode == 0
    assert ended(*family)


def test_the_child_ends_when_pi_is_killed(pi, site):
    with pi.session("--no-session", *OURS) as session:
        session.run(call("web_fetch", url=site.add("/tides", article())))
        family = psutil.Process(session.process.pid).children(recursive=True)
        session.process.kill()
        assert family
        assert ended(*family)


@pytest.mark.parametrize("end", ["quit", "killed"])
def test_a_child_that_was_never_called_leaves_nothing_behind(pi, tmp_path, end):
    pi.environment["READER_CACHE_DIR"] = tmp_path / "untouched"
    with pi.session("--no-session", *OURS) as session:
        session.run()
        (server,) = servers(session)
        while not (workers := server.children()):
            assert not psutil.wait_procs([server], timeout=0.05)[0]
        if end == "killed":
            session.process.kill()
    assert ended(server, *workers)
    assert not (tmp_path / "untouched").exists()


def test_nothing_starts_ahead_for_tools_that_are_off_or_a_reader_that_is_not_installed(pi):
    with pi.session("--no-session", *OURS, "--tools", "read") as session:
        session.run()
        assert not servers(session)
    pi.environment["READER_COMMAND"] = None
    with pi.session("--no-session", *OURS) as session:
        session.run()
        assert not psutil.Process(session.process.pid).children()
    assert not (pi.agent / "smart-fetch-reader").exists()


@pytest.mark.parametrize("fault", [{"READER_COMMAND": "/absent"}, {"READER_TIMEOUT": "soon"}])
def test_a_failure_to_start_ahead_is_silent(pi, fault):
    pi.environment |= fault
    with pi.session("--no-session", *OURS) as session:
        session.run()
        assert ended(*servers(session))
        events = [*session.events, *session.run().events]
    assert session.process.returncode == 0
    assert not [event for event in events if event["type"].startswith("extension")]


def test_only_a_child_that_was_never_called_ends_when_idle(pi, reader_program):
    script = f"""
        import {{ Backend }} from {json.dumps((ROOT / "pi/smart-fetch-reader/backend.ts").as_uri())};
        const command = async () => [{json.dumps(reader_program)}];
        const [called, idle] = [1, 2].map(() => new Backend({{ installed: command, command }}, 500));
        void called.prepare(".");
        await called.call({{ name: "web_fetch", arguments: {{}} }}, ".", () => {{}});
        await idle.prepare(".");
        setTimeout(() => console.log("waited"), 1000);
        process.stdin.resume().on("end", () => called.stop());
    """
    command = ["node", "--input-type=module", "--eval", script]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as node:
        assert node.stdout.readline() == "waited\n"
        children = psutil.Process(node.pid).children()
        assert len([child for child in children if child.status() != psutil.STATUS_ZOMBIE]) == 1
    assert node.returncode == 0


def test_a_reader_that_speaks_only_through_the_sdk_serves_too(pi, site, tmp_path, reader_program):
    wrapper = tmp_path / "wrapper"
    wrapper.write_text(f'#!/bin/sh\nunset SMART_FETCH_READER_CLIENT\n"{reader_program}" "$@"\n')
    wrapper.chmod(0o755)
    pi.environment["READER_COMMAND"] = wrapper
    (result,) = pi.run(call("web_fetch", url=site.add("/tides", article())), arguments=OURS).results
    assert "Harbour pilots" in result.text


def test_a_frozen_child_is_ended(pi, reader_program):
    require(hasattr(signal, "SIGSTOP"), "signals")
    script = f"""
        import {{ Connection }} from {json.dumps((ROOT / "pi/smart-fetch-reader/connection.ts").as_uri())};
        const connection = new Connection([{json.dumps(reader_program)}], ".", 1000);
        await connection.ready;
        await connection.request("ping", {{}}).reply;
        console.log("ready");
        await new Promise((resolve) => process.stdin.once("data", resolve));
        await connection.request("tools/list", {{}}).reply.catch((error) => console.log(error.message));
    """
    command = ["node", "--input-type=module", "--eval", script]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as node:
        assert node.stdout.readline() == "ready\n"
        (child,) = psutil.Process(node.pid).children()
        child.suspend()
        assert "not answering" in node.communicate("go", timeout=60)[0]
    assert ended(child)


@pytest.mark.parametrize("when", ["register()", 'pi.on("session_start", register)'], ids=["at load", "late"])
def test_beside_a_rival(pi, site, tmp_path, when):
    (tmp_path / "rival.ts").write_text(RIVAL.replace("WHEN", when))
    theirs, ours = pi.run(
        call("web_fetch"),
        call("reader_web_fetch", url=site.add("/tides", article())),
        arguments=(*OURS, "-e", tmp_path / "rival.ts"),
    ).results
    assert theirs.text == "From the rival"
    assert "Harbour pilots" in ours.text
    assert "reader_web_fetch" in pi.model.tools["web_search"]["description"]


def test_reloading_a_new_session_and_resuming(pi, site, tmp_path):
    (tmp_path / "reloader.ts").write_text(RELOADER)
    tides = call("web_fetch", url=site.add("/tides", article()))
    with pi.session(*OURS, "-e", tmp_path / "reloader.ts") as session:
        session.run(tides)
        saved = session.ask("get_state")["sessionFile"]
        for change in (
            lambda: session.slash("/again"),
            lambda: session.ask("new_session"),
            lambda: session.ask("switch_session", sessionPath=saved),
        ):
            (before,) = servers(session)
            change()
            assert "Harbour pilots" in session.run(tides).results[0].text
            assert [name for name in pi.model.tools if "fetch" in name] == ["web_fetch"]
            assert ended(before)
    with pi.session(*OURS, "--continue") as session:
        assert "Cached" in session.run(tides).results[0].text
        assert len(pi.model.received) == 4


def test_users_can_still_choose_their_tools(pi):
    pi.run(arguments=(*OURS, "--exclude-tools", "web_search,web_research,web_map"))
    assert [name for name in pi.model.tools if name.startswith("web")] == ["web_fetch"]


def test_a_reader_that_cannot_start_says_why(pi, site):
    pi.environment["READER_TIMEOUT"] = "soon"
    (result,) = pi.run(call("web_fetch", url=site.base), arguments=OURS).results
    assert result.failed
    assert "READER_TIMEOUT" in result.text
    pi.environment["READER_COMMAND"] = os.fspath(pi.project / "absent")
    (result,) = pi.run(call("web_fetch", url=site.base), arguments=OURS).results
    assert "READER_COMMAND must be" in result.text


def test_the_reader_command_works_with_no_restart(pi, site, other_site):
    pi.environment["READER_ALLOW_HOSTS"] = None
    tides = call("web_fetch", url=site.add("/tides", article()))
    with pi.session("--no-session", *OURS) as session:
        assert "blocked_address" in session.run(tides).results[0].text
        server = servers(session)
        assert "Saved" in session.slash('/reader set allow_hosts "127.0.0.1"')
        assert "Harbour pilots" in session.run(tides).results[0].text
        status = session.slash("/reader")
        assert "1 page" in status
        assert "duckduckgo" in status
        assert "Removed 1 page" in session.slash("/reader clear")
        assert "Cached" not in session.run(tides).results[0].text
        assert "must be a number" in session.slash("/reader settings", "timeout", "soon")
        assert "/reader status" in session.slash("/reader nonsense")

        searxng(other_site, site.base + "/tides")
        session.slash("/reader provider searxng", "searxng.url", other_site.base, "Use to search", "First")
        assert "from searxng" in session.run(call("web_search", query="tides")).results[0].text
        session.slash("/reader set brave.key", "very-secret")
        session.slash("/reader provider brave")
        assert "brave.key = (set)" in json.dumps(session.events)
        assert "very-secret" not in json.dumps([session.events, pi.model.requests])

        session.slash("/reader unset allow_hosts")
        assert "blocked_address" in session.run(tides).results[0].text
        assert servers(session) == server
