from typing import Any

import keras
import tensorflow as tf

from sentiment_zoo.layers.common import Shape, Tensor, positive_int, rate, serializable

_MULTIPLIER = -1_640_531_535  # 2**32 over the golden ratio, as a signed integer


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
        self.seeds = keras.random.SeedGenerator()

    def build(self, input_shape: Shape) -> None:
        self.kernel = self.add_weight((2**self.bits, self.classes), "zeros", name="kernel")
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
        total = tf.matmul(counted[:, None], tf.gather(self.kernel.value, buckets))[:, 0]
        return tf.cast(total * scale, self.compute_dtype) + self.bias

    def compute_output_shape(self, input_shape: Shape) -> Shape:
        return (input_shape[0], self.classes)

    def get_config(self) -> dict[str, Any]:
        names = ("classes", "max_order", "bits", "gain", "dropout")
        return super().get_config() | {name: getattr(self, name) for name in names}
