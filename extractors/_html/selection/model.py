"""The trained model: two lexicons and two passes of boosted trees. tools/train.py writes its data."""

import json
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from extractors._html.selection.blocks import Blocks
from extractors._html.selection.context import second_features
from extractors._html.selection.features import LexiconScores, as_matrix, first_features, score_lexicons
from extractors._html.selection.forest import Forest
from extractors._html.selection.layout import Array
from extractors._html.selection.words import Lexicon

MODEL_FILE = Path(__file__).with_name("model.json")
_NEEDS_SECOND_PASS = 0.03
"""Most blocks are menu items, whose chance is below this."""
_SECOND_PASS_WEIGHT = 0.6


class Model:
    def __init__(self, data: dict[str, Any]) -> None:
        self._names, self._words = Lexicon(**data["names"]), Lexicon(**data["words"])
        self._first_names, self._second_names = data["first_features"], data["second_features"]
        self._first, self._second = Forest(data["first"]), Forest(data["second"])

    def score_lexicons(self, blocks: Blocks) -> LexiconScores:
        return score_lexicons(blocks, self._names, self._words)

    def chances(self, blocks: Blocks, scores: LexiconScores) -> Array:
        """For each block, the probability that it is main content."""
        first = as_matrix(first_features(blocks, scores), self._first_names, blocks.count)
        chance = self._first.chance(first)
        second = as_matrix(second_features(blocks, chance), self._second_names, blocks.count)
        open_blocks = np.flatnonzero(chance > _NEEDS_SECOND_PASS)
        both = np.concatenate([first.take(open_blocks, axis=1), second.take(open_blocks, axis=1)])
        chance[open_blocks] += _SECOND_PASS_WEIGHT * (self._second.chance(both) - chance[open_blocks])
        return chance


@cache
def shipped_model() -> Model:
    return Model(json.loads(MODEL_FILE.read_bytes()))
