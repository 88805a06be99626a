"""Recurrent networks. Each is pooled by max over time, as the convolutional ones are."""

from sentiment_zoo.layers import MaskedMaxPooling, Recurrent
from sentiment_zoo.models.head import classify
from sentiment_zoo.models.inputs import TextInputs
from sentiment_zoo.models.network import Network
from sentiment_zoo.models.registry import register


@register()
def rnn(text: TextInputs, classes: int, units: int = 100, dropout: float = 0.3) -> Network:
    """An Elman network."""
    states = Recurrent("rnn", units)(text.word_vectors())
    return text.model(classify([MaskedMaxPooling()(states)], classes, dropout))


@register(learning_rate=4e-3)
def lstm(text: TextInputs, classes: int, units: int = 100, dropout: float = 0.5) -> Network:
    """An LSTM that reads forwards."""
    states = Recurrent("lstm", units)(text.word_vectors())
    return text.model(classify([MaskedMaxPooling()(states)], classes, dropout))


@register()
def bilstm(text: TextInputs, classes: int, units: int = 64, dropout: float = 0.3) -> Network:
    """An LSTM in each direction, with `units` each."""
    states = Recurrent("lstm", units, bidirectional=True)(text.word_vectors())
    return text.model(classify([MaskedMaxPooling()(states)], classes, dropout))
