import json
import random

import pytest
import yaml

import reader
from reader._markdown.blocks import Structure
from tests.support import Reply

SETTINGS = """\
# The gateway
name: gateway
limits:
  # Requests that may arrive at once.
  burst: 20
  "per.host": 6
  banner: |
    burst: not a key
containers:
- name: web
  ports: [80]
- name: worker
  env:
    - LEVEL
"""
RST = """\
=====
Tides
=====

Intro.

.. _install:

Install
-------

Run it::

    not a title
    -----------

:mod:`tides` options
~~~~~~~~~~~~~~~~~~~~

None.

Use
---

Read the table.
"""
ASCIIDOC = (
    "= Tides\n\nIntro.\n\n[[install]]\n== Install\n\n----\n== not a title\n----\n\n=== Options\n\nNone.\n\n== Use\n"
)


@pytest.fixture
def read(site):
    def read_file(name, text, **options):
        return reader.read(site.add(f"/{name}", Reply(text, content_type="text/plain")), **options)

    return read_file


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("section", "expected"),
    [
        ("limits > burst", "  # Requests that may arrive at once.\n  burst: 20\n"),
        ("limits.burst", "  # Requests that may arrive at once.\n  burst: 20\n"),
        ("burst", "  # Requests that may arrive at once.\n  burst: 20\n"),
        ("limits > per.host", '  "per.host": 6\n'),
        ("containers > worker > env", "  env:\n    - LEVEL\n"),
        ("containers[0].ports", "  ports: [80]\n"),
        ("#/containers/0", "- name: web\n  ports: [80]\n"),
    ],
)
def test_a_key_path_gives_its_lines(section, expected, ending, read):
    assert read("a.yaml", SETTINGS.replace("\n", ending), section=section).content.replace("\r", "") == expected


def test_the_text_is_unchanged_and_the_outline_lists_its_keys(read):
    assert read("a.yaml", SETTINGS).content == SETTINGS
    outline = read("a.yaml", SETTINGS, outline=True).content
    assert all(title in outline for title in ("limits", "burst", "1: worker")) and outline.count("burst") == 1


def test_a_passage_is_labelled_with_its_key_path(read):
    data = {f"part{n}": {"inner": {"deeper": {"limits": {"word": f"value{n}", "n": n}}}} for n in range(200)}
    content = read("a.json", json.dumps(data, indent=2), query="value77", max_chars=600).content
    assert "[part77 > inner > deeper > limits @" in content


def test_a_fragment_may_be_a_json_pointer(site):
    url = site.add("/a.json", Reply('{"a/b": {"c": [1, 2]}, "d": 3}', content_type="application/json"))
    assert reader.read(f"{url}#/a~1b/c").content == '"c": [1, 2]'


def test_each_document_of_a_stream_is_an_item(read):
    text = "---\nkind: Service\nmetadata:\n  name: web\n---\nkind: Secret\nmetadata:\n  name: keys\n"
    assert read("a.yml", text, section="keys > kind").content == "kind: Secret\n"


def test_a_key_beyond_the_outline_s_limit_is_found(read, monkeypatch):
    monkeypatch.setattr("reader._markdown.blocks.MOST_KEYS", 3)
    text = json.dumps({f"k{n}": {"v": n} for n in range(30)}, indent=1)
    assert read("a.json", text, section="k29 > v").content.strip() == '"v": 29'


def test_a_missing_key_names_the_nearest(read):
    with pytest.raises(reader.SectionNotFound, match="'burst'"):
        read("a.yaml", SETTINGS, section="limits > brust")


def random_value(chance, depth):
    if depth == 0 or (depth < 3 and chance.random() < 0.3):
        return chance.choice([1, "a: b", "x\ny", "# no", "- z", None, '"}', "word " * 30, [], {}])
    if chance.random() < 0.35:
        return [random_value(chance, depth - 1) for _ in range(chance.randint(1, 3))]
    return {f"k{n}": random_value(chance, depth - 1) for n in range(chance.randint(1, 4))}


