from typing import Any

import keras
import tensorflow as tf
from keras import ops

from sentiment_zoo.layers.common import (
    Shape,
    Tensor,
    fill_padding,
    lowest,
    positive_int,
    serializable,
)


@serializable
class DynamicKMaxPooling(keras.layers.Layer):
    """Keeps each channel's k largest values in their original order.

    k = max(1, floor(length / kernel_size)), where a row's length is its number of unmasked
    steps. Of equal values, the earlier are kept.

    Args:
        kernel_size: The height of the convolution kernel that made the input.
        max_k: A cap on k, which also fixes the output's shape, so that it can be flattened.

    Input shape: `(batch, steps, channels)`.

    Output shape: `(batch, max_k, channels)`, or as many steps as the input's length allows if
    there is no cap. Past a row's own k, steps are zero; with no cap, they are masked too.

    >>> values = ops.array([3.0, 1.0, 9.0, 2.0, 5.0, 4.0])[None, :, None]
    >>> DynamicKMaxPooling(kernel_size=2)(values).numpy().ravel()
    array([9., 5., 4.], dtype=float32)
    """

    def __init__(self, kernel_size: int, max_k: int | None = None, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.kernel_size = positive_int("kernel_size", kernel_size)
        self.max_k = None if max_k is None else positive_int("max_k", max_k)
        self.input_spec = keras.InputSpec(ndim=3)

    def call(self, inputs: Tensor, mask: Tensor | None = None) -> Tensor:
        kept = self._kept_slots(inputs, mask)
        slots = tf.shape(kept)[1]
        values = fill_padding(inputs, mask, lowest(inputs))
        values = tf.pad(
            tf.transpose(values, [0, 2, 1]),
            [[0, 0], [0, 0], [0, tf.maximum(slots - tf.shape(values)[1], 0)]],
            constant_values=lowest(inputs),
        )
        largest, steps = tf.math.top_k(values, slots)
        # Ranks past a row's own k go last, behind the kept values in their original order.
        order = tf.argsort(tf.where(kept[:, None], steps, tf.int32.max), stable=True)
        outputs = tf.transpose(tf.gather(largest, order, batch_dims=2), [0, 2, 1])
        outputs.set_shape(self.compute_output_shape(tuple(inputs.shape)))
        return fill_padding(outputs, kept, 0)

    def _kept_slots(self, inputs: Tensor, mask: Tensor | None) -> Tensor:
        """Which output steps hold a value. Made without shapes, which may be symbolic here."""
        steps = ops.ones_like(inputs[:, :, 0], "int32")
        lengths = ops.sum(steps if mask is None else ops.cast(mask, "int32"), 1, keepdims=True)
        k = ops.minimum(ops.maximum(lengths // self.kernel_size, 1), lengths)
        if self.max_k:
            return ops.arange(self.max_k, dtype="int32") < k
        later_slots = steps[:, 2 * self.kernel_size - 1 :: self.kernel_size]
        return ops.cumsum(ops.concatenate([steps[:, :1], later_slots], 1), 1) <= k

    def compute_mask(self, inputs: Tensor, previous_mask: Tensor | None = None) -> Tensor | None:
        return None if self.max_k else self._kept_slots(inputs, previous_mask)

    def compute_output_shape(self, input_shape: Shape) -> Shape:
        batch, steps, channels = input_shape
        return (batch, self.max_k or (steps and max(steps // self.kernel_size, 1)), channels)

    def get_config(self) -> dict[str, Any]:
        return super().get_config() | {"kernel_size": self.kernel_size, "max_k": self.max_k}
