"""Wu, Zhang and Zhao's dual-channel CNN."""

from collections.abc import Sequence

import keras
from keras import layers

from sentiment_zoo.layers import DynamicKMaxPooling, ExtendedFeatures, MaskedMaxPooling, RegionConv
from sentiment_zoo.layers.common import Tensor, positive_int
from sentiment_zoo.models.head import classify
from sentiment_zoo.models.inputs import TextInputs
from sentiment_zoo.models.network import Network
from sentiment_zoo.models.registry import register


@register()
def ddccnn(
    text: TextInputs,
    classes: int,
    depth: int = 1,
    filters: int = 100,
    kernel_sizes: Sequence[int] = (3, 4, 5),
    block_filters: int = 64,
    through_channel: bool = True,
    extended_channel: bool = True,
    cpos_bins: int | None = 10,
    cpos_weight: float = 0.25,
    scene_factor: bool = True,
    k_max: bool = True,
    max_k: int | None = 2,
    batch_norm: bool = True,
    pooled_scale: float = 0.2,
    dropout: float = 0.3,
) -> Network:
    """Two channels, convolved apart and joined after pooling; `depth` convolutions in each."""
    depth = positive_int("depth", depth)

    def convolve(inputs: Tensor, filters: int, size: int, scale: float = 1.0) -> Tensor:
        outputs = RegionConv(filters, size, activation=None)(inputs)
        # Keras leaves masked steps out of the statistics.
        normalize = layers.BatchNormalization(
            momentum=0.9, gamma_initializer=keras.initializers.Constant(scale)
        )
        return normalize(outputs) if batch_norm else outputs

    def block(inputs: Tensor) -> Tensor:
        active = layers.ReLU()(inputs)
        if not through_channel:
            return convolve(active, block_filters, 3)
        # Scaled by zero, a block starts as the identity, however many are stacked.
        return layers.Add()([inputs, convolve(active, block_filters, 3, scale=0.0)])

    def deepen(channel: Tensor) -> Tensor:
        if depth == 1:
            return channel
        channel = convolve(channel, block_filters, 1)
        for _ in range(depth - 2):
            channel = block(channel)
        return layers.ReLU()(channel)

    def pool(features: Tensor, size: int) -> Tensor:
        if not k_max:
            return MaskedMaxPooling()(features)
        kept = DynamicKMaxPooling(size, max_k)(features)
        return layers.Flatten()(kept) if max_k else layers.GlobalAveragePooling1D()(kept)

    words = text.word_vectors(
        scene_factor=scene_factor, cpos_bins=cpos_bins, cpos_weight=cpos_weight
    )
    channels = [words]
    if extended_channel:
        features = [text.feature("parts_of_speech"), text.feature("lexicon")]
        channels.append(ExtendedFeatures()([words, *features]))
    # At a scale of 1, a thousand pooled maxima make the logits swing and training unsteady.
    pooled = [
        pool(layers.ReLU()(convolve(channel, filters, size, pooled_scale)), size)
        for channel in map(deepen, channels)
        for size in kernel_sizes
    ]
    return text.model(classify(pooled, classes, dropout))
