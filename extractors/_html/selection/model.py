"""The trained model: two lexicons and two passes of boosted trees. tools/train.py writes its data."""

import json
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from extractors._html.selection.blocks import Blocks
from extractors._html.selection.features import LexiconScores, first_features, read, second_features
from extractors._html.selection.forest import Forest
from extractors._html.selection.layout import Array
from extractors._html.selection.words import Lexicon

MODEL_FILE = Path(__file__).with_name("model.json")
_HOPELESS = 0.03
_SECOND_SAY = 0.6


class Model:
    def __init__(self, data: dict[str, Any]) -> None:
        self._names, self._words = Lexicon(**data["names"]), Lexicon(**data["words"])
        self._first, self._second = Forest(data["first"]), Forest(data["second"])

    def read(self, blocks: Blocks) -> LexiconScores:
        return read(blocks, self._names, self._words)

    def chances(self, blocks: Blocks, scores: LexiconScores) -> Array:
        """For each block, the probability that it is main content."""
        features = first_features(blocks, scores)
        chance = self._first.chance(features)
        # Most blocks are menu items, which need no second look.
        doubtful = np.flatnonzero(chance > _HOPELESS)
        features = np.concatenate([features, second_features(blocks, chance)]).take(doubtful, axis=1)
        chance[doubtful] += _SECOND_SAY * (self._second.chance(features) - chance[doubtful])
        return chance


@cache
def shipped_model() -> Model:
    return Model(json.loads(MODEL_FILE.read_bytes()))
