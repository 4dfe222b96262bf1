"""The real Pi, talking to a scripted model on loopback.

with Pi(tmp_path) as pi:
    run = pi.run(call("web_fetch", url=url), arguments=["-e", PACKAGE])
    assert "Tides" in run.results[0].text
"""

import json
import os
import queue
import shutil
import subprocess
import threading
from dataclasses import dataclass
from itertools import count

from tests.support import Reply, Site, require

PATIENCE = 300


def call(name, /, **arguments):
    return {"name": name, "arguments": json.dumps(arguments)}


class Model(Site):
    """Speaks OpenAI's chat completions. Each request takes one turn from `turns`; with none left, it says "Done".

    A turn is a `call`, a list of them, or a function from the tool results so far to either.
    """

    def __init__(self):
        super().__init__()
        self.turns, self.requests, self._ids = [], [], count()
        self.add("/v1/chat/completions", self._answer)

    @property
    def received(self):
        """The text of each tool result, as the model last received it."""
        return [message["content"] for message in self.requests[-1]["messages"] if message["role"] == "tool"]

    @property
    def tools(self):
        return {tool["function"]["name"]: tool["function"] for tool in self.requests[-1].get("tools", [])}

    @property
    def prompt(self):
        messages = self.requests[-1]["messages"]
        return "\n".join(str(each["content"]) for each in messages if each["role"] in ("system", "developer"))

    def _answer(self, seen):
        self.requests.append(json.loads(seen.body))
        turn = self.turns.pop(0) if self.turns else []
        turn = turn(self.received) if callable(turn) else turn
        calls = [
            {"index": index, "id": f"call_{next(self._ids)}", "type": "function", "function": function}
            for index, function in enumerate(turn if isinstance(turn, list) else [turn])
        ]
        choices = [
            {"delta": {"role": "assistant", **({"tool_calls": calls} if calls else {"content": "Done"})}},
            {"delta": {}, "finish_reason": "tool_calls" if calls else "stop"},
        ]
        events = [json.dumps({"id": "reply", "choices": [{"index": 0, **choice}]}) for choice in choices]
        return Reply("".join(f"data: {event}\n\n" for event in [*events, "[DONE]"]), content_type="text/event-stream")


@dataclass
class ToolResult:
    text: str
    """What the model received."""
    failed: bool
    progress: list
    raw: dict


@dataclass
class Run:
    events: list
    results: list
    """One for each of the model's calls, in the order in which it made them."""


class Pi:
    """A Pi with a folder of its own. Changes to `environment` (None removes a variable) reach later runs."""

    def __init__(self, folder, **environment):
        self.executable = shutil.which("pi")
        require(self.executable, "Pi on PATH (source .ci/pi.sh)")
        self.agent, self.project = folder / "agent", folder / "project"
        for each in (self.agent, self.project):
            each.mkdir(parents=True, exist_ok=True)
        self.model = Model()
        self.environment = {
            "PI_CODING_AGENT_DIR": str(self.agent),
            "PI_OFFLINE": "1",
            "PI_SKIP_VERSION_CHECK": "1",
            "PI_TELEMETRY": "0",
            **environment,
        }
        model = {"id": "m", "input": ["text", "image"]}
        mock = {"baseUrl": f"{self.model.base}/v1", "api": "openai-completions", "apiKey": "x", "models": [model]}
        (self.agent / "models.json").write_text(json.dumps({"providers": {"mock": mock}}))

    def __enter__(self):
        self.model.__enter__()
        return self

    def __exit__(self, *exception):
        self.model.__exit__(*exception)

    def variables(self):
        return {name: str(value) for name, value in (os.environ | self.environment).items() if value is not None}

    def command(self, *arguments):
        """Run `pi ARGUMENTS` to a successful end, and return its output."""
        done = subprocess.run(
            [self.executable, *map(str, arguments)],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            cwd=self.project,
            env=self.variables(),
            timeout=PATIENCE,
        )
        assert done.returncode == 0, done.stderr.decode() + done.stdout.decode()[-2000:]
        return done.stdout.decode()

    def run(self, *turns, arguments=()):
        """One non-interactive run, in which the model takes `turns`."""
        self.model.turns = list(turns)
        output = self.command("--mode", "json", "--no-session", "--model", "mock/m", *arguments, "go")
        return self.digest([json.loads(line) for line in output.split("\n") if line])

    def session(self, *arguments):
        return Session(self, arguments)

    def digest(self, events):
        assert not self.model.turns, f"Pi stopped early: {events[-3:]}"
        messages = self.model.requests[-1]["messages"]
        received = {message["tool_call_id"]: message["content"] for message in messages if message["role"] == "tool"}
        ends = {event["toolCallId"]: event for event in events if event["type"] == "tool_execution_end"}
        updates = [event for event in events if event["type"] == "tool_execution_update"]
        results = [
            ToolResult(
                text,
                ends[id]["isError"],
                [update["partialResult"] for update in updates if update["toolCallId"] == id],
                ends[id]["result"],
            )
            for id, text in received.items()
            if id in ends
        ]
        return Run(events, results)


class Session:
    """A Pi that stays running, driven over its RPC mode."""

    def __init__(self, pi, arguments):
        self.pi, self.events, self._incoming = pi, [], queue.Queue()
        self.process = subprocess.Popen(
            [pi.executable, "--mode", "rpc", "--model", "mock/m", *map(str, arguments)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            cwd=pi.project,
            env=pi.variables(),
        )
        threading.Thread(target=self._listen, daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.process.stdin.close()
        try:
            self.process.wait(30)
        finally:
            self.process.kill()

    def send(self, type, **fields):
        self.process.stdin.write(json.dumps({"type": type, **fields}).encode() + b"\n")
        self.process.stdin.flush()

    def until(self, *types):
        """The next event of one of `types`."""
        while event := self._incoming.get(timeout=PATIENCE):
            self.events.append(event)
            if event["type"] in types:
                return event
        raise AssertionError(f"Pi ended while waiting for {types}: {self.events[-3:]}")

    def ask(self, type, **fields):
        self.send(type, **fields)
        while (response := self.until("response"))["command"] != type:
            pass
        assert response["success"], response
        return response.get("data")

    def begin(self, *turns):
        self.pi.model.turns, self.events = list(turns), []
        self.send("prompt", message="go")

    def finish(self):
        self.until("agent_settled")
        return self.pi.digest(self.events)

    def run(self, *turns):
        self.begin(*turns)
        return self.finish()

    def slash(self, command, *answers):
        """Run a slash command, and return what it showed. Each dialog takes an answer: a choice is given in part."""
        answers, shown = list(answers), []
        self.send("prompt", message=command)
        while (event := self.until("extension_ui_request", "response"))["type"] != "response":
            if event["method"] == "notify":
                shown.append(event["message"])
            elif event["method"] in ("select", "input"):
                answer = answers.pop(0) if answers else None
                if answer is not None and event["method"] == "select":
                    answer = next(option for option in event["options"] if option.startswith(answer))
                reply = {"cancelled": True} if answer is None else {"value": answer}
                self.send("extension_ui_response", id=event["id"], **reply)
        assert not answers, f"Nothing asked for {answers}: {shown}"
        return "\n".join(shown)

    def _listen(self):
        with self.process.stdout as output:
            for line in output:
                self._incoming.put(json.loads(line))
        self._incoming.put(None)
