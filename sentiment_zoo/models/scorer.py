"""Raw strings to probabilities in one graph. Prediction runs it, and the export saves it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import keras
import numpy as np
import tensorflow as tf

from sentiment_zoo.data.labels import LabelSet
from sentiment_zoo.models.folding import fold
from sentiment_zoo.models.registry import Objective
from sentiment_zoo.text import TextPreprocessor
from sentiment_zoo.text.chunks import TEXTS_SPEC, as_tensor, map_chunks
from sentiment_zoo.text.padding import map_blocks
from sentiment_zoo.text.preprocessor import Features


@dataclass(frozen=True)
class Scorer:
    """A whole classifier: the text path, a network of logits, and what its outputs mean."""

    preprocessor: TextPreprocessor
    network: keras.Model
    labels: LabelSet
    objective: Objective

    def from_features(self, features: Features) -> tf.Tensor:
        logits = map_blocks(self.network, features, len(self.labels.classes))
        if self.labels.multi_label:
            return tf.sigmoid(logits)
        # With one label a row, independent sigmoids are scaled to sum to 1.
        return tf.nn.softmax(tf.math.log_sigmoid(logits) if self.objective == "sigmoid" else logits)

    def from_strings(self, texts: tf.Tensor) -> tf.Tensor:
        return self.from_features(self.preprocessor.call(texts))

    def folded(self) -> "Scorer":
        return Scorer(self.preprocessor, fold(self.network), self.labels, self.objective)

    def probabilities(self, texts: Sequence[str]) -> np.ndarray:
        graph = self._graph  # traced here, before any thread wants it
        return np.concatenate(map_chunks(lambda chunk: graph(as_tensor(chunk)).numpy(), texts))

    @cached_property
    def _graph(self) -> tf.types.experimental.ConcreteFunction:
        return tf.function(self.from_strings, autograph=False).get_concrete_function(TEXTS_SPEC)
