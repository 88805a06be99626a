"""From a request for devices, or a cluster in `TF_CONFIG`, to a `tf.distribute` strategy."""

import functools
import os
import zlib
from collections.abc import Sequence

import tensorflow as tf

from sentiment_zoo.errors import InputError

Devices = int | Sequence[str] | None


def strategy_for(devices: Devices) -> tf.distribute.Strategy:
    """None is every visible GPU; a number is that many GPUs; or names such as `["CPU:0"]`."""
    if cluster := _cluster():
        if devices is not None:
            raise InputError("With TF_CONFIG set, each worker uses every GPU that it can see.")
        return cluster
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


def in_cluster() -> bool:
    return _cluster() is not None


def is_chief() -> bool:
    """Whether this process is the one that writes. Alone, it is."""
    cluster = _cluster()
    return cluster is None or cluster.extended.should_checkpoint


def chiefs_value(value: float) -> float:
    return _from_every_worker(value)[0]


def workers_agree(text: str) -> bool:
    return len(set(_from_every_worker(zlib.crc32(text.encode())))) == 1


def _from_every_worker(value: float) -> list[float]:
    """The chief's comes first."""
    cluster = _cluster()
    if cluster is None:
        return [value]
    own = cluster.experimental_distribute_values_from_function(
        lambda _: tf.constant([value], tf.float64)
    )
    return cluster.gather(own, axis=0).numpy().tolist()


@functools.cache
def _cluster() -> tf.distribute.Strategy | None:
    """Waits until every worker has started."""
    if not os.environ.get("TF_CONFIG"):
        return None
    try:
        resolver = tf.distribute.cluster_resolver.TFConfigClusterResolver()
        tasks = resolver.cluster_spec().as_dict()
        if len(tasks.get("chief", []) + tasks.get("worker", [])) < 2:
            return None
        return tf.distribute.MultiWorkerMirroredStrategy(resolver)
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise InputError(f"TF_CONFIG does not describe a cluster of workers: {error}") from error
    except RuntimeError as error:
        raise InputError("With TF_CONFIG set, train before any other use of TensorFlow.") from error
