from typing import Any

import keras
import tensorflow as tf

from sentiment_zoo.layers.common import (
    Shape,
    Tensor,
    fill_padding,
    positive_int,
    product,
    serializable,
    weighted_sum,
)

_EPSILON = 1e-6


@serializable
class GatedConvBlock(keras.layers.Layer):
    """A residual block: normalise, convolve over three steps, and add what a gate lets through.

    The gate also sees the mean of the whole text, so a far-off word can open or close it.

    Args:
        dilation: The distance between the steps that the convolution reads.

    Input shape: `(batch, steps, channels)`.

    Output shape: the same, with the input's mask.

    >>> GatedConvBlock(dilation=2)(tf.ones((2, 5, 3))).shape
    TensorShape([2, 5, 3])
    """

    def __init__(self, dilation: int = 1, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.dilation = positive_int("dilation", dilation)
        self.input_spec = keras.InputSpec(ndim=3)
        self.supports_masking = True

    def build(self, input_shape: Shape) -> None:
        width = input_shape[-1]
        self.kernel = self.add_weight((3 * width, width), name="kernel")
        self.bias = self.add_weight((width,), "zeros", name="bias")
        self.gate_kernel = self.add_weight((3 * width, width), name="gate_kernel")
        self.gate_bias = self.add_weight((width,), "zeros", name="gate_bias")
        self.mean_kernel = self.add_weight((width, width), "zeros", name="mean_kernel")

    def call(self, inputs: Tensor, mask: Tensor | None = None) -> Tensor:
        scale = tf.math.rsqrt(tf.reduce_mean(tf.square(inputs), -1, keepdims=True) + _EPSILON)
        normalized = inputs * fill_padding(scale, mask, 0)
        real = fill_padding(tf.ones_like(scale), mask, 0)
        mean = weighted_sum(normalized, real) / tf.maximum(tf.reduce_sum(real, axis=1), 1)

        windows = self._windows(normalized)
        values = product(windows, self.kernel) + self.bias
        gate_shift = product(mean, self.mean_kernel) + self.gate_bias
        return inputs + values * tf.sigmoid(
            product(windows, self.gate_kernel) + gate_shift[:, None]
        )

    def _windows(self, states: Tensor) -> Tensor:
        """Put each step's state between those of its two neighbours."""
        reach, steps = self.dilation, tf.shape(states)[1]
        padded = tf.pad(states, [[0, 0], [reach, reach], [0, 0]])
        return tf.concat([padded[:, :steps], states, padded[:, 2 * reach :]], axis=-1)

    def compute_output_shape(self, input_shape: Shape) -> Shape:
        return input_shape

    def get_config(self) -> dict[str, Any]:
        return super().get_config() | {"dilation": self.dilation}
