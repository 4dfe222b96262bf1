"""The model's arithmetic, against plain and slow ways to do the same."""

import json
import math
import random
import re

import numpy as np
from selectolax.lexbor import LexborHTMLParser

from extractors._html.selection.blocks import Blocks
from extractors._html.selection.context import second_features
from extractors._html.selection.features import first_features
from extractors._html.selection.forest import Forest
from extractors._html.selection.hints import Hints
from extractors._html.selection.layout import Layout
from extractors._html.selection.likeness import Likeness
from extractors._html.selection.model import MODEL_FILE, shipped_model
from extractors._html.selection.words import Vocabulary, Words

MODEL = json.loads(MODEL_FILE.read_bytes())


def descend(trees, row):
    odds = 0
    for features, thresholds, lefts, values in zip(*trees.values(), strict=True):
        leaves = set(range(len(values)))
        for feature, threshold, left in zip(features, thresholds, lefts, strict=True):
            if row[feature] > np.float32(threshold):
                leaves -= {leaf for leaf in leaves if left >> leaf & 1}
        odds += values[min(leaves)]
    return 1 / (1 + math.exp(-odds))


def test_the_forest_agrees_with_one_row_at_a_time():
    features = np.random.default_rng(1).normal(size=(200, 600)).astype(np.float32)
    chances = Forest(MODEL["second"]).chance(features)
    for column in (0, 1, 511, 512, 599):
        assert math.isclose(chances[column], descend(MODEL["second"], features[:, column]), abs_tol=1e-4)


def test_the_shipped_model_was_trained_on_these_features():
    blocks = Blocks(Layout(LexborHTMLParser("<p>Slack water").body), Hints())
    first = first_features(blocks, shipped_model().score_lexicons(blocks))
    second = second_features(blocks, np.array([0.5]))
    assert (MODEL["first_features"], MODEL["second_features"]) == (list(first), list(second))
    assert first.keys().isdisjoint(second)
    assert np.max(MODEL["first"]["features"]) < len(first)
    assert np.max(MODEL["second"]["features"]) < len(first) + len(second)


def test_words_are_split_as_a_pattern_would_split_them():
    rng = random.Random(1)
    strings = ["".join(rng.choices("abAB -_1", k=rng.randrange(30))) for _ in range(300)]
    expected = [[word.lower()[:8] for word in re.findall("[A-Z]+[a-z]*|[a-z]+", string)] for string in strings]
    known = sorted({word for words in expected for word in words})[::2]
    words = Words(strings)
    assert words.counts.tolist() == [len(each) for each in expected]
    places = [known.index(word) if word in known else len(known) for each in expected for word in each]
    assert Vocabulary(known).find(words).tolist() == places


def test_each_chinese_character_is_a_word_and_other_scripts_keep_theirs():
    assert Words(["潮汐表 tide表", "таблица приливов", "“tide”"]).counts.tolist() == [5, 2, 3]


def test_likeness_needs_no_known_word():
    words = Words(["港口潮汐表今日更新", "明星绯闻大盘点", "Приливы в гавани"])
    likeness = Likeness(words, Hints(title="港口潮汐表", article_body="Приливы в гавани выше обычного"))
    assert likeness.to_title[0] > 0.4 and likeness.to_title[1] == 0
    assert likeness.in_article_body.argmax() == 2
