from typing import Any

import keras
import tensorflow as tf

from sentiment_zoo.layers.common import Shape, Tensor, positive_int, rate, serializable

_HIDDEN_SCORE = -1e9


@serializable
class TransformerBlock(keras.layers.Layer):
    """One of BERT's layers, over sequences laid end to end, so that no padding is computed.

    It computes in the type of its input, whatever the type of its weights.

    Args:
        heads: The number of attention heads.
        inner_width: The width of the feed-forward network.
        epsilon: Added to the variance in layer normalisation.
        dropout: The share of each branch's outputs left out during training.

    Call arguments:
        states: `(tokens, width)`.
        lengths: `(sequences,)`, the number of tokens in each sequence.
        first_only: Whether to compute only the first token of each sequence.

    Output shape: `(tokens, width)`, or `(sequences, width)` with `first_only`.

    >>> TransformerBlock(2, 8)(tf.ones((5, 4)), tf.constant([3, 2])).shape
    TensorShape([5, 4])
    """

    def __init__(
        self,
        heads: int,
        inner_width: int,
        epsilon: float = 1e-12,
        dropout: float = 0.0,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs | {"autocast": False})
        self.heads = positive_int("heads", heads)
        self.inner_width = positive_int("inner_width", inner_width)
        self.epsilon = epsilon
        self.dropout = rate("dropout", dropout)
        self.seeds = keras.random.SeedGenerator()

    def build(self, states_shape: Shape) -> None:
        width = states_shape[-1]
        self.query = add_projection(self, "query", width, width)
        self.key = add_projection(self, "key", width, width)
        self.value = add_projection(self, "value", width, width)
        self.attended = add_projection(self, "attended", width, width)
        self.attended_norm = add_norm(self, "attended_norm", width)
        self.inner = add_projection(self, "inner", width, self.inner_width)
        self.outer = add_projection(self, "outer", self.inner_width, width)
        self.outer_norm = add_norm(self, "outer_norm", width)

    def call(
        self, states: Tensor, lengths: Tensor, first_only: bool = False, training: bool = False
    ) -> Tensor:
        asking = tf.gather(states, tf.cumsum(lengths, exclusive=True)) if first_only else states
        attended = self._attend(
            asking, tf.ones_like(lengths) if first_only else lengths, states, lengths
        )
        attended = self._drop(project(attended, self.attended), training)
        states = normalize(asking + attended, self.attended_norm, self.epsilon)

        inner = tf.nn.gelu(project(states, self.inner))
        outer = self._drop(project(inner, self.outer), training)
        return normalize(states + outer, self.outer_norm, self.epsilon)

    def _attend(
        self, asking: Tensor, asking_lengths: Tensor, states: Tensor, lengths: Tensor
    ) -> Tensor:
        """Only here are the sequences padded: each must meet its own tokens alone."""
        queries = self._by_head(project(asking, self.query), asking_lengths)
        keys = self._by_head(project(states, self.key), lengths)
        values = self._by_head(project(states, self.value), lengths)

        hidden = tf.where(tf.sequence_mask(lengths), 0.0, _HIDDEN_SCORE)[:, None, None]
        scores = tf.matmul(queries * queries.shape[-1] ** -0.5, keys, transpose_b=True)
        shares = tf.nn.softmax(tf.cast(scores, tf.float32) + hidden)
        by_token = tf.transpose(tf.matmul(tf.cast(shares, values.dtype), values), [0, 2, 1, 3])
        real = tf.where(tf.reshape(tf.sequence_mask(asking_lengths), [-1]))
        return tf.gather_nd(tf.reshape(by_token, [-1, states.shape[-1]]), real)

    def _by_head(self, states: Tensor, lengths: Tensor) -> Tensor:
        """Lay `(tokens, width)` out as `(sequences, heads, steps, width / heads)`."""
        real, width = tf.sequence_mask(lengths), states.shape[-1]
        places = tf.cast(tf.where(tf.reshape(real, [-1])), tf.int32)
        padded = tf.scatter_nd(places, states, [tf.size(real), width])
        shape = [tf.shape(real)[0], tf.shape(real)[1], self.heads, width // self.heads]
        return tf.transpose(tf.reshape(padded, shape), [0, 2, 1, 3])

    def _drop(self, outputs: Tensor, training: bool) -> Tensor:
        if not (training and self.trainable and self.dropout):
            return outputs
        return keras.random.dropout(outputs, self.dropout, seed=self.seeds)

    def compute_output_shape(self, states_shape: Shape) -> Shape:
        return (None, states_shape[-1])

    def get_config(self) -> dict[str, Any]:
        names = ("heads", "inner_width", "epsilon", "dropout")
        return super().get_config() | {name: getattr(self, name) for name in names}


def add_projection(layer: keras.Layer, name: str, inputs: int, units: int) -> list[keras.Variable]:
    """Give a layer a kernel and a bias."""
    return [
        layer.add_weight((inputs, units), "random_normal", autocast=False, name=f"{name}_kernel"),
        layer.add_weight((units,), "zeros", autocast=False, name=f"{name}_bias"),
    ]


def add_norm(layer: keras.Layer, name: str, width: int) -> list[keras.Variable]:
    """Give a layer the scale and the shift of a layer normalisation."""
    return [
        layer.add_weight((width,), "ones", autocast=False, name=f"{name}_scale"),
        layer.add_weight((width,), "zeros", autocast=False, name=f"{name}_shift"),
    ]


def project(states: Tensor, weights: list[keras.Variable]) -> Tensor:
    kernel, bias = (tf.cast(weight.value, states.dtype) for weight in weights)
    return tf.nn.bias_add(tf.matmul(states, kernel), bias)


def normalize(states: Tensor, weights: list[keras.Variable], epsilon: float) -> Tensor:
    """Apply layer normalisation, always in float32."""
    scale, shift = (weight.value for weight in weights)
    centred = tf.cast(states, tf.float32)
    centred -= tf.reduce_mean(centred, -1, keepdims=True)
    variance = tf.reduce_mean(tf.square(centred), -1, keepdims=True)
    return tf.cast(centred * tf.math.rsqrt(variance + epsilon) * scale + shift, states.dtype)
