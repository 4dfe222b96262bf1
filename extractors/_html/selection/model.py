"""The trained model: three lexicons and a network. tools/train.py writes its data."""

import json
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from extractors._html.selection.blocks import Blocks
from extractors._html.selection.features import Lexicons, LexiconScores, feature_matrix, score_lexicons
from extractors._html.selection.layout import Array
from extractors._html.selection.network import Neighbourhoods, NeuralNetwork

MODEL_FILE = Path(__file__).with_name("model.json")


class Model:
    def __init__(self, data: dict[str, Any]) -> None:
        self._lexicons = Lexicons.from_data(data["lexicons"])
        self._network = NeuralNetwork({name: np.array(values, np.float32) for name, values in data["network"].items()})

    def score_lexicons(self, blocks: Blocks) -> LexiconScores:
        return score_lexicons(blocks, self._lexicons)

    def chances(self, blocks: Blocks, scores: LexiconScores) -> Array:
        """For each block, the probability that it is main content."""
        inputs = self._network.standardised(feature_matrix(blocks, scores))
        return self._network.run(inputs, Neighbourhoods(blocks).means)[0]


@cache
def shipped_model() -> Model:
    return Model(json.loads(MODEL_FILE.read_bytes()))
