"""The state of training, from which it can go on exactly."""

import hashlib
import json
import math
import time
import zipfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import keras
import numpy as np
import tensorflow as tf

from sentiment_zoo.atomic import CHECKPOINT_NAME, replacing_file
from sentiment_zoo.errors import InputError
from sentiment_zoo.training.descent import Descent
from sentiment_zoo.training.devices import chiefs_value, in_cluster, is_chief, workers_agree

_SECONDS_BETWEEN_SAVES = 300  # within an epoch


@dataclass
class Progress:
    history: list[dict[str, float]] = field(default_factory=list)
    best_weights: list[np.ndarray] = field(default_factory=list)
    best_error: float = math.inf
    stale_epochs: int = 0
    steps_done: int = 0  # in the epoch under way
    loss: float = 0.0  # likewise


class Checkpoint:
    """With no folder, it keeps nothing.

    A checkpoint is ignored if it was made from other `inputs`, or from other first weights. Those
    cover everything that a model starts from: vectors, unlabelled texts and pretrained models.
    """

    def __init__(self, folder: str | Path | None, inputs: Any, untrained: keras.Model) -> None:
        self._path = None if folder is None else Path(folder, CHECKPOINT_NAME).expanduser()
        self._inputs = _digest(inputs)
        self._start = chiefs_value(_digest(untrained.get_weights()) if folder else 0)
        self._saved_at = time.monotonic()

    def save_if_due(self, progress: Progress, descent: Descent) -> None:
        if self._path and chiefs_value(time.monotonic() - self._saved_at) > _SECONDS_BETWEEN_SAVES:
            self.save(progress, descent)

    def save(self, progress: Progress, descent: Descent) -> None:
        if self._path is None:
            return
        # Variables are copied one at a time as they are written, which spares `bert` a gigabyte.
        state: list[Any] = descent.variables
        if in_cluster():  # Every worker must read them, in step.
            state = [variable.numpy() for variable in state]
        self._saved_at = time.monotonic()
        if not is_chief():
            return
        groups = [progress.best_weights, descent.averaged_weights, state]
        facts = {
            "fingerprint": [self._inputs, self._start],
            "progress": vars(progress) | {"best_weights": []},
            "group_sizes": list(map(len, groups)),
        }
        with replacing_file(self._path) as draft:
            np.savez(
                draft, *(array for group in groups for array in group), facts=json.dumps(facts)
            )

    def restore(self, progress: Progress, descent: Descent) -> bool:
        facts, arrays = self._read()
        if not workers_agree(str(self._inputs)):
            raise InputError("The workers have different rows or settings. Give each the same.")
        if not workers_agree(repr(facts)):
            raise InputError(f"Not every worker can read {self._path}. Use a shared folder.")
        if not facts:
            return False
        unread = iter(arrays)
        best, averaged, state = ([next(unread) for _ in range(n)] for n in facts["group_sizes"])
        vars(progress).update(facts["progress"], best_weights=best)
        descent.averaged_weights = averaged
        for variable, value in zip(descent.variables, state, strict=True):
            variable.assign(value)
        return True

    def _read(self) -> tuple[dict[str, Any], list[np.ndarray]]:
        if self._path is None:
            return {}, []
        try:
            with np.load(self._path, allow_pickle=False) as file:
                facts = json.loads(file["facts"].item())
                if facts["fingerprint"] != [self._inputs, self._start]:
                    return {}, []
                return facts, [file[f"arr_{index}"] for index in range(len(file) - 1)]
        except (FileNotFoundError, ValueError, KeyError, EOFError, zipfile.BadZipFile):
            return {}, []


def _digest(values: Any) -> int:
    """Hash nested values to a number small enough to pass between workers as a float."""
    digest = hashlib.sha256()
    for part in tf.nest.flatten(values, expand_composites=True):
        is_array = isinstance(part, np.ndarray | tf.Tensor)
        digest.update(np.ascontiguousarray(part).data if is_array else repr(part).encode())
    return int.from_bytes(digest.digest()[:6])
