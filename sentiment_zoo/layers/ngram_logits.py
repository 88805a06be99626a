from typing import Any

import keras
import tensorflow as tf

from sentiment_zoo.layers.common import (
    Shape,
    Tensor,
    positive_int,
    rate,
    serializable,
    weighted_sum,
)

_MULTIPLIER = -1_640_531_535  # 2**32 over the golden ratio, as a signed integer
_FEW_CLASSES = 16


@serializable
class NgramLogits(keras.layers.Layer):
    """A linear model of hashed n-grams: their weights' sum, over the root of their number.

    Args:
        classes: The number of logits.
        max_order: The longest n-gram.
        bits: There are `2**bits` buckets.
        gain: Multiplies the weights, and so the rate at which they are learned.
        dropout: The share of n-grams left out during training.

    Input shape: `(batch, steps)`, integers. Id 0 is padding.

    Output shape: `(batch, classes)`.

    >>> NgramLogits(2, bits=8)(tf.constant([[5, 2, 0]])).shape
    TensorShape([1, 2])
    """

    def __init__(
        self,
        classes: int,
        max_order: int = 3,
        bits: int = 19,
        gain: float = 1.0,
        dropout: float = 0.0,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.classes = positive_int("classes", classes)
        self.max_order = positive_int("max_order", max_order)
        self.bits = positive_int("bits", bits)
        self.gain = gain
        self.dropout = rate("dropout", dropout)
        self.supports_jit = classes <= _FEW_CLASSES
        self.seeds = keras.random.SeedGenerator()

    def build(self, input_shape: Shape) -> None:
        shape = (2**self.bits, self.classes)
        self.kernel = self.add_weight(shape, "zeros", autocast=False, name="kernel")
        self.bias = self.add_weight((self.classes,), "zeros", name="bias")

    def call(self, ids: Tensor, training: bool = False) -> Tensor:
        ids = tf.cast(ids, tf.int32)
        hashes = [ids * _MULTIPLIER]
        for _ in range(1, self.max_order):
            shorter = tf.pad(hashes[-1], [[0, 0], [1, 0]], constant_values=1)[:, :-1]
            # The shift lets the low bits see the high ones, which a product alone never does.
            hashes.append((shorter + tf.bitwise.right_shift(shorter, 16) + ids) * _MULTIPLIER)
        # The high bits of a product are its best mixed.
        buckets = tf.bitwise.right_shift(tf.concat(hashes, 1), 32 - self.bits) + 2 ** (
            self.bits - 1
        )

        counted = tf.tile(tf.cast(ids != 0, tf.float32), [1, self.max_order])
        scale = self.gain * tf.math.rsqrt(tf.maximum(tf.reduce_sum(counted, 1, keepdims=True), 1))
        if training:
            counted = keras.random.dropout(counted, self.dropout, seed=self.seeds)
        return tf.cast(self._sum(buckets, counted) * scale, self.compute_dtype) + self.bias

    def _sum(self, buckets: Tensor, counted: Tensor) -> Tensor:
        if self.classes <= _FEW_CLASSES:
            return weighted_sum(tf.gather(self.kernel.value, buckets), counted[..., None])
        # A row of weights for every n-gram of a long text would take gigabytes.
        distinct, ranks = tf.unique(tf.reshape(buckets, [-1]))
        rows = tf.repeat(tf.range(tf.shape(buckets)[0]), tf.shape(buckets)[1])
        counts = tf.SparseTensor(
            tf.cast(tf.stack([rows, ranks], axis=1), tf.int64),
            tf.reshape(counted, [-1]),
            tf.cast([tf.shape(buckets)[0], tf.size(distinct)], tf.int64),
        )
        return tf.sparse.sparse_dense_matmul(counts, tf.gather(self.kernel.value, distinct))

    def compute_output_shape(self, input_shape: Shape) -> Shape:
        return (input_shape[0], self.classes)

    def get_config(self) -> dict[str, Any]:
        names = ("classes", "max_order", "bits", "gain", "dropout")
        return super().get_config() | {name: getattr(self, name) for name in names}
