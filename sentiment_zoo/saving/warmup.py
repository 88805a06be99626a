"""TF Serving's warm-up file, written without depending on its client library."""

from collections.abc import Sequence
from pathlib import Path

import tensorflow as tf


def write_warmup_request(path: Path, signature: str, input_name: str, texts: Sequence[str]) -> None:
    """One `PredictionLog` record. Field numbers are those of TF Serving's `.proto` files."""
    tensor = tf.make_tensor_proto([text.encode() for text in texts], tf.string)
    model_spec = _field(3, signature.encode())
    input_entry = _field(1, input_name.encode()) + _field(2, tensor.SerializeToString())
    predict_request = _field(1, model_spec) + _field(2, input_entry)
    with tf.io.TFRecordWriter(str(path)) as writer:
        writer.write(_field(6, _field(1, predict_request)))


def _field(number: int, content: bytes) -> bytes:
    """A length-delimited protocol buffer field."""
    return _varint(number << 3 | 2) + _varint(len(content)) + content


def _varint(value: int) -> bytes:
    return bytes([value]) if value < 0x80 else bytes([value & 0x7F | 0x80]) + _varint(value >> 7)
