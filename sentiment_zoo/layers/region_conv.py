from typing import Any

import keras
from keras import ops

from sentiment_zoo.layers.common import Shape, Tensor, fill_padding, positive_int, serializable


@serializable
class RegionConv(keras.layers.Layer):
    """Filters over neighbouring words: the second half of the separable text convolution.

    Masked steps are read as zeros, like the space beyond a text's ends, so padding never changes
    a result. Applied straight to word vectors, the full kernel is the standard text convolution.

    Args:
        filters: The number of filters, S.
        kernel_size: How many words a filter spans, C_w.
        per_channel: False gives Eq. 3's full kernel, `kernel_size * channels * filters` weights.
            True gives Eq. 11's filters, each reading one channel: `kernel_size * filters`
            weights, where `filters` is a multiple of the number of channels.
        activation: Applied to the output.
        dilation: The distance between the words that a filter reads.

    Input shape: `(batch, steps, channels)`.

    Output shape: `(batch, steps, filters)`, with the input's mask.

    >>> RegionConv(6, 3, per_channel=True)(ops.ones((2, 5, 3))).shape
    TensorShape([2, 5, 6])
    """

    def __init__(
        self,
        filters: int,
        kernel_size: int = 3,
        per_channel: bool = False,
        activation: Any = "relu",
        dilation: int = 1,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.filters = positive_int("filters", filters)
        self.kernel_size = positive_int("kernel_size", kernel_size)
        self.per_channel = per_channel
        self.activation = keras.activations.get(activation)
        self.dilation = positive_int("dilation", dilation)
        self.input_spec = keras.InputSpec(ndim=3)
        self.supports_masking = True

    def build(self, input_shape: Shape) -> None:
        channels = input_shape[-1]
        if not self.per_channel:
            self.kernel = self.add_weight((self.kernel_size, channels, self.filters), name="kernel")
        elif self.filters % channels:
            raise ValueError(
                f"With `per_channel=True`, expected `filters` to be a multiple of the input's "
                f"{channels} channels. Received: filters={self.filters}"
            )
        else:
            # Keras would count every channel in a filter's fan-in, and start it far too small.
            initializer = keras.initializers.RandomNormal(stddev=self.kernel_size**-0.5)
            shape = (self.kernel_size, channels, self.filters // channels)
            self.kernel = self.add_weight(shape, initializer, name="kernel")
        self.bias = self.add_weight((self.filters,), "zeros", name="bias")

    def call(self, inputs: Tensor, mask: Tensor | None = None) -> Tensor:
        convolve = ops.depthwise_conv if self.per_channel else ops.conv
        filled = fill_padding(inputs, mask, 0)
        responses = convolve(filled, self.kernel, padding="same", dilation_rate=self.dilation)
        return self.activation(responses + self.bias)

    def compute_output_shape(self, input_shape: Shape) -> Shape:
        return (*input_shape[:-1], self.filters)

    def get_config(self) -> dict[str, Any]:
        return super().get_config() | {
            "filters": self.filters,
            "kernel_size": self.kernel_size,
            "per_channel": self.per_channel,
            "activation": keras.activations.serialize(self.activation),
            "dilation": self.dilation,
        }
