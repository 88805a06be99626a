"""Where bfloat16 is faster than float32."""

import functools
import os
from pathlib import Path

import keras
import tensorflow as tf

from sentiment_zoo.layers import BertEncoder

_MIN_WIDTH = 256  # In a narrower network, the casts cost what the products save.
_MIN_GPU_CAPABILITY = (8, 0)


def gains_from_bfloat16(model: keras.Model) -> bool:
    """Return whether this model, on this machine, runs faster in bfloat16."""
    is_wide = any(
        isinstance(layer, BertEncoder) and layer.width >= _MIN_WIDTH for layer in model.layers
    )
    return is_wide and _multiplies_bfloat16()


@functools.cache
def _multiplies_bfloat16() -> bool:
    if gpus := tf.config.get_visible_devices("GPU"):
        details = tf.config.experimental.get_device_details(gpus[0])
        return details.get("compute_capability", (0, 0)) >= _MIN_GPU_CAPABILITY
    cpu = Path("/proc/cpuinfo")
    uses_onednn = os.environ.get("TF_ENABLE_ONEDNN_OPTS") != "0"
    return uses_onednn and cpu.is_file() and "avx512_bf16" in cpu.read_text()
