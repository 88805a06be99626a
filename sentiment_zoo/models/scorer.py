"""Raw strings to probabilities in one graph. Prediction runs it, and the export saves it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import keras
import numpy as np
import tensorflow as tf

from sentiment_zoo.data.labels import LabelSet
from sentiment_zoo.models.folding import for_inference
from sentiment_zoo.models.network import Network
from sentiment_zoo.models.recipe import Objective
from sentiment_zoo.text import TextPreprocessor
from sentiment_zoo.text.chunks import Graph, map_graph, trace
from sentiment_zoo.text.padding import map_blocks


@dataclass(frozen=True)
class Scorer:
    """A whole classifier: the text path, a network of logits, and what its outputs mean.

    Attributes:
        columns: The network's outputs that `labels` names, if not all of them.
        bfloat16: Whether a pretrained encoder computes in bfloat16.
    """

    preprocessor: TextPreprocessor
    network: Network
    labels: LabelSet
    objective: Objective
    columns: Sequence[int] | None = None
    bfloat16: bool = False

    def among(self, classes: Sequence[Any]) -> Self:
        """Return the same model, choosing among these of its classes only."""
        chosen = self.labels.columns_of(classes)
        columns = [self.columns[column] for column in chosen] if self.columns else chosen
        return replace(self, labels=self.labels.select(chosen), columns=columns)

    @property
    def independent_classes(self) -> bool:
        """Whether each class is trained as a decision of its own."""
        return self.labels.multi_label or self.objective == "sigmoid"

    def link(self, logits: tf.Tensor | np.ndarray) -> tf.Tensor:
        """Turn logits into probabilities."""
        if self.labels.multi_label:
            return tf.sigmoid(logits)
        # With one label a row, independent sigmoids are scaled to sum to 1.
        return tf.nn.softmax(tf.math.log_sigmoid(logits) if self.objective == "sigmoid" else logits)

    def from_strings(self, texts: tf.Tensor) -> tf.Tensor:
        return self.link(self._logits_of(texts))

    def probabilities(self, texts: Sequence[str]) -> np.ndarray:
        return np.concatenate([chunk[1] for chunk in map_graph(self._graph, texts)])

    def logits(self, texts: Sequence[str]) -> np.ndarray:
        return np.concatenate([chunk[0] for chunk in map_graph(self._graph, texts)])

    def _logits_of(self, texts: tf.Tensor) -> tf.Tensor:
        features = self.preprocessor.call(texts)
        logits = map_blocks(self._fast_model, features, self._fast_model.output.shape[1:])
        return tf.gather(logits, self.columns, axis=1) if self.columns else logits

    @cached_property
    def _fast_model(self) -> keras.Model:
        return for_inference(self.network.model, self.bfloat16)

    @cached_property
    def _graph(self) -> Graph:
        def score(texts: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
            logits = self._logits_of(texts)
            return logits, self.link(logits)

        return trace(score)
