"""The last two layers, which the networks share."""

import keras

from sentiment_zoo.layers.common import Tensor


def classify(
    summaries: list[Tensor], classes: int, dropout: float, name: str | None = None
) -> Tensor:
    """Join fixed-size summaries of a text, then dropout, then a dense layer with L2."""
    joined = keras.layers.Concatenate()(summaries) if len(summaries) > 1 else summaries[0]
    dense = keras.layers.Dense(classes, kernel_regularizer=keras.regularizers.L2(1e-4), name=name)
    return dense(keras.layers.Dropout(dropout)(joined))
