"""Our own models: small members that read a text in different ways, and vote.

Layers are named, because a model inherits the weights of its namesakes in the preset.
"""

from collections.abc import Sequence

import keras
from keras import layers

from sentiment_zoo.embeddings import Word2VecSettings
from sentiment_zoo.layers import MaskedMaxPooling, NgramLogits, RegionConv, Vote
from sentiment_zoo.layers.common import Tensor
from sentiment_zoo.models.head import classify
from sentiment_zoo.models.inputs import TextInputs
from sentiment_zoo.models.registry import register

_MAX_BUCKET_BITS = 19
_MAX_WEIGHT_BITS = 24  # With many classes, there are fewer buckets.


@register(learning_rate=5e-3, start_from="general")
def fusion_cnn(
    text: TextInputs,
    classes: int,
    width: int = 64,
    filters: int = 64,
    dilations: Sequence[int] = (3,),
    word_dropout: float = 0.4,
    dropout: float = 0.3,
) -> keras.Model:
    """Dilated CNNs over words and over characters, word n-grams, and the small model's members."""

    def convolve(vectors: Tensor, name: str) -> Tensor:
        states = RegionConv(filters, name=f"{name}_conv")(vectors)
        for depth, dilation in enumerate(dilations, 1):
            wider = RegionConv(filters, dilation=dilation, name=f"{name}_block_{depth}")(states)
            states = layers.Add()([states, wider])
        pooled = [MaskedMaxPooling()(states), layers.GlobalAveragePooling1D()(states)]
        return classify(pooled, classes, dropout, name=f"{name}_head")

    word2vec = Word2VecSettings(width, window=5, epochs=5)
    members = [
        convolve(text.word_vectors(word2vec, word_dropout=word_dropout, name="word"), "word"),
        convolve(text.character_vectors(word2vec, word_dropout / 2), "character"),
        _ngrams(text, "words", classes, max_order=2),
        _narrow_cnn(text, classes, word_dropout / 2),
        _ngrams(text, "characters", classes, max_order=3),
    ]
    return text.model(Vote()(members))


@register(learning_rate=5e-3, start_from="general")
def fusion_cnn_small(text: TextInputs, classes: int, character_dropout: float = 0.1) -> keras.Model:
    """One narrow convolution over characters, and their n-grams. It needs no segmenter."""
    members = [
        _narrow_cnn(text, classes, character_dropout),
        _ngrams(text, "characters", classes, max_order=3),
    ]
    return text.model(Vote()(members))


def _narrow_cnn(text: TextInputs, classes: int, character_dropout: float) -> Tensor:
    word2vec = Word2VecSettings(32, window=5, epochs=2)
    vectors = text.character_vectors(word2vec, character_dropout, name="narrow")
    regions = RegionConv(48, kernel_size=4, activation=None, name="narrow_conv")(vectors)
    pooled = layers.ReLU()(MaskedMaxPooling()(regions))  # the same as before pooling, for less
    return classify([pooled], classes, dropout=0.1, name="narrow_head")


def _ngrams(text: TextInputs, feature: str, classes: int, max_order: int) -> Tensor:
    bits = min(_MAX_BUCKET_BITS, _MAX_WEIGHT_BITS - classes.bit_length())
    layer = NgramLogits(classes, max_order, bits, gain=3.0, dropout=0.3, name=f"{feature}_ngrams")
    return layer(text.feature(feature))
