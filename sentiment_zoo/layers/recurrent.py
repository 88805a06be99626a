from typing import Any

import keras
import tensorflow as tf

from sentiment_zoo.layers.common import Shape, Tensor, positive_int, serializable

_CELLS = {"rnn": keras.layers.SimpleRNN, "lstm": keras.layers.LSTM, "gru": keras.layers.GRU}


@serializable
class Recurrent(keras.layers.Layer):
    """Keras's recurrent layers, returning every step and passing their mask on.

    On their own they drop it (as of Keras 3.16), and padding then reaches whatever follows.
    An LSTM has Keras's weights and results, but runs as one fused op, which XLA cannot compile.

    Args:
        cell: `"rnn"`, `"lstm"` or `"gru"`.
        units: The size of the state, in each direction.
        bidirectional: Whether to read backwards too, and join the two states.

    Input shape: `(batch, steps, channels)`.

    Output shape: `(batch, steps, units)`, or twice as wide, with the input's mask.

    >>> Recurrent("lstm", 4, bidirectional=True)(keras.ops.ones((2, 5, 3))).shape
    TensorShape([2, 5, 8])
    """

    def __init__(self, cell: str, units: int, bidirectional: bool = False, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        if cell not in _CELLS:
            raise ValueError(f"Expected `cell` to be one of {list(_CELLS)}. Received: {cell=}")
        self.cell = cell
        self.units = positive_int("units", units)
        self.bidirectional = bidirectional
        self.supports_masking = True
        self.supports_jit = cell != "lstm"

        # cuDNN's ops would end up in an export, which a CPU then could not run.
        portable = {} if cell == "rnn" else {"use_cudnn": False}
        self.readers = [
            _CELLS[cell](
                units,
                return_sequences=True,
                go_backwards=backwards,
                dtype=self.dtype_policy,
                **portable,
            )
            for backwards in ([False, True] if bidirectional else [False])
        ]
        for reader in self.readers:
            reader.supports_masking = True

    def build(self, input_shape: Shape) -> None:
        for reader in self.readers:
            reader.build(input_shape)

    def call(self, inputs: Tensor, mask: Tensor | None = None) -> Tensor:
        read = _read_with_lstm if self.cell == "lstm" else _read
        return keras.ops.concatenate([read(reader, inputs, mask) for reader in self.readers], -1)

    def compute_output_shape(self, input_shape: Shape) -> Shape:
        return (*input_shape[:-1], self.units * len(self.readers))

    def get_config(self) -> dict[str, Any]:
        return super().get_config() | {
            "cell": self.cell,
            "units": self.units,
            "bidirectional": self.bidirectional,
        }


def _read(reader: keras.layers.RNN, inputs: Tensor, mask: Tensor | None) -> Tensor:
    states = reader(inputs, mask=mask)
    return states[:, ::-1] if reader.go_backwards else states


def _read_with_lstm(reader: keras.layers.LSTM, inputs: Tensor, mask: Tensor | None) -> Tensor:
    """The op knows no mask, so the real steps are moved to the front, in their reading order."""
    rows, steps, channels = tf.shape(inputs)[0], tf.shape(inputs)[1], inputs.shape[2]
    real = tf.ones([rows, steps], tf.int32) if mask is None else tf.cast(mask, tf.int32)
    turns = tf.where(
        real > 0,
        tf.cumsum(real, 1, exclusive=True, reverse=reader.go_backwards),
        steps - tf.cumsum(1 - real, 1),
    )
    places = tf.reshape(turns * rows + tf.range(rows)[:, None], [-1])
    flat = tf.reshape(tf.cast(inputs, tf.float32), [-1, channels])

    cell, zeros = reader.cell, tf.zeros([rows, reader.units])
    no_peephole = tf.zeros([reader.units])
    # Not V2, which has Keras's order of gates: TensorFlow gives it this op's gradient, wrongly.
    states = tf.raw_ops.BlockLSTM(
        seq_len_max=tf.cast(steps, tf.int64),
        x=tf.reshape(tf.gather(flat, tf.math.invert_permutation(places)), [steps, rows, channels]),
        cs_prev=zeros,
        h_prev=zeros,
        w=tf.concat([_in_the_ops_order(cell.kernel), _in_the_ops_order(cell.recurrent_kernel)], 0),
        wci=no_peephole,
        wcf=no_peephole,
        wco=no_peephole,
        b=_in_the_ops_order(cell.bias),
        forget_bias=0,
        cell_clip=-1,
    ).h
    states = tf.gather(tf.reshape(states, [-1, reader.units]), places)
    return tf.cast(tf.reshape(states, [rows, steps, reader.units]), inputs.dtype)


def _in_the_ops_order(weight: keras.Variable) -> tf.Tensor:
    admit, forget, candidate, emit = tf.split(tf.cast(weight.value, tf.float32), 4, axis=-1)
    return tf.concat([admit, candidate, forget, emit], -1)
