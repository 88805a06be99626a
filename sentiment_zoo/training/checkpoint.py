"""The state of training after its last whole epoch, from which it can go on exactly."""

import hashlib
import json
import math
import zipfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import tensorflow as tf

from sentiment_zoo.atomic import CHECKPOINT_NAME, replacing_file
from sentiment_zoo.errors import InputError
from sentiment_zoo.training.descent import Descent
from sentiment_zoo.training.devices import is_chief, workers_agree


@dataclass
class Progress:
    shuffler: np.random.Generator
    best_weights: list[np.ndarray]
    best_error: float = math.inf
    stale_epochs: int = 0
    history: list[dict[str, float]] = field(default_factory=list)


class Checkpoint:
    """With no folder, it keeps nothing. A checkpoint made with other `inputs` is ignored."""

    def __init__(self, folder: str | Path | None, inputs: Any) -> None:
        self._path = None if folder is None else Path(folder, CHECKPOINT_NAME).expanduser()
        digest = hashlib.sha256()
        for part in tf.nest.flatten(inputs, expand_composites=True):
            is_array = isinstance(part, np.ndarray | tf.Tensor)
            digest.update(np.ascontiguousarray(part).data if is_array else repr(part).encode())
        self._fingerprint = digest.hexdigest()

    def save(self, progress: Progress, descent: Descent) -> None:
        if self._path is None:
            return
        state = [variable.numpy() for variable in descent.variables]  # on every worker, in step
        if not is_chief():
            return
        facts = {
            "fingerprint": self._fingerprint,
            "shuffler": progress.shuffler.bit_generator.state,
            "scalars": [progress.best_error, progress.stale_epochs, progress.history],
        }
        arrays = [*progress.best_weights, *descent.averaged_weights, *state]
        with replacing_file(self._path) as draft:
            np.savez(draft, *arrays, facts=json.dumps(facts))

    def restore(self, progress: Progress, descent: Descent) -> bool:
        facts, arrays = self._read()
        if not workers_agree(self._fingerprint):
            raise InputError("The workers have different rows or settings. Give each the same.")
        if not workers_agree(repr(facts)):
            raise InputError(f"Not every worker can read {self._path}. Use a shared folder.")
        if not facts:
            return False
        count = len(progress.best_weights)
        progress.shuffler.bit_generator.state = facts["shuffler"]
        progress.best_error, progress.stale_epochs, progress.history = facts["scalars"]
        progress.best_weights, descent.averaged_weights = arrays[:count], arrays[count : 2 * count]
        for variable, value in zip(descent.variables, arrays[2 * count :], strict=True):
            variable.assign(value)
        return True

    def _read(self) -> tuple[dict[str, Any], list[np.ndarray]]:
        if self._path is None:
            return {}, []
        try:
            with np.load(self._path, allow_pickle=False) as file:
                facts = json.loads(file["facts"].item())
                if facts["fingerprint"] != self._fingerprint:
                    return {}, []
                return facts, [file[f"arr_{index}"] for index in range(len(file) - 1)]
        except (FileNotFoundError, ValueError, KeyError, EOFError, zipfile.BadZipFile):
            return {}, []
