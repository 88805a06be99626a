"""Our models through each interface, in the form that `Worker` times."""

import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

import sentiment_zoo as sz
from sentiment_zoo.data import Dataset

from .peers import Predict, corpus
from .worker import peak_megabytes

_REQUEST_TEXTS, _CALLERS = 1_000, 2


def in_python(model: str | Path) -> Predict:
    return sz.load(model).predict


def as_export(folder: Path) -> Predict:
    """With plain TensorFlow, in requests of 1,000 texts from two callers."""
    import tensorflow as tf

    model, pool = tf.saved_model.load(str(folder)), ThreadPoolExecutor(_CALLERS)

    def request(texts: list[str]) -> np.ndarray:
        return model.signatures["serving_default"](text=tf.constant(texts))["label"].numpy()

    def predict(texts: list[str]) -> np.ndarray:
        parts = [texts[at : at + _REQUEST_TEXTS] for at in range(0, len(texts), _REQUEST_TEXTS)]
        return np.concatenate(list(pool.map(request, parts))) if parts[1:] else request(texts)

    return predict


class Usage(NamedTuple):
    seconds: float
    megabytes: float


def command(*arguments: object) -> Usage:
    """Of a whole run of the command line, start-up included."""
    words = [sys.executable, "-m", "sentiment_zoo", *map(str, arguments)]
    started, peak = time.perf_counter(), 0.0
    with subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None:
            peak = max(peak, peak_megabytes(process.pid))
            time.sleep(0.02)
    if process.returncode:
        raise sz.InputError(f"This command failed: {' '.join(words)}")
    return Usage(time.perf_counter() - started, peak)


def untrained(arch: str) -> Predict:
    """Return a model as it is before training, which scores no slower and no faster."""
    scorer, _ = _built(arch, corpus().train.sample(10))
    return lambda texts: scorer.probabilities(texts).argmax(axis=1)


def epoch(arch: str, rows: Dataset | int | None = None) -> Callable[[], Any]:
    """Return an epoch over these rows, or so many made of waimai's; by default ChnSentiCorp's."""
    from sentiment_zoo.training import TrainingSettings
    from sentiment_zoo.training.descent import Descent
    from sentiment_zoo.training.examples import training_examples

    if isinstance(rows, int):
        rows = Dataset(*_made_up_rows(rows))
    scorer, data = _built(arch, rows or corpus().train)
    recipe, settings = sz.models.get_architecture(arch).recipe, TrainingSettings()
    descent = Descent(scorer, training_examples(data, scorer), recipe, settings)
    return lambda: list(descent.run_epoch(1))


def _built(arch: str, rows: Dataset) -> tuple[Any, Any]:
    """Return a new scorer, and its training set."""
    from sentiment_zoo.models.precision import gains_from_bfloat16
    from sentiment_zoo.training.trainer import build

    data = sz.SentimentClassifier(arch, validation_fraction=0).prepare(*rows.as_pair())
    scorer = build(sz.models.get_architecture(arch), None, data)
    return replace(scorer, bfloat16=gains_from_bfloat16(scorer.network.model)), data


def _made_up_rows(count: int) -> tuple[list[str], list[int]]:
    """Each is the opening of one review and the ending of another, so that few repeat."""
    texts, labels = sz.data.load_corpus("waimai_10k").train.as_pair()
    pairs = np.random.default_rng(0).integers(len(texts), size=(count, 2))
    spliced = [texts[a][: len(texts[a]) // 2] + texts[b][len(texts[b]) // 2 :] for a, b in pairs]
    return spliced, [labels[last] for _, last in pairs]
