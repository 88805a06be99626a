from typing import Any

import keras
from keras import ops

from sentiment_zoo.layers.common import (
    PART_OF_SPEECH_COUNT,
    Shape,
    Tensor,
    positive_int,
    serializable,
)


@serializable
class ExtendedFeatures(keras.layers.Layer):
    """Extends each word vector with a learned weighting of the word's own features.

    Args:
        width: How many channels are added.

    Input: `[vectors (batch, steps, channels), parts of speech (batch, steps), lexicon features
    (batch, steps, features)]`.

    Output shape: `(batch, steps, channels + width)`, with the vectors' mask.

    >>> inputs = [ops.ones((2, 5, 3)), ops.ones((2, 5), "int32"), ops.ones((2, 5, 4))]
    >>> ExtendedFeatures(8)(inputs).shape
    TensorShape([2, 5, 11])
    """

    def __init__(self, width: int = 16, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.width = positive_int("width", width)

    def build(self, input_shape: Shape) -> None:
        features = PART_OF_SPEECH_COUNT + input_shape[2][-1]
        self.kernel = self.add_weight((features, self.width), name="kernel")

    def call(self, inputs: Tensor) -> Tensor:
        vectors, parts, lexicon = inputs
        parts = ops.one_hot(parts, PART_OF_SPEECH_COUNT, dtype=self.compute_dtype)
        weighted = ops.matmul(ops.concatenate([parts, lexicon], -1), self.kernel)
        return ops.concatenate([vectors, weighted], -1)

    def compute_mask(self, inputs: Tensor, previous_mask: Tensor | None = None) -> Tensor | None:
        return None if previous_mask is None else previous_mask[0]

    def compute_output_shape(self, input_shape: Shape) -> Shape:
        return (*input_shape[0][:-1], input_shape[0][-1] + self.width)

    def get_config(self) -> dict[str, Any]:
        return super().get_config() | {"width": self.width}
