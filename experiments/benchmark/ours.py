"""Our models through each interface, in the form that `Worker` times."""

import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

import sentiment_zoo as sz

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


def epoch(arch: str, rows: int | None = None) -> Callable[[], Any]:
    """An epoch over ChnSentiCorp's training rows, or over so many made of waimai's."""
    from sentiment_zoo.models import get_architecture
    from sentiment_zoo.training.descent import Descent
    from sentiment_zoo.training.trainer import build

    texts, labels = _made_up_rows(rows) if rows else corpus().train.as_pair()
    classifier = sz.SentimentClassifier(arch, validation_fraction=0)
    data, architecture = classifier.prepare(texts, labels), get_architecture(arch)
    scorer, examples = build(architecture, None, data, start=None)
    descent = Descent(scorer.network, examples, architecture, classifier._settings(), False)
    return lambda: descent.run_epoch(np.random.default_rng(0), advance=lambda _: None)


def _made_up_rows(count: int) -> tuple[list[str], list[int]]:
    """Each is the opening of one review and the ending of another, so that few repeat."""
    texts, labels = sz.data.load_corpus("waimai_10k").train.as_pair()
    pairs = np.random.default_rng(0).integers(len(texts), size=(count, 2))
    spliced = [texts[a][: len(texts[a]) // 2] + texts[b][len(texts[b]) // 2 :] for a, b in pairs]
    return spliced, [labels[last] for _, last in pairs]
