from typing import Any

import keras

from sentiment_zoo.layers.common import Shape, Tensor, positive_int, serializable

_CELLS = {"rnn": keras.layers.SimpleRNN, "lstm": keras.layers.LSTM, "gru": keras.layers.GRU}


@serializable
class Recurrent(keras.layers.Layer):
    """Keras's recurrent layers, returning every step and passing their mask on.

    On their own they drop it (as of Keras 3.16), and padding then reaches whatever follows.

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
        forwards, *backwards = (reader(inputs, mask=mask) for reader in self.readers)
        return keras.ops.concatenate([forwards, *(states[:, ::-1] for states in backwards)], -1)

    def compute_output_shape(self, input_shape: Shape) -> Shape:
        return (*input_shape[:-1], self.units * len(self.readers))

    def get_config(self) -> dict[str, Any]:
        return super().get_config() | {
            "cell": self.cell,
            "units": self.units,
            "bidirectional": self.bidirectional,
        }
