"""Faster forms of common chains of layers, for inference.

They read the model's own variables, so a later change to a weight is never missed.
"""

from collections.abc import Sequence

import keras

from sentiment_zoo.layers import BertEncoder, RegionConv, TokenEmbedding, WordEmbeddingConv
from sentiment_zoo.layers.common import Tensor
from sentiment_zoo.models.rewiring import Step, rewire
from sentiment_zoo.models.token_convolution import TokenConvolution


def for_inference(model: keras.Model, bfloat16: bool = False) -> keras.Model:
    """Return a faster model with the same weights, and in float32 the same outputs."""

    def faster(chain: Sequence[Step]) -> Tensor | None:
        step = chain[0]
        if bfloat16 and isinstance(step.layer, BertEncoder):
            return step.layer(step.input, precision="bfloat16")
        if type(step.layer) is RegionConv and not step.layer.per_channel:
            return _convolved_by_token(chain)
        return None

    return rewire(model, faster)


def _convolved_by_token(chain: Sequence[Step]) -> Tensor | None:
    convolution, *earlier = chain
    word_filters: list[WordEmbeddingConv] = []
    while earlier and type(earlier[0].layer) is WordEmbeddingConv:
        word_filters.insert(0, earlier.pop(0).layer)
    if not earlier or type(earlier[0].layer) is not TokenEmbedding:
        return None
    embedding = earlier[0]
    if embedding.layer.dtype_policy != convolution.layer.dtype_policy:
        return None
    return TokenConvolution(embedding.layer, word_filters, convolution.layer)(embedding.input)
