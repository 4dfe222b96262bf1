"""Seeded damage to a file. It reaches inside archives and JSON, so that most mutants get past the first check."""

import gzip
import io
import json
import re
import zipfile

from tools.sample_files import zipped

JUNK = [b"", b"\0", b"\xff\xfe", b"\\", b'"', b"<", b">", b"&", b"{", b"}", b"[", b"(", b"\n", b"\\ud800", b"%", b"#"]
NUMBERS = [b"-1", b"0", b"65536", b"2147483648", b"1e999", b"9" * 30, b"9" * 5000, b"0.0001", b"NaN"]
VALUES = [None, True, -1, 0, 1e308, 10**30, "", "\ud800", "#/", "//[", "x" * 5000, [], [[]], [None], {}, {"$ref": "#"}]


def mutated(body, chance):
    if body.startswith(b"PK") and chance.random() < 0.8:
        with zipfile.ZipFile(io.BytesIO(body)) as archive:
            parts = {name: archive.read(name) for name in archive.namelist()}
        name = chance.choice(sorted(parts))
        parts[name] = _damaged(parts[name], chance)
        return zipped(parts)
    if body.startswith(b"\x1f\x8b") and chance.random() < 0.5:
        return gzip.compress(_damaged(gzip.decompress(body), chance), mtime=0)
    if (opening := re.search(rb"^[^\n<{\[]{0,60}(?=[{\[])", body)) and chance.random() < 0.7:
        try:
            value, length = json.JSONDecoder().raw_decode(rest := body[opening.end() :].decode())
        except ValueError:
            return _damaged(body, chance)
        return opening[0] + (json.dumps(_with_other_values(value, chance)) + rest[length:]).encode()
    return _damaged(body, chance)


def _damaged(body, chance):
    for _ in range(chance.choice([1, 1, 2, 5])):
        start, source = chance.randint(0, len(body)), chance.randint(0, len(body))
        end, piece = start + chance.randrange(12), body[source : source + chance.randrange(200)]
        kind = chance.choice(["junk", "bytes", "copy", "repeat", "number", "number", "cut"])
        if kind == "number" and (number := re.compile(rb"\d+").search(body, start)):
            body = body[: number.start()] + chance.choice(NUMBERS) + body[number.end() :]
        elif kind == "bytes":
            body = body[:start] + chance.randbytes(end - start) + body[end:]
        elif kind == "cut":
            body = body[:start]
        else:
            body = body[:start] + {"copy": piece, "repeat": piece * 300}.get(kind, chance.choice(JUNK)) + body[end:]
    return body


def _with_other_values(value, chance):
    holder = [value]
    places = list(_places(holder))
    for container, key in chance.choices(places, k=chance.choice([1, 2, 4])):
        donor, name = chance.choice(places)
        container[key] = json.loads(json.dumps(chance.choice([*VALUES, donor[name], [donor[name]]])))
    return holder[0]


def _places(container):
    for key, value in container.items() if isinstance(container, dict) else enumerate(container):
        yield container, key
        if isinstance(value, dict | list):
            yield from _places(value)
