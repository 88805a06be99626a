from typing import Any

import keras
from keras import ops

from sentiment_zoo.layers.common import (
    Shape,
    Tensor,
    fill_padding,
    masked_softmax,
    serializable,
    true_lengths,
)


@serializable
class SentimentAttention(keras.layers.Layer):
    """Reweights word vectors by how well each matches the text's own emotion words.

    The query is the mean vector of the emotion words. Weights average 1 over a text, so a text
    with no emotion word passes unchanged.

    Input: `[vectors (batch, steps, channels), polarity (batch, steps, 1)]`.

    Output shape: `(batch, steps, channels)`, with the vectors' mask.

    >>> SentimentAttention()([ops.ones((2, 5, 3)), ops.ones((2, 5, 1))]).shape
    TensorShape([2, 5, 3])
    """

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.input_spec = [keras.InputSpec(ndim=3), keras.InputSpec(ndim=3, axes={-1: 1})]

    def build(self, input_shape: Shape) -> None:
        channels = input_shape[0][-1]
        self.kernel = self.add_weight((channels, channels), name="kernel")

    def call(self, inputs: Tensor, mask: Tensor | None = None) -> Tensor:
        vectors, polarity = inputs
        mask = self.compute_mask(inputs, mask)
        emotion = fill_padding(ops.abs(polarity), mask, 0)
        query = ops.sum(emotion * vectors, 1) / ops.maximum(ops.sum(emotion, 1), 1)
        # A mean, not a sum: with larger scores, the model overfits within a few epochs.
        scores = ops.tanh(ops.mean(vectors * ops.matmul(query, self.kernel)[:, None], -1, True))
        lengths = ops.cast(true_lengths(vectors, mask), vectors.dtype)[:, None, None]
        return vectors * masked_softmax(scores, mask) * lengths

    def compute_mask(self, inputs: Tensor, previous_mask: Tensor | None = None) -> Tensor | None:
        return None if previous_mask is None else previous_mask[0]

    def compute_output_shape(self, input_shape: Shape) -> Shape:
        return input_shape[0]
