"""Raw strings to probabilities in one graph. Prediction runs it, and the export saves it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import keras
import numpy as np
import tensorflow as tf

from sentiment_zoo.data.labels import LabelSet
from sentiment_zoo.models.folding import fold
from sentiment_zoo.models.registry import Objective
from sentiment_zoo.text import TextPreprocessor
from sentiment_zoo.text.chunks import Graph, map_graph, trace
from sentiment_zoo.text.padding import map_blocks


@dataclass(frozen=True)
class Scorer:
    """A whole classifier: the text path, a network of logits, and what its outputs mean."""

    preprocessor: TextPreprocessor
    network: keras.Model
    labels: LabelSet
    objective: Objective

    def link(self, logits: tf.Tensor | np.ndarray) -> tf.Tensor:
        """Logits as probabilities."""
        if self.labels.multi_label:
            return tf.sigmoid(logits)
        # With one label a row, independent sigmoids are scaled to sum to 1.
        return tf.nn.softmax(tf.math.log_sigmoid(logits) if self.objective == "sigmoid" else logits)

    def from_strings(self, texts: tf.Tensor) -> tf.Tensor:
        return self.link(self._logits_of(texts))

    def folded(self) -> "Scorer":
        return replace(self, network=fold(self.network))

    def probabilities(self, texts: Sequence[str]) -> np.ndarray:
        return np.concatenate([chunk[1] for chunk in map_graph(self._graph, texts)])

    def logits(self, texts: Sequence[str]) -> np.ndarray:
        return np.concatenate([chunk[0] for chunk in map_graph(self._graph, texts)])

    def _logits_of(self, texts: tf.Tensor) -> tf.Tensor:
        return map_blocks(self.network, self.preprocessor.call(texts), [len(self.labels.classes)])

    @cached_property
    def _graph(self) -> Graph:
        def score(texts: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
            logits = self._logits_of(texts)
            return logits, self.link(logits)

        return trace(score)
