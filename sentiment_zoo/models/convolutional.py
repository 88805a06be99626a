"""The separable text CNN, and the standard convolutions that it is compared with."""

from collections.abc import Sequence

from sentiment_zoo.layers import MaskedMaxPooling, RegionConv, WordEmbeddingConv
from sentiment_zoo.models.head import classify
from sentiment_zoo.models.inputs import TextInputs
from sentiment_zoo.models.network import Network
from sentiment_zoo.models.registry import register


@register()
def separable_cnn(
    text: TextInputs,
    classes: int,
    word_filters: int = 128,
    filters: int = 256,
    kernel_size: int = 3,
    per_channel: bool = False,
    dropout: float = 0.3,
) -> Network:
    """Kong and Zhang's model: filters over single words, then filters over regions of them."""
    words = WordEmbeddingConv(word_filters)(text.word_vectors())
    regions = RegionConv(filters, kernel_size, per_channel)(words)
    return text.model(classify([MaskedMaxPooling()(regions)], classes, dropout))


@register()
def text_cnn(
    text: TextInputs,
    classes: int,
    filters: int = 100,
    kernel_sizes: Sequence[int] = (3, 4, 5),
    dropout: float = 0.3,
) -> Network:
    """Kim's Text-CNN: standard convolutions of several widths, side by side."""
    words = text.word_vectors()
    pooled = [MaskedMaxPooling()(RegionConv(filters, size)(words)) for size in kernel_sizes]
    return text.model(classify(pooled, classes, dropout))


@register()
def cnn(
    text: TextInputs, classes: int, filters: int = 256, kernel_size: int = 3, dropout: float = 0.3
) -> Network:
    """A standard convolution of one width."""
    return text_cnn(text, classes, filters, [kernel_size], dropout)
