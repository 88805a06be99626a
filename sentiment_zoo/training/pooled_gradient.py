"""A cheaper gradient for a convolution that feeds max pooling.

Only each filter's best window has a gradient, so the backward pass is a sparse product.
"""

import functools
import itertools
import math
from collections.abc import Callable, Sequence
from typing import Any

import keras
import tensorflow as tf

from sentiment_zoo.layers import MaskedMaxPooling, RegionConv
from sentiment_zoo.layers.common import Shape, Tensor, fill_padding
from sentiment_zoo.models.rewiring import Step, rewire
from sentiment_zoo.text.flat import positions_of


def with_sparse_gradients(model: keras.Model) -> keras.Model:
    """Return the same model, with the same weights. XLA cannot compile it."""
    # TensorFlow sums gradients in the order of their names, and Keras's count earlier models.
    names = (f"pooled_{number}" for number in itertools.count())

    def merged(chain: Sequence[Step]) -> Tensor | None:
        if len(chain) < 2:
            return None
        pooling, convolution = chain[:2]
        is_pooled = type(pooling.layer) is MaskedMaxPooling and pooling.is_sole_reader
        if not (is_pooled and _is_plain_convolution(convolution.layer)):
            return None
        return _PooledConv(convolution.layer, next(names))(convolution.input)

    return rewire(model, merged)


def _is_plain_convolution(layer: keras.Operation) -> bool:
    keeps_order = (keras.activations.relu, keras.activations.linear)
    return type(layer) is RegionConv and not layer.per_channel and layer.activation in keeps_order


class _PooledConv(keras.layers.Layer):
    def __init__(self, convolution: RegionConv, name: str) -> None:
        super().__init__(name=name)
        self._convolution = convolution
        self.built = True

    def call(self, inputs: Tensor, mask: Tensor | None = None) -> Tensor:
        convolution = self._convolution
        mask = tf.ones(tf.shape(inputs)[:2], tf.bool) if mask is None else mask
        kernel = tf.convert_to_tensor(convolution.kernel)
        pool = _pooling_function(tuple(kernel.shape), convolution.dilation)
        # Adding a bias and applying ReLU keep the order, so they can wait until after pooling.
        best = pool(fill_padding(inputs, mask, 0), kernel, mask)
        return convolution.activation(best + convolution.bias)

    def compute_mask(self, inputs: Tensor, previous_mask: Tensor | None = None) -> None:
        return None

    def compute_output_shape(self, input_shape: Shape) -> Shape:
        return (input_shape[0], self._convolution.filters)


@functools.cache
def _pooling_function(kernel_shape: tuple[int, ...], dilation: int) -> Callable[..., tf.Tensor]:
    """Trace once for all models: TensorFlow never frees a graph that holds a custom gradient."""
    pooling = MaskedMaxPooling(name="pooling")

    @tf.custom_gradient
    def pool(inputs: tf.Tensor, kernel: tf.Tensor, mask: tf.Tensor) -> tuple[tf.Tensor, Any]:
        responses = keras.ops.conv(inputs, kernel, padding="same", dilation_rate=dilation)
        best = pooling.call(responses, mask)

        def backward(slope: tf.Tensor) -> tuple[tf.Tensor | None, ...]:
            # ReLU and dropout leave about half of the filters no slope. NaN equals nothing.
            winners = responses == tf.where(slope == 0, math.nan, best)[:, None]
            return *_backward(slope, winners, mask, inputs, kernel, dilation), None

        return best, backward

    with tf.init_scope():
        return tf.function(pool, autograph=False).get_concrete_function(
            tf.TensorSpec([None, None, kernel_shape[1]]),
            tf.TensorSpec(kernel_shape),
            tf.TensorSpec([None, None], tf.bool),
        )


def _backward(
    slope: tf.Tensor,
    winners: tf.Tensor,
    mask: tf.Tensor,
    inputs: tf.Tensor,
    kernel: tf.Tensor,
    dilation: int,
) -> tuple[tf.Tensor, tf.Tensor]:
    """The gradients of the inputs and of the kernel."""
    size, channels, filters = kernel.shape
    rows, steps, _ = tf.unstack(tf.shape(inputs))
    found = positions_of(tf.reshape(winners, [-1]))
    found = tf.boolean_mask(found, tf.gather(tf.reshape(mask, [-1]), found // filters))
    positions, columns = found // filters, found % filters
    cells = positions // steps * filters + columns
    ties = tf.math.bincount(cells, minlength=rows * filters, dtype=tf.float32)
    values = tf.gather(tf.reshape(slope, [-1]) / tf.maximum(ties, 1), cells)

    # A matrix from positions to the kernel's (tap, filter) pairs, a tap at a time.
    reach = (size - 1) * dilation
    padded = tf.pad(inputs, [[0, 0], [reach // 2, reach - reach // 2], [0, 0]])
    flat = tf.reshape(padded, [-1, channels])
    starts = positions + positions // steps * reach
    input_slopes, kernel_slopes = [], []
    for tap in range(size):
        matrix = tf.raw_ops.SparseTensorToCSRSparseMatrix(
            indices=tf.cast(tf.stack([starts + tap * dilation, columns], 1), tf.int64),
            values=values,
            dense_shape=tf.cast([tf.shape(flat)[0], filters], tf.int64),
        )
        multiply = tf.raw_ops.SparseMatrixMatMul
        input_slopes.append(multiply(a=matrix, b=tf.transpose(kernel[tap])))
        kernel_slopes.append(multiply(a=matrix, b=flat, transpose_a=True, transpose_output=True))
    input_slope = tf.reshape(tf.add_n(input_slopes), tf.shape(padded))
    return input_slope[:, reach // 2 :][:, :steps], tf.stack(kernel_slopes)
