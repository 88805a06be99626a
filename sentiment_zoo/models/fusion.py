"""Our own models: small members that read a text in different ways, and vote.

A member inherits from its namesake in the preset, so the names here are part of the design.
"""

from collections.abc import Sequence

from keras import layers, ops

from sentiment_zoo.embeddings import Word2VecSettings
from sentiment_zoo.layers import (
    AttentionPooling,
    GatedConvBlock,
    HashedBigramEmbedding,
    MaskedMaxPooling,
    NgramLogits,
    RegionConv,
    WordEmbeddingConv,
)
from sentiment_zoo.models.head import classify
from sentiment_zoo.models.inputs import TextInputs
from sentiment_zoo.models.network import Member, Network
from sentiment_zoo.models.registry import register

_BIGRAM_BUCKETS, _BIGRAM_WIDTH, _BIGRAM_DROPOUT = 2**17, 32, 0.15
_MAX_BUCKET_BITS = 19
_MAX_WEIGHT_BITS = 24  # With many classes, there are fewer buckets.


@register(learning_rate=3e-3, inherited_rate=0.3, refit=True, start_from="general")
def fusion_cnn(
    text: TextInputs,
    classes: int,
    members: Sequence[str] = ("context", "word", "words_ngrams", "characters_ngrams"),
    width: int = 64,
    filters: int = 64,
    dilations: Sequence[int] = (3,),
    word_dropout: float = 0.4,
    character_dropout: float = 0.05,
    dropout: float = 0.3,
) -> Network:
    """A gated CNN over characters, a dilated CNN over words, and n-grams of both."""
    builders = {
        "context": lambda: _context_cnn(text, classes, width, character_dropout, dropout),
        "word": lambda: _word_cnn(text, classes, width, filters, dilations, word_dropout, dropout),
        "words_ngrams": lambda: _ngrams(text, "words", classes, max_order=2),
        "characters_ngrams": lambda: _ngrams(text, "characters", classes, max_order=3),
    }
    if not members or not set(members) <= set(builders):
        raise ValueError(f"Expected `members` to be some of {list(builders)}.")
    return text.model(*(builders[name]() for name in members))


@register(learning_rate=5e-3, refit=True, start_from="general_small")
def fusion_cnn_small(text: TextInputs, classes: int, character_dropout: float = 0.1) -> Network:
    """One narrow convolution over characters, and their n-grams. It needs no segmenter."""
    word2vec = Word2VecSettings(32, window=5, epochs=2)
    vectors = text.character_vectors(word2vec, character_dropout, name="narrow")
    regions = RegionConv(48, kernel_size=4, activation=None, name="narrow_conv")(vectors)
    pooled = layers.ReLU()(MaskedMaxPooling()(regions))  # the same as before pooling, for less
    narrow = classify([pooled], classes, dropout=0.1, name="narrow")
    return text.model(narrow, _ngrams(text, "characters", classes, max_order=3))


def _context_cnn(
    text: TextInputs, classes: int, width: int, character_dropout: float, dropout: float
) -> Member:
    word2vec = Word2VecSettings(width, window=5, epochs=2)
    characters = text.character_vectors(word2vec, character_dropout, name="character")
    bigrams = HashedBigramEmbedding(_BIGRAM_BUCKETS, _BIGRAM_WIDTH, _BIGRAM_DROPOUT, name="bigram")
    vectors = layers.Concatenate()([characters, bigrams(text.feature("characters"))])
    bigrams.table.assign(ops.zeros(bigrams.table.shape))  # so that an unseen pair says nothing
    states = WordEmbeddingConv(width, activation=None, name="character_mix")(vectors)
    for dilation in (1, 2, 4):
        states = GatedConvBlock(dilation, name=f"context_block_{dilation}")(states)
    pooled = [AttentionPooling(16, name="context_attention")(states), MaskedMaxPooling()(states)]
    return classify(pooled, classes, dropout, name="context")


def _word_cnn(
    text: TextInputs,
    classes: int,
    width: int,
    filters: int,
    dilations: Sequence[int],
    word_dropout: float,
    dropout: float,
) -> Member:
    word2vec = Word2VecSettings(width, window=5, epochs=5)
    vectors = text.word_vectors(word2vec, word_dropout=word_dropout, name="word")
    states = RegionConv(filters, name="word_conv")(vectors)
    for depth, dilation in enumerate(dilations, 1):
        wider = RegionConv(filters, dilation=dilation, name=f"word_block_{depth}")(states)
        states = layers.Add()([states, wider])
    pooled = [MaskedMaxPooling()(states), layers.GlobalAveragePooling1D()(states)]
    return classify(pooled, classes, dropout, name="word")


def _ngrams(text: TextInputs, feature: str, classes: int, max_order: int) -> Member:
    bits = min(_MAX_BUCKET_BITS, _MAX_WEIGHT_BITS - classes.bit_length())
    layer = NgramLogits(classes, max_order, bits, gain=3.0, dropout=0.3, name=f"{feature}_ngrams")
    return Member.of(layer.name, text.feature(feature), layer)
