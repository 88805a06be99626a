"""One pass over a corpus, from which any vocabulary's ids can be had without reading it again."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
import tensorflow as tf

from sentiment_zoo.text.chunks import map_graph, trace
from sentiment_zoo.text.preprocessor import TextPreprocessor
from sentiment_zoo.text.tables import FIRST_ID, UNKNOWN_ID


@dataclass(frozen=True)
class Tally:
    entries: np.ndarray  # the distinct tokens or code points, in order of first appearance
    counts: np.ndarray
    texts: tf.RaggedTensor  # as indices into `entries`

    @classmethod
    def of(cls, preprocessor: TextPreprocessor, texts: Sequence[str]) -> Self:
        """Of the preprocessor's one feature. Each chunk is reduced at once: strings are large."""

        def reduce(chunk: tf.Tensor) -> tuple[tf.Tensor, ...]:
            (feature,) = preprocessor.call(chunk).values()
            return *tf.unique_with_counts(feature.values), feature.row_lengths()

        distinct, indices, counts, lengths = zip(*map_graph(trace(reduce), texts), strict=True)
        merged, entries = pd.factorize(np.concatenate(distinct))
        renumberings = np.split(merged.astype(np.int32), np.cumsum(list(map(len, distinct)))[:-1])
        values = np.concatenate(list(map(np.take, renumberings, indices)))
        ragged = tf.RaggedTensor.from_row_lengths(values, tf.concat(lengths, 0), validate=False)
        return cls(entries, np.bincount(merged, np.concatenate(counts)), ragged)

    def commonest(self, min_count: int) -> np.ndarray:
        order = np.argsort(-self.counts, kind="stable")
        return self.entries[order[self.counts[order] >= min_count]]

    def ids(self, vocabulary: Iterable[bytes | int]) -> tf.RaggedTensor:
        known = {entry: id_ for id_, entry in enumerate(vocabulary, FIRST_ID)}
        ids = np.array([known.get(entry, UNKNOWN_ID) for entry in self.entries], np.int32)
        return self.texts.with_values(tf.gather(ids, self.texts.values))
