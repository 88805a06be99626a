from typing import Any

import keras

from sentiment_zoo.layers.common import Shape, Tensor, positive_int, product, serializable


@serializable
class WordEmbeddingConv(keras.layers.Layer):
    """Filters one word wide: the first half of the separable text convolution (Eq. 9 and 10).

    It sees no context, so prediction applies it once to each distinct word.

    Args:
        filters: The number of filters, T.
        activation: Applied to the output.

    Input shape: `(batch, steps, channels)`.

    Output shape: `(batch, steps, filters)`, with the input's mask.

    >>> WordEmbeddingConv(8)(keras.ops.ones((2, 5, 3))).shape
    TensorShape([2, 5, 8])
    """

    def __init__(self, filters: int, activation: Any = "relu", **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.filters = positive_int("filters", filters)
        self.activation = keras.activations.get(activation)
        self.input_spec = keras.InputSpec(ndim=3)
        self.supports_masking = True

    def build(self, input_shape: Shape) -> None:
        self.kernel = self.add_weight((input_shape[-1], self.filters), name="kernel")
        self.bias = self.add_weight((self.filters,), "zeros", name="bias")

    def call(self, inputs: Tensor) -> Tensor:
        return self.activation(product(inputs, self.kernel) + self.bias)

    def compute_output_shape(self, input_shape: Shape) -> Shape:
        return (*input_shape[:-1], self.filters)

    def get_config(self) -> dict[str, Any]:
        activation = keras.activations.serialize(self.activation)
        return super().get_config() | {"filters": self.filters, "activation": activation}
