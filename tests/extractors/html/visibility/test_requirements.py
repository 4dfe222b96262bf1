"""What a selector is said to require only spares work: it must never rule out an element that matches."""

import random

import pytest

from extractors._html.css.declarations import simplify
from extractors._html.css.matching import DOCUMENT, Matcher, key_bits
from extractors._html.css.requirements import Requirements
from extractors._html.css.selectors import parse_selector
from extractors._html.parsing.index import ElementIndex
from extractors._html.parsing.shadow import ShadowTrees
from extractors._html.parsing.tree import parse

PARTS = (
    *(".a", ".b", ".absent", ".é", "#i", "[x]", "[x=y]", "[X]", "[ x ]", '[x="a,b"]', "[class~=a]", "[open]"),
    *(r".m\:n", r".w-\[1\]", r".\31 0", r"#s\ t", r".d\.e", ":first-child", ":nth-child(2n+1)", ":root", ":hover"),
)
CLASSES = ("a", "b", "é", "m:n", "w-[1]", "10", "d.e")
ATTRIBUTES = ("", "", "x", "x=y", 'x="a,b"', "id=i", 'id="s t"', "open")


def random_selector(rng, depth=0):
    def part():
        if depth > 3 or rng.random() < 0.75:
            return rng.choice(PARTS)
        inner = ", ".join(random_selector(rng, depth + 1) for _ in range(rng.choice((1, 1, 2))))
        return f":{rng.choice(('is', 'where', 'not'))}({inner})"

    def compound():
        tag = rng.choice(("", "", "", "div", "span", "SPAN", "*"))
        return tag + "".join(part() for _ in range(rng.randint(0 if tag else 1, 2)))

    combinators = rng.choices((" ", "\n", ">", " > ", "+", " ~ "), k=rng.choice((0, 0, 1, 2)))
    return compound() + "".join(combinator + compound() for combinator in combinators)


def random_element(rng, depth=0):
    tag, classes = rng.choice(("div", "span")), " ".join(rng.sample(CLASSES, rng.randint(0, 2)))
    inside = "".join(random_element(rng, depth + 1) for _ in range(rng.randint(1, 3) if depth < 3 else 0))
    return f'<{tag} class="{classes}" {rng.choice(ATTRIBUTES)}>{inside}</{tag}>'


@pytest.mark.parametrize("seed", range(20))
def test_no_matching_element_is_ruled_out(seed):
    rng = random.Random(seed)
    index = ElementIndex(parse(random_element(rng)).root)
    matcher = Matcher(index, ShadowTrees())
    texts = [simplify(random_selector(rng)) for _ in range(100)]
    requirements = Requirements(texts)
    met, matches = set(requirements.met_by(matcher.has_key)), 0
    for number, text in enumerate(texts):
        for node in index.elements:
            if matcher.match(parse_selector(text), node, DOCUMENT):
                matches += 1
                assert number in met, text
                assert requirements.subject_key(number) in matcher.keys(node), text
                assert not key_bits(requirements.lineage_keys(number)) & ~matcher.lineage(node), text
    assert matches
    assert len(met) < len(texts)
