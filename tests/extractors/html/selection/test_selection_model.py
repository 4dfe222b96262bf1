"""The model's arithmetic, against plain and slow ways to do the same."""

import json
import random
import re

import numpy as np
import pytest
from selectolax.lexbor import LexborHTMLParser

from extractors._html.selection import names
from extractors._html.selection.blocks import Blocks
from extractors._html.selection.features import block_features, feature_matrix, page_features
from extractors._html.selection.hints import Hints
from extractors._html.selection.layout import Layout, Role
from extractors._html.selection.model import MODEL_FILE, shipped_model
from extractors._html.selection.network import Neighbourhoods, NeuralNetwork
from extractors._html.selection.words import Vocabulary, Words
from tools import descent

MODEL = json.loads(MODEL_FILE.read_bytes())
CARDS = "".join(f"<div><h2>Port {n}</h2><p>{'Slack water. ' * (n + 1)}</p></div>" for n in range(6))


def blocks_of(html, **hints):
    return Blocks(Layout(LexborHTMLParser(html).body), Hints(**hints))


def lesson_from(html):
    blocks = blocks_of(html)
    features = feature_matrix(blocks, shipped_model().score_lexicons(blocks))
    weight = blocks.size / blocks.size.sum()
    return descent.Lesson(features, Neighbourhoods(blocks), blocks.is_heading * 1.0, weight, blocks.size)


@pytest.mark.parametrize("depth", [1, 2, 3, 4, 5, 8, 9, 16, 17])
def test_an_element_finds_each_of_its_ancestors(depth):
    layout = Layout(LexborHTMLParser("<div>" * depth + "Slack water").body)
    numbers = np.arange(depth + 1)
    for ancestor in numbers:
        assert (layout.inherit(np.logical_or, numbers == ancestor) == (numbers >= ancestor)).all()
        assert (layout.nearest(numbers == ancestor) == ancestor * (numbers >= ancestor)).all()


def test_only_standard_tags_have_roles():
    layout = Layout(LexborHTMLParser("<tide-table>Slack</tide-table><span>water</span><xmp>at noon</xmp>").body)
    assert layout.names[1:] == ["<tide-table", "<span", "<xmp"]
    assert layout.roles[1:].tolist() == [0, 0, Role.PRE | Role.BLOCK]


def test_a_block_hears_the_weighted_mean_of_each_neighbourhood():
    blocks = blocks_of(CARDS)
    messages = np.random.default_rng(1).normal(size=(12, 3)).astype(np.float32)
    heard = Neighbourhoods(blocks).means(messages)[5].reshape(-1, 3)
    card, page, paragraphs = [4, 5], range(12), range(1, 12, 2)
    expected = [card, page, page, card, paragraphs, page, [4], [6], range(5), range(6, 12)]
    for mean, members in zip(heard, map(list, expected), strict=True):
        weights = blocks.size[members] ** 0.75
        assert mean == pytest.approx(weights @ messages[members] / (weights.sum() + 1), abs=1e-4)


def test_training_sees_each_page_of_a_batch_as_it_is_read_alone():
    lessons = [lesson_from(CARDS), lesson_from(f"<h1>Tides</h1>{CARDS * 30}")]
    network = NeuralNetwork({name: np.array(values, np.float32) for name, values in MODEL["network"].items()})
    inputs = [network.standardised(lesson.features) for lesson in lessons]
    alone = [network.run(rows, lesson.neighbourhoods.means)[0] for rows, lesson in zip(inputs, lessons, strict=True)]
    together = network.run(np.concatenate(inputs), descent.Batch(lessons).means)[0]
    assert together == pytest.approx(np.concatenate(alone), abs=1e-3)


def test_the_gradients_are_the_slopes_of_the_loss():
    rng, lesson = np.random.default_rng(1), lesson_from(CARDS)
    weights = {name: values.astype(float) for name, values in descent.first_weights([lesson], rng).items()}
    inputs, batch = rng.normal(size=lesson.features.T.shape), descent.Batch([lesson])

    def loss(changed):
        chance, label, size = NeuralNetwork(weights | changed).run(inputs, batch.means)[0], lesson.label, lesson.size
        entropy = -lesson.weight @ np.log(np.where(label, chance, 1 - chance))
        return entropy - 0.5 * 2 * (chance * label) @ size / ((chance + label) @ size + 1)

    found = descent.gradients(NeuralNetwork(weights), inputs, batch, 0.5)
    assert weights.keys() - found.keys() == {"centre", "spread"}
    for name, gradient in found.items():
        step = rng.normal(size=gradient.shape) * 1e-6
        slope = (loss({name: weights[name] + step}) - loss({name: weights[name] - step})) / 2
        assert slope == pytest.approx((gradient * step).sum(), rel=1e-3), name


def test_the_shipped_model_was_trained_on_these_features():
    blocks = blocks_of("<p>Slack water")
    scores = shipped_model().score_lexicons(blocks)
    assert MODEL["features"] == [*block_features(blocks, scores), *page_features(blocks, scores)]
    assert len(MODEL["network"]["input"]) == len(feature_matrix(blocks, scores))


@pytest.mark.parametrize(
    ("name", "lists"),
    [
        ("relatedPosts", {names.OTHER_STORIES, names.FURNITURE}),
        ("top-ad", {names.FURNITURE}),
        ("add-on", set()),
        ("lead prices", {names.STANDFIRST, names.PRICE}),
        ("leader", set()),
    ],
)
def test_a_listed_name_matches_whole_words_or_their_start(name, lists):
    blocks = blocks_of(f"<p class='{name}'>Slack water")
    every_list = [value for value in vars(names).values() if isinstance(value, names.NameList)]
    assert {each for each in every_list if blocks.is_named(each)[1]} == lists


def test_words_are_split_as_a_pattern_would_split_them():
    rng = random.Random(1)
    strings = ["".join(rng.choices("abAB -_1", k=rng.randrange(30))) for _ in range(300)]
    expected = [[word.lower()[:8] for word in re.findall("[A-Z]+[a-z]*|[a-z]+", string)] for string in strings]
    known = sorted({word for words in expected for word in words})[::2]
    words = Words(strings)
    assert words.counts.tolist() == [len(each) for each in expected]
    places = np.array([known.index(word) if word in known else len(known) for each in expected for word in each])
    found = Vocabulary(known).find(words.stems)
    # A few words lose their slot to an earlier one. None is taken for another.
    assert (found == places).mean() > 0.98 and (found[found != places] == len(known)).all()


def test_each_chinese_character_is_a_word_and_other_scripts_keep_theirs():
    assert Words(["潮汐表 tide表", "таблица приливов", "“tide”"]).counts.tolist() == [5, 2, 3]


def test_likeness_needs_no_known_word():
    blocks = blocks_of("<p>港口潮汐表今日更新<p>明星绯闻大盘点<p>Приливы в гавани", description="港口潮汐表")
    assert blocks.in_description[0] > 0.4 and not blocks.in_description[1:].any()
