"""Puts the parsers through hostile input: `python -m tests.extractors.hostile [--mutants N] [--size BYTES] [FILE...]`.

Each input is read in a process of its own, under the memory limit of a worker, and must end in a result or in an
error of ours. FILEs are further seeds for mutants. The exit status is 1 if any input fails.
"""

import argparse
import os
import pkgutil
import random
import re
import resource
import signal
import sys
import traceback
from contextlib import suppress
from functools import partial
from importlib import import_module
from pathlib import Path

import extractors
from extractors._formats import type_of_name
from extractors.indexes import list_details, list_members
from reader._codec import encode_document
from reader._markdown.blocks import Structure
from reader._ranking.name_index import pack
from reader._workers.worker import _limit_memory
from tests.extractors.formats import test_openapi
from tests.extractors.hostile import oversized, styles
from tests.extractors.hostile.mutations import mutated
from tests.extractors.indexes.test_generators import CASES, ROOT, file, mapped
from tools.sample_files import SAMPLES

SECONDS_FOR_A_READ = 15
MOST_SECONDS = 30
"""Of the processor. The slowest inputs take half of that; one whose cost grows faster than its size takes far more."""
NOTED_SECONDS, NOTED_MEGABYTES = 3, 600


def read_file(name, body):
    address = f"https://a.example/{name}"
    document = extractors.extract(body, url=address, content_type=type_of_name(name), seconds=SECONDS_FOR_A_READ)
    encode_document(document)
    Structure(document.markdown, document.verbatim, document.notation)


def read_site(case, files):
    site, listing, _ = mapped("guide/a.html", CASES[case][0], files)
    pack(listing.entries)
    for name, body in files.items():
        if name in ("page.html", "search/all_0.js"):
            pack(list_details(site, file(ROOT + name, body)))
        elif name == "search-index.js":
            pack(list_members(site, ROOT + name, {ROOT + name: file(ROOT + name, body)}).entries)


def as_bytes(content):
    return content.encode() if isinstance(content, str) else content


def mutants(count, seed, paths):
    files = {name: as_bytes(make(25)) for name, make in SAMPLES.items()} | {"styles.html": styles.PAGE.encode()}
    files |= {"harbour.yaml": test_openapi.SOURCE.encode(), "harbour.json": test_openapi.AS_JSON.encode()}
    for name, body in (files | {path.name: path.read_bytes() for path in paths}).items():
        chance = random.Random(f"{seed} {name}")
        yield (
            name,
            [partial(read_file, name, body), *(partial(read_file, name, mutated(body, chance)) for _ in range(count))],
        )
    for case, (_, files, _) in CASES.items():
        chance = random.Random(f"{seed} {case}")
        names = chance.choices(sorted(files), k=count) if files else []
        yield case, [partial(read_site, case, files | {name: mutated(as_bytes(files[name]), chance)}) for name in names]


def large_inputs(size):
    for name, make in oversized.FILES.items():
        yield name, [lambda name=name, make=make: read_file(name.rpartition(" ")[2], as_bytes(make(size)))]
    for name, make in styles.PAGES.items():
        yield f"styles: {name}", [lambda make=make: read_file("a.html", make(size).encode())]
    for name, make in oversized.INDEXES.items():
        yield name, [lambda name=name, make=make: read_site(name.partition(":")[0], make(size))]


def read_all(name, reads, seconds):
    """In the child, whose exit status counts the faults."""
    _limit_memory()
    faults = 0
    for number, read in enumerate(reads):
        signal.setitimer(signal.ITIMER_PROF, seconds)
        try:
            with suppress(extractors.NoContent):
                read()
        except BaseException:
            faults += 1
            print(f"{name}, input {number}:", traceback.format_exc(limit=-2)[-600:], flush=True)
    os._exit(min(faults, 100))


def passes(name, reads, seconds):
    if not (child := os.fork()):
        read_all(name, reads, seconds)
    _, status, usage = os.wait4(child, 0)
    status, spent, megabytes = os.waitstatus_to_exitcode(status), usage.ru_utime + usage.ru_stime, usage.ru_maxrss >> 10
    if status or spent > NOTED_SECONDS or megabytes > NOTED_MEGABYTES:
        verdict = signal.Signals(-status).name if status < 0 else f"{status} faults"
        print(f"{name}: {verdict}, {spent:.1f} s, {megabytes} MB", flush=True)
    return not status


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--mutants", type=int, default=200, help="How many for each seed.")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--size", type=int, default=5_000_000, help="About how large the large inputs are.")
    parser.add_argument("--seconds", type=float, default=MOST_SECONDS, help="Of the processor, for one input.")
    parser.add_argument("--only", default="", help="A pattern for the names of the inputs.")
    arguments = parser.parse_args()
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    # Otherwise each child would import its parser anew.
    for module in pkgutil.walk_packages(extractors.__path__, "extractors."):
        if module.name.startswith(("extractors._formats", "extractors.indexes")):
            import_module(module.name)
    groups = [mutants(arguments.mutants, arguments.seed, arguments.files)] if arguments.mutants else []
    groups += [large_inputs(arguments.size)] if arguments.size else []
    verdicts = [
        (passes(name, reads, arguments.seconds), len(reads))
        for group in groups
        for name, reads in group
        if re.search(arguments.only, name)
    ]
    failures = sum(not passed for passed, _ in verdicts)
    print(f"{sum(count for _, count in verdicts)} inputs of {len(verdicts)} kinds; {failures} kinds failed")
    sys.exit(bool(failures))


if __name__ == "__main__":
    main()
