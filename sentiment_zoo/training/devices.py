"""From a request for devices to a `tf.distribute` strategy."""

import functools
from collections.abc import Sequence

import tensorflow as tf

from sentiment_zoo.errors import InputError

Devices = int | Sequence[str] | None


def strategy_for(devices: Devices) -> tf.distribute.Strategy:
    """None is every visible GPU; a number is that many GPUs; or names such as `["CPU:0"]`."""
    gpus = [device.name for device in tf.config.list_logical_devices("GPU")]
    if devices is None:
        return _mirrored(tuple(gpus)) if len(gpus) > 1 else tf.distribute.get_strategy()
    if isinstance(devices, int):
        if not 0 <= devices <= len(gpus):
            raise InputError(f"Asked for {devices} GPUs, but TensorFlow sees {len(gpus)}.")
        return _mirrored(tuple(gpus[:devices]) or ("CPU:0",))
    present = [device.name.removeprefix("/device:") for device in tf.config.list_logical_devices()]
    names = tuple(name.upper().removeprefix("/").removeprefix("DEVICE:") for name in devices)
    if not names or not set(names) <= set(present):
        raise InputError(f"Asked for the devices {devices!r}, but TensorFlow sees {present}.")
    return _mirrored(names)


@functools.cache  # TensorFlow fails on a second strategy over the same devices.
def _mirrored(names: tuple[str, ...]) -> tf.distribute.Strategy:
    # The default collectives can fail on embedding gradients, whose sizes differ among devices.
    return tf.distribute.MirroredStrategy(names, tf.distribute.ReductionToOneDevice())
