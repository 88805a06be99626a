"""What a model costs to store and to run."""

import math

import keras

from sentiment_zoo.layers import SentimentAttention


def count_parameters(model: keras.Model) -> int:
    """Floating-point weights. Integer ones are only keys for looking the others up."""
    return sum(math.prod(weight.shape) for weight in model.weights if "float" in weight.dtype)


def multiply_adds_per_token(model: keras.Model) -> int:
    """The sizes of the kernels applied at every position. Look-ups and pooling are free."""
    # `SentimentAttention` applies its kernel once a text.
    return sum(
        math.prod(weight.shape)
        for layer in model.layers
        if _reads_vectors_in_sequence(layer) and not isinstance(layer, SentimentAttention)
        for weight in layer.weights
        if len(weight.shape) > 1
    )


def _reads_vectors_in_sequence(layer: keras.Layer) -> bool:
    return any(len(tensor.shape) == 3 for tensor in keras.tree.flatten(layer.input))
