"""Normalised text, for Python code that must read it as the models do."""

import functools
from collections.abc import Sequence

import tensorflow as tf

from sentiment_zoo.data.same_text import character_folding
from sentiment_zoo.text.chunks import Graph, map_graph, trace
from sentiment_zoo.text.flat import to_strings
from sentiment_zoo.text.normalization import normalize
from sentiment_zoo.text.patterns import named_patterns


def own_words(texts: Sequence[str]) -> list[str]:
    """Fold texts and blank what is not their writers' own, leaving every character in its place."""
    chunks = map_graph(_graph(), texts) if len(texts) else []
    return [text[:-1].decode() for chunk in chunks for text in chunk.numpy()]


@functools.cache
def _graph() -> Graph:
    folding = tf.constant(character_folding())

    def read(texts: tf.Tensor) -> tf.Tensor:
        normalized = normalize(texts, folding, named_patterns())
        return to_strings(normalized.codes, normalized.row_splits)

    return trace(read)
