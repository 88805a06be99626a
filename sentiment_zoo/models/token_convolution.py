"""An embedding and the convolution over it, as one faster layer for inference."""

from collections.abc import Sequence

import keras
import tensorflow as tf

from sentiment_zoo.layers import RegionConv, TokenEmbedding, WordEmbeddingConv
from sentiment_zoo.layers.common import Shape, Tensor, fill_padding, product


class TokenConvolution(keras.layers.Layer):
    """Applies an embedding, any filters over single words, and then a convolution.

    A convolution is a sum of one product per offset, and each product depends on one token alone.
    Tokens repeat, so the products are worked out once per distinct token, and then looked up.
    """

    def __init__(
        self,
        embedding: TokenEmbedding,
        word_filters: Sequence[WordEmbeddingConv],
        convolution: RegionConv,
    ) -> None:
        super().__init__()
        self.embedding, self.convolution = embedding, convolution
        self.word_filters = list(word_filters)
        self.built = True

    def call(self, ids: Tensor) -> Tensor:
        convolution, steps = self.convolution, tf.shape(ids)[1]
        reach = (convolution.kernel_size - 1) * convolution.dilation
        padded = tf.pad(ids, [[0, 0], [reach // 2, reach - reach // 2]])
        distinct, ranks = tf.unique(tf.reshape(padded, [-1]))
        ranks = tf.reshape(ranks, tf.shape(padded))

        vectors = self.embedding(distinct[None])
        for layer in self.word_filters:
            vectors = layer(vectors)
        vectors = fill_padding(vectors[0], distinct != 0, 0)
        products = [product(vectors, kernel) for kernel in tf.unstack(convolution.kernel.value)]
        products[0] += convolution.bias
        terms = [
            tf.gather(one, ranks[:, offset * convolution.dilation :][:, :steps])
            for offset, one in enumerate(products)
        ]
        return convolution.activation(tf.add_n(terms))

    def compute_mask(self, ids: Tensor, previous_mask: Tensor | None = None) -> Tensor:
        return self.embedding.compute_mask(ids)

    def compute_output_shape(self, input_shape: Shape) -> Shape:
        return (*input_shape, self.convolution.filters)
