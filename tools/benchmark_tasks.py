"""Measures what an agent's tasks cost through MCP: `python -m tools.benchmark_tasks DOCS`.

DOCS is the usr/share/doc of Debian's python3.11-doc, postgresql-doc-15, git-doc, nodejs-doc, python-django-doc and
sqlite3-doc. The tasks in `agent_tasks.json` are model-written. A script stands in for the model: it makes a task's
`first` call, then `then`, then `find`, then pages through the page, and stops once it has seen every answer.

It also pages through a sample of each manual, and compares the text that a model gets with the page's bare text:
its Markdown with every link and image reduced to its words.
"""

import argparse
import asyncio
import json
import os
import re
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from mcp import Client, StdioServerParameters
from mcp.types import TextContent

from reader._markdown.inline import without_links
from tools.corpora import letters
from tools.loopback import serving_files

TASKS = Path(__file__).with_name("agent_tasks.json")
MANUALS = (
    "python3.11/html/library/*.html",
    "postgresql-doc-15/html/sql-*.html",
    "git-doc/git-*.html",
    "nodejs/api/[b-z]*.html",
    "python-django-doc/html/ref/**/*.html",
    "sqlite3/c3ref/*.html",
)
_PAGES_OF_A_MANUAL = 20
_MOST_CALLS_TO_ANSWER = 6
_NEXT_OFFSET = re.compile(r"Next offset: (\d+)\.")


class Outcome(NamedTuple):
    answered: bool
    calls: int
    characters: int


async def fetch(client: Client, **arguments: Any) -> str:
    (text,) = (await client.call_tool("web_fetch", arguments)).content
    assert isinstance(text, TextContent)
    return text.text


def planned_calls(task: dict[str, Any], takes_lists: bool) -> Iterator[dict[str, Any]]:
    """A server that takes one question at a time gets a call for each."""
    for arguments in filter(None, (task["first"], task.get("then"))):
        if "query" in arguments and not takes_lists:
            yield from ({"query": question} for question in arguments["query"])
        else:
            yield arguments
    if "find" in task:
        yield {"find": task["find"]}


async def attempt(client: Client, url: str, task: dict[str, Any], takes_lists: bool) -> Outcome:
    """A task with no `first` call is to read the page to its end."""
    planned, texts, offset = planned_calls(task, takes_lists), list[str](), "0"
    answered = False
    while offset and not (task["first"] and (answered or len(texts) == _MOST_CALLS_TO_ANSWER)):
        arguments = next(planned, None)
        texts.append(await fetch(client, url=url, **arguments or {"offset": int(offset)}))
        seen = letters(without_links("\n".join(texts)))
        answered = all(any(letters(wording) in seen for wording in answer) for answer in task["answers"])
        if not arguments:
            offset = next(iter(_NEXT_OFFSET.findall(texts[-1])), "")
    return Outcome(answered, len(texts), sum(map(len, texts)))


async def run_tasks(client: Client, base: str, verbose: bool) -> None:
    tools = {tool.name: tool for tool in (await client.list_tools()).tools}
    takes_lists = "array" in json.dumps(tools["web_fetch"].input_schema["properties"]["query"])
    groups: defaultdict[str, list[Outcome]] = defaultdict(list)
    for task in json.loads(TASKS.read_text("utf-8")):
        outcome = await attempt(client, f"{base}/{task['page']}", task, takes_lists)
        groups["all"].append(outcome)
        groups["look something up" if task["first"] else "read a whole page"].append(outcome)
        if verbose:
            print(f"  {outcome.answered!s:6}{outcome.calls:3}{outcome.characters:8,}  {task['task']}")
    for name, outcomes in groups.items():
        answered, calls, characters = map(sum, zip(*outcomes, strict=True))
        at_once = sum(outcome.answered and outcome.calls == 1 for outcome in outcomes)
        print(f"{name}: {answered} of {len(outcomes)} answered, {at_once} at once; {calls} calls; {characters:,} chars")


def sample(docs: Path, pattern: str) -> list[str]:
    files = sorted(docs.glob(pattern))
    return [file.relative_to(docs).as_posix() for file in files[:: len(files) // _PAGES_OF_A_MANUAL + 1]]


async def measure_paging(client: Client, base: str, docs: Path) -> None:
    all_read = all_bare = 0
    for pattern in MANUALS:
        read = bare = 0
        for page in sample(docs, pattern):
            url, offset = f"{base}/{page}", "0"
            whole = json.loads(await fetch(client, url=url, format="json", max_chars=0))
            if "error" in whole or whole["next_offset"]:
                continue
            bare += len(without_links(whole["content"]))
            while offset:
                text = await fetch(client, url=url, offset=int(offset))
                read, offset = read + len(text), next(iter(_NEXT_OFFSET.findall(text)), "")
        print(f"{pattern}: {read / bare:.3f} times {bare:,} bare characters")
        all_read, all_bare = all_read + read, all_bare + bare
    print(f"paging, in all: {all_read / all_bare:.3f}")


async def measure(base: str, docs: Path, checkout: Path, verbose: bool) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        own = {"CACHE_DIR": scratch, "CONFIG": f"{scratch}/none.toml", "ALLOW_HOSTS": "127.0.0.1", "RENDER": "never"}
        environment = {**os.environ, **{f"READER_{name}": value for name, value in own.items()}}
        server = StdioServerParameters(
            command=sys.executable,
            args=["-m", "reader", "mcp"],
            env=environment | {"PYTHONPATH": str(checkout), "READER_MAX_RESULT_CHARS": "1000000"},
            cwd=checkout,
        )
        async with Client(server) as client:
            await run_tasks(client, base, verbose)
            await measure_paging(client, base, docs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("docs", type=Path)
    parser.add_argument("--checkout", type=Path, default=Path(__file__).parents[1], help="Another version to measure.")
    parser.add_argument("--verbose", action="store_true", help="Show each task.")
    arguments = parser.parse_args()
    with serving_files(arguments.docs) as base:
        asyncio.run(measure(base, arguments.docs, arguments.checkout, arguments.verbose))


if __name__ == "__main__":
    main()
