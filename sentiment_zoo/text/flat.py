"""Helpers for a batch held as one flat array of code points, its texts laid end to end.

Nothing is padded, so the cost of a batch is the sum of its texts' costs.
"""

import tensorflow as tf

# Closes every text, so that no word, pattern or run reaches into the next one.
END = ord("\n")
SPACE = ord(" ")

_OPEN, _CLOSE = 1, 2


def positions_of(flags: tf.Tensor) -> tf.Tensor:
    return tf.cast(tf.reshape(tf.where(flags), [-1]), tf.int32)


def positions_within(starts: tf.Tensor, ends: tf.Tensor) -> tf.Tensor:
    """Every position of every span; `ends` are exclusive."""
    return tf.raw_ops.RaggedRange(starts=starts, limits=ends, deltas=1).rt_dense_values


def before(flags: tf.Tensor) -> tf.Tensor:
    """The flag one position to the left; false at the first."""
    return tf.pad(flags, [[1, 0]])[:-1]


def after(flags: tf.Tensor) -> tf.Tensor:
    """The flag one position to the right; false at the last."""
    return tf.pad(flags, [[0, 1]])[1:]


def put(values: tf.Tensor, positions: tf.Tensor, updates: tf.Tensor | int) -> tf.Tensor:
    """`values`, with `updates` (one each, or one for all) written at `positions`."""
    updates = tf.broadcast_to(tf.cast(updates, values.dtype), tf.shape(positions))
    return tf.tensor_scatter_nd_update(values, positions[:, None], updates)


def spans_from(begins: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
    """The starts and ends of the spans that tile an array, given where each begins."""
    bounds = positions_of(tf.pad(begins, [[0, 1]], constant_values=True))
    return bounds[:-1], bounds[1:]


def to_strings(codes: tf.Tensor, bounds: tf.Tensor) -> tf.Tensor:
    """One string for each stretch between neighbouring bounds."""
    return tf.raw_ops.UnicodeEncode(
        input_values=codes, input_splits=bounds, output_encoding="UTF-8"
    )


def find_matches(codes: tf.Tensor, pattern: str) -> tuple[tf.Tensor, tf.Tensor]:
    """The starts and ends of a regular expression's matches. `codes` must not hold 1 or 2.

    TensorFlow's regular expressions give no positions, so each match is bracketed with those two
    control codes, and the brackets are looked for.
    """
    text = to_strings(codes, tf.stack([0, tf.size(codes)]))
    bracketed = tf.strings.regex_replace(text, pattern, f"{chr(_OPEN)}\\0{chr(_CLOSE)}")
    marked = tf.raw_ops.UnicodeDecode(input=bracketed, input_encoding="UTF-8").char_values
    brackets = positions_of((marked == _OPEN) | (marked == _CLOSE))
    bounds = brackets - tf.range(tf.size(brackets))
    return bounds[0::2], bounds[1::2]
