"""Feeding any number of Python strings to a graph."""

import itertools
import math
import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeAlias, TypeVar

import numpy as np
import tensorflow as tf

Result = TypeVar("Result")

_MIN_CHARACTERS, _MAX_CHARACTERS = 10_000, 150_000  # in a chunk, roughly
_THREADS = min(os.cpu_count() or 1, 4)

TEXTS_SPEC = tf.TensorSpec([None], tf.string, name="text")

Graph: TypeAlias = tf.types.experimental.ConcreteFunction


def trace(function: Callable[[tf.Tensor], Any]) -> Graph:
    """A function of a batch of strings, as a graph."""
    return tf.function(function, autograph=False).get_concrete_function(TEXTS_SPEC)


def map_graph(graph: Graph, texts: Sequence[str]) -> list[Any]:
    return map_chunks(lambda chunk: graph(as_tensor(chunk)), texts)


def map_chunks(work: Callable[[Sequence[str]], Result], texts: Sequence[str]) -> list[Result]:
    """`work`'s result for each chunk of the texts, in order; there is always at least one.

    Chunks keep memory flat. Several run at once, because much of the text path is serial.
    """
    chunks = _chunks(texts)
    if len(chunks) == 1:
        return [work(chunks[0])]
    with ThreadPoolExecutor(_THREADS) as pool:
        return list(pool.map(work, chunks))


def as_tensor(texts: Sequence[str]) -> tf.Tensor:
    # Encoded here because TensorFlow rejects a lone surrogate, such as half of an emoji.
    return tf.constant(
        np.array([text.encode(errors="replace") for text in texts], object), tf.string
    )


def _chunks(texts: Sequence[str]) -> list[Sequence[str]]:
    """Of about one size, and enough of them for every thread unless the texts are few."""
    ends = np.cumsum(np.fromiter(map(len, texts), np.int64, len(texts)) + 1)
    total = ends[-1] if len(ends) else 0
    count = max(math.ceil(total / _MAX_CHARACTERS), min(total // _MIN_CHARACTERS, _THREADS), 1)
    cuts = np.searchsorted(ends, np.arange(1, count) * total / count) + 1
    bounds = [0, *sorted(set(cuts.tolist()) - {len(texts)}), len(texts)]
    return [texts[start:end] for start, end in itertools.pairwise(bounds)]
