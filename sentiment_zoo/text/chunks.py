"""Feeding any number of Python strings to a graph."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeAlias, TypeVar

import numpy as np
import tensorflow as tf

Result = TypeVar("Result")

_CHUNK_CHARACTERS = 150_000
_THREADS = min(os.cpu_count() or 1, 4)

TEXTS_SPEC = tf.TensorSpec([None], tf.string, name="text")

Graph: TypeAlias = tf.types.experimental.ConcreteFunction


def trace(function: Callable[[tf.Tensor], Any]) -> Graph:
    """A function of a batch of strings, as a graph."""
    return tf.function(function, autograph=False).get_concrete_function(TEXTS_SPEC)


def map_graph(graph: Graph, texts: Iterable[str]) -> list[Any]:
    return map_chunks(lambda chunk: graph(as_tensor(chunk)), texts)


def map_chunks(work: Callable[[Sequence[str]], Result], texts: Iterable[str]) -> list[Result]:
    """`work`'s result for each chunk of the texts, in order; there is always at least one.

    Chunks keep memory flat. Several run at once, because much of the text path is serial.
    """
    chunks = list(_chunks(texts))
    if len(chunks) == 1:
        return [work(chunks[0])]
    with ThreadPoolExecutor(_THREADS) as pool:
        return list(pool.map(work, chunks))


def as_tensor(texts: Sequence[str]) -> tf.Tensor:
    # Encoded here because TensorFlow rejects a lone surrogate, such as half of an emoji.
    return tf.constant(
        np.array([text.encode(errors="replace") for text in texts], object), tf.string
    )


def _chunks(texts: Iterable[str]) -> Iterator[list[str]]:
    chunk: list[str] = []
    size = 0
    for text in texts:
        if size >= _CHUNK_CHARACTERS:
            yield chunk
            chunk, size = [], 0
        chunk.append(text)
        size += len(text) + 1
    yield chunk
