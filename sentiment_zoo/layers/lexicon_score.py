from typing import Any

import keras
from keras import ops

from sentiment_zoo.layers.common import Shape, Tensor, positive_int, serializable


@serializable
class LexiconScore(keras.layers.Layer):
    """Dictionary scoring: sums the emotion words, each scaled and negated by the words before it.

    A modifier acts on the next emotion word within `reach` words, and never across punctuation.
    Rows of zeros, such as padding, add nothing.

    Args:
        reach: How many words back a modifier may stand.

    Input shape: `(batch, steps, 4)`: polarity, log of degree, negation and punctuation.

    Output shape: `(batch, 1)`.

    >>> not_good = ops.array([[[0.0, 0, 1, 0], [1, 0, 0, 0]]])
    >>> LexiconScore()(not_good).numpy()
    array([[-1.]], dtype=float32)
    """

    def __init__(self, reach: int = 3, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.reach = positive_int("reach", reach)
        self.input_spec = keras.InputSpec(ndim=3, axes={-1: 4})

    def call(self, inputs: Tensor) -> Tensor:
        scores = inputs[..., 0]
        in_scope = ops.ones_like(scores)
        for distance in range(1, self.reach + 1):
            earlier = ops.pad(inputs, [[0, 0], [distance, 0], [0, 0]])[:, :-distance]
            polarity, log_degree, negation, punctuation = ops.unstack(earlier, 4, axis=-1)
            in_scope *= ops.cast((polarity == 0) & (punctuation == 0), scores.dtype)
            scores *= ops.exp(in_scope * log_degree) * (1 - 2 * in_scope * negation)
        return ops.sum(scores, axis=1, keepdims=True)

    def compute_output_shape(self, input_shape: Shape) -> Shape:
        return (input_shape[0], 1)

    def get_config(self) -> dict[str, Any]:
        return super().get_config() | {"reach": self.reach}
