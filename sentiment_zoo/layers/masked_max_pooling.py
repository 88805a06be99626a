from typing import Any

import keras
from keras import ops

from sentiment_zoo.layers.common import Shape, Tensor, fill_padding, lowest, serializable


@serializable
class MaskedMaxPooling(keras.layers.Layer):
    """Max over time that ignores masked steps, as `GlobalMaxPooling1D` does not.

    Input shape: `(batch, steps, channels)`.

    Output shape: `(batch, channels)`; zeros for a row that is masked throughout.

    >>> MaskedMaxPooling()(ops.array([[[1.0], [9.0]]]), mask=ops.array([[True, False]])).numpy()
    array([[1.]], dtype=float32)
    """

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.input_spec = keras.InputSpec(ndim=3)

    def call(self, inputs: Tensor, mask: Tensor | None = None) -> Tensor:
        largest = ops.max(fill_padding(inputs, mask, lowest(inputs)), axis=1)
        return largest if mask is None else ops.where(ops.any(mask, 1, True), largest, 0)

    def compute_mask(self, inputs: Tensor, previous_mask: Tensor | None = None) -> None:
        return None

    def compute_output_shape(self, input_shape: Shape) -> Shape:
        return (input_shape[0], input_shape[2])
