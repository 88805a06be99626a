from typing import Any

import keras
from keras import ops

from sentiment_zoo.layers.common import (
    Shape,
    Tensor,
    masked_softmax,
    positive_int,
    product,
    serializable,
    weighted_sum,
)


@serializable
class AttentionPooling(keras.layers.Layer):
    """Additive attention: the mean of the unmasked steps, weighted by softmax(u · tanh(Wh + b)).

    Args:
        units: The size of the context vector u.

    Input shape: `(batch, steps, channels)`.

    Output shape: `(batch, channels)`; zeros for a row that is masked throughout.

    >>> AttentionPooling(4)(ops.ones((2, 5, 3))).shape
    TensorShape([2, 3])
    """

    def __init__(self, units: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.units = positive_int("units", units)
        self.input_spec = keras.InputSpec(ndim=3)

    def build(self, input_shape: Shape) -> None:
        self.kernel = self.add_weight((input_shape[-1], self.units), name="kernel")
        self.bias = self.add_weight((self.units,), "zeros", name="bias")
        self.context = self.add_weight((self.units, 1), name="context")

    def call(self, inputs: Tensor, mask: Tensor | None = None) -> Tensor:
        scores = product(ops.tanh(product(inputs, self.kernel) + self.bias), self.context)
        return weighted_sum(inputs, masked_softmax(scores, mask))

    def compute_mask(self, inputs: Tensor, previous_mask: Tensor | None = None) -> None:
        return None

    def compute_output_shape(self, input_shape: Shape) -> Shape:
        return (input_shape[0], input_shape[2])

    def get_config(self) -> dict[str, Any]:
        return super().get_config() | {"units": self.units}