@pytest.mark.parametrize("seed", range(30))
def test_any_key_path_gives_the_value_that_a_parser_finds(seed, read):
    chance = random.Random(seed)
    value, steps = {"top": random_value(chance, 4)}, []
    is_json = seed % 2
    text = (
        json.dumps(value, indent=chance.choice([None, 2]))
        if is_json
        else yaml.dump(value, indent=chance.choice([2, 4]))
    )
    while value and isinstance(value, dict | list) and (not steps or chance.random() < 0.85):
        steps.append(chance.choice(list(value) if isinstance(value, dict) else range(len(value))))
        value = value[steps[-1]]

    result = read("a.json" if is_json else "a.yaml", text, section=" > ".join(map(str, steps)), max_chars=0)

    is_item = isinstance(steps[-1], int)
    if is_json:
        inner = result.content.strip().removesuffix(",")
        found = json.loads(f"[{inner}]" if is_item else f"{{{inner}}}")
    else:
        column = result.offset - text.rfind("\n", 0, result.offset) - 1
        found = yaml.safe_load(" " * column + result.content)
    assert found == ([value] if is_item else {steps[-1]: value})


@pytest.mark.parametrize(
    ("name", "text", "first", "last"),
    [
        ("a.rst", RST, ".. _install:", "None."),
        ("a.rst.txt", RST.replace("\n", "\r\n"), ".. _install:", "None."),
        ("a.adoc", ASCIIDOC, "[[install]]", "None."),
    ],
)
def test_rst_and_asciidoc_have_sections(name, text, first, last, read):
    assert read(name, text).content == text
    lines = read(name, text, section="Install").content.strip().splitlines()
    assert (lines[0], lines[-1]) == (first, last)
    outline = read(name, text, outline=True).content
    assert "ptions" in outline and "not a title" not in outline


def titles(text, notation):
    return [" > ".join(part.path()) for part in Structure(text, True, notation).parts]


@pytest.mark.parametrize(
    ("text", "notation", "first"),
    [
        ('[{"owner": {"name": "ann"}, "id": 7, "name": "tides"}]', "json", "0: tides"),
        ("- uses: upload\n  with:\n    name: logs\n", "yaml", "0"),
        ("- name: Test (unit), 日本  # slow\n", "yaml", "0: Test (unit), 日本"),
        ("metadata:\n  labels:\n    app/name: shop\n  name: web\n---\na: 1\n", "yaml", "0: web"),
    ],
)
def test_an_item_goes_by_its_own_name_alone(text, notation, first):
    assert titles(text, notation)[0] == first


def test_an_index_counts_before_an_id(read):
    assert read("a.json", '{"rows": [{"id": 1}, {"id": 2}]}', section="rows[1]").content == '{"id": 2}'


def test_a_key_with_dots_may_be_quoted(read):
    assert read("a.yaml", SETTINGS, section='.limits["per.host"]').content == '  "per.host": 6\n'


@pytest.mark.parametrize(
    ("text", "notation", "expected"),
    [
        (
            "{{- if .on }}\nkind: Pod\nspec:\n  {{- with .a }}\n  b: 1\n{{- end }}\n",
            "yaml",
            ["kind", "spec", "spec > b"],
        ),
        ("'it''s': 1\nb: 2\n", "yaml", ["it's", "b"]),
        ("- word # note: no key\n", "yaml", ["0"]),
        ('{// one\n"a": {"b": [1,], /* } */ "c": 2,},\n"d": 3}', "json", ["a", "a > b", "a > b > 0", "a > c", "d"]),
        ('{"a": 1, "b": {"c": 2, "d": "cut sho', "json", ["a", "b", "b > c"]),
        (r'{"\ud83d": 1}', "json", ["?"]),
        ("\nTop\n===\nNext\n----\n \n.. _label:\nLast\n----\n", "rst", ["Top", "Top > Next", "Top > Last"]),
        ("Two lines\nof text\n-------\n", "rst", []),
        (
            "add(1)\n======\n\nNAME\n----\nText:\n\n----\nNOT\n---\n----\n\nUse\n~~~\n",
            "asciidoc",
            ["add(1)", "add(1) > NAME", "add(1) > NAME > Use"],
        ),
        ("== A\n\nRun this:\n----\n# no\n----\n\n== x ==\n", "asciidoc", ["A", "x"]),
    ],
)
def test_files_as_people_write_them(text, notation, expected):
    assert titles(text, notation) == titles(text.replace("\n", "\r\n"), notation) == expected


def test_a_comment_in_json_stays_with_its_key(read):
    text = '{\n  "a": 1, // of a\n  // of b\n  "b": 2\n}\n'
    assert read("tsconfig.json", text, section="b").content == '  // of b\n  "b": 2\n'
