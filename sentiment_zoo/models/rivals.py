"""The other networks that the papers compare with."""

from keras import layers

from sentiment_zoo.layers import (
    AttentionPooling,
    HashedBigramEmbedding,
    MaskedMaxPooling,
    Recurrent,
    RegionConv,
    SentimentAttention,
    TokenEmbedding,
)
from sentiment_zoo.models.head import classify, linear
from sentiment_zoo.models.inputs import TextInputs
from sentiment_zoo.models.network import Network
from sentiment_zoo.models.registry import register
from sentiment_zoo.text.lexicon import POLARITY


@register(objective="sigmoid", learning_rate=4e-3)
def jbnn(text: TextInputs, classes: int, units: int = 100, dropout: float = 0.5) -> Network:
    """He and Xia's joint binary network: a BiLSTM, attention, and one sigmoid per label."""
    states = Recurrent("lstm", units, bidirectional=True)(text.word_vectors())
    return text.model(classify([AttentionPooling(units)(states)], classes, dropout))


@register()
def sdnn(
    text: TextInputs, classes: int, units: int = 64, filters: int = 128, dropout: float = 0.3
) -> Network:
    """SDNN-style: attention from the lexicon's words, a BiGRU, a convolution and max pooling."""
    polarity = text.feature("lexicon")[..., POLARITY : POLARITY + 1]
    words = SentimentAttention()([text.word_vectors(), polarity])
    states = Recurrent("gru", units, bidirectional=True)(words)
    return text.model(classify([MaskedMaxPooling()(RegionConv(filters)(states))], classes, dropout))


@register(augment=True)
def lscnn(
    text: TextInputs, classes: int, filters: int = 128, units: int = 64, dropout: float = 0.3
) -> Network:
    """LSCNN-style: a convolution that feeds an LSTM, trained on augmented rows."""
    phrases = RegionConv(filters)(text.word_vectors())
    states = Recurrent("lstm", units)(phrases)
    pooled = [MaskedMaxPooling()(phrases), MaskedMaxPooling()(states)]
    return text.model(classify(pooled, classes, dropout))


@register()
def fasttext(
    text: TextInputs, classes: int, width: int = 16, buckets: int = 200_000, dropout: float = 0.3
) -> Network:
    """fastText: the mean vector of the words and of their hashed bigrams, into a linear layer."""
    ids = text.feature("words")
    words = TokenEmbedding(text.corpus.word_id_count, width, token_dropout=dropout)(ids)
    bigrams = HashedBigramEmbedding(buckets, width, token_dropout=dropout)(ids)
    mean = layers.GlobalAveragePooling1D()(layers.Add()([words, bigrams]))
    return text.model(linear(mean, classes))
