"""What the layers share: registration, argument checks and masking."""

from numbers import Integral
from typing import Any

import keras
import tensorflow as tf
from keras import ops

Tensor = Any  # concrete or symbolic
Shape = tuple[Any, ...]

PART_OF_SPEECH_COUNT = 5  # other, noun, verb, adjective and adverb

serializable = keras.saving.register_keras_serializable(package="sentiment_zoo")


def positive_int(name: str, value: int) -> int:
    if not isinstance(value, Integral) or value < 1:
        raise ValueError(f"Expected `{name}` to be a positive integer. Received: {name}={value!r}")
    return int(value)


def rate(name: str, value: float) -> float:
    if not 0 <= value < 1:
        raise ValueError(f"Expected `{name}` to be in [0, 1). Received: {name}={value!r}")
    return value


def product(values: Tensor, kernel: Tensor) -> Tensor:
    """Multiply the last axis of `values` by a small matrix.

    oneDNN takes over `tf.matmul`, and prepares each new shape for longer than a small product
    takes. It leaves this op alone.
    """
    rows = tf.reshape(values, [-1, kernel.shape[0]])
    result = tf.raw_ops.BatchMatMulV3(x=rows, y=tf.cast(kernel, rows.dtype), Tout=rows.dtype)
    result = tf.reshape(result, tf.concat([tf.shape(values)[:-1], [kernel.shape[1]]], 0))
    return tf.ensure_shape(result, [*values.shape[:-1], kernel.shape[1]])


def weighted_sum(values: Tensor, weights: Tensor) -> Tensor:
    """Sum `(batch, steps, channels)` over the steps, under `(batch, steps, 1)` weights."""
    return tf.raw_ops.BatchMatMulV3(x=weights, y=values, Tout=values.dtype, adj_x=True)[:, 0]


def fill_padding(values: Tensor, mask: Tensor | None, filler: float) -> Tensor:
    """`values`, shaped `(batch, steps, channels)`, with `filler` at every masked step."""
    if mask is None:
        return values
    if filler == 0:  # A product is faster than a choice, and so is its gradient.
        return values * ops.cast(ops.expand_dims(mask, -1), values.dtype)
    return ops.where(ops.expand_dims(mask, -1), values, ops.cast(filler, values.dtype))


def lowest(values: Tensor) -> float:
    """A filler that loses every maximum and every softmax, yet never gives NaN."""
    return float(values.dtype.min)


def masked_softmax(scores: Tensor, mask: Tensor | None) -> Tensor:
    """A softmax over the steps of `(batch, steps, 1)` scores; 0 at every masked step."""
    return fill_padding(ops.softmax(fill_padding(scores, mask, lowest(scores)), axis=1), mask, 0)


def true_lengths(values: Tensor, mask: Tensor | None) -> Tensor:
    """The number of unmasked steps in each row."""
    if mask is None:
        return ops.full(ops.shape(values)[:1], ops.shape(values)[1], "int32")
    return ops.sum(ops.cast(mask, "int32"), axis=1)
