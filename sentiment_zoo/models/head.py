"""The last two layers, which the networks share."""

import keras

from sentiment_zoo.layers.common import Tensor
from sentiment_zoo.models.network import Member


def classify(summaries: list[Tensor], classes: int, dropout: float, name: str = "main") -> Member:
    """Join fixed-size summaries of a text, then apply dropout, then a dense head with L2."""
    joined = keras.layers.Concatenate()(summaries) if len(summaries) > 1 else summaries[0]
    penalty = keras.regularizers.L2(1e-4)
    head = keras.layers.Dense(classes, kernel_regularizer=penalty, name=f"{name}_head")
    return Member.of(name, keras.layers.Dropout(dropout)(joined), head)


def linear(summary: Tensor, classes: int) -> Member:
    """Apply a plain dense head."""
    return Member.of("main", summary, keras.layers.Dense(classes, name="main_head"))
