"""Table 3 on a user's own rows, ending in a recommendation and a saved model."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from sentiment_zoo.classifier import load
from sentiment_zoo.data import Dataset, Splits
from sentiment_zoo.data.fingerprints import among
from sentiment_zoo.errors import InputError
from sentiment_zoo.saving import check_destination, locate, read_seen_rows
from sentiment_zoo.studies.protocol import Entry, Protocol
from sentiment_zoo.studies.report import Report
from sentiment_zoo.studies.study import Study

TABLE3_NETWORKS = ["cnn", "rnn", "lstm", "bilstm", "text_cnn", "separable_cnn"]
DEFAULT_MODELS = [*TABLE3_NETWORKS, "tfidf_svm", "fusion_cnn_small", "fusion_cnn"]

_TEST_SHARE, _VALIDATION_SHARE = 0.2, 0.15
_MIN_HELD_OUT = 10
_MARKER = ".sentiment-zoo-comparison"


def compare(
    data: Dataset | Splits,
    folder: Path,
    models: Sequence[str] | None,
    seeds: int,
    max_epochs: int | None,
) -> dict[str, Any]:
    """Prints and writes the tables. The winner is chosen on validation rows, never on the test."""
    entries = [Entry(name) for name in dict.fromkeys(models or DEFAULT_MODELS)]
    study = Study(_protocol(data, entries), entries, seeds, max_epochs, folder, keep_models=True)
    study.config()  # A misspelled name should fail before the folder is made.
    _claim(folder)
    report = Report("comparison", "Models compared on your data", study)
    report.publish()

    errors = {
        name: [run.validation_scores["brier"] for run in runs] for name, runs in report.runs.items()
    }
    best = min(errors, key=lambda name: np.mean(errors[name]))
    seed = int(np.argmin(errors[best]))
    load(study.model_folder(Entry(best), seed)).save(folder / "model")
    print(_recommendation(report, best))
    print(f"Saved it in {folder / 'model'}")
    scores = {
        name: {
            metric: {"value": one.value, "interval": one.interval} for metric, one in found.items()
        }
        for name, found in report.scores.items()
    }
    return {"recommended": best, "model": str(folder / "model"), "scores": scores}


def _protocol(data: Dataset | Splits, entries: Sequence[Entry]) -> Protocol:
    """A corpus keeps its own test rows, and its validation rows if it has any."""
    uses_preset = any(entry.resolved()["start_from"] for entry in entries)
    learned = read_seen_rows(locate(None)) if uses_preset else None
    corpus = data if isinstance(data, Splits) else Splits(*_split(data, _TEST_SHARE, learned))
    train, validation = corpus.train, corpus.validation
    if validation is None:
        train, validation = _split(train, _VALIDATION_SHARE, learned)
    description = f"With {len(validation):,} rows for validation"
    return Protocol(description, train, corpus.test, validation)


def _split(data: Dataset, share: float, learned: np.ndarray | None) -> tuple[Dataset, Dataset]:
    """No row of the preset's is held out: it would flatter the models that start from there."""
    barred = None if learned is None else among(data.texts, learned)
    rest, held = data.split(share, seed=0, barred=barred)
    if len(held) < _MIN_HELD_OUT:
        raise InputError(
            "There are too few rows to compare models on: that takes about 100 different texts "
            "that the preset was not trained on. `train` works with fewer."
        )
    return rest, held


def _claim(folder: Path) -> None:
    if folder.is_dir() and any(folder.iterdir()) and not (folder / _MARKER).exists():
        raise InputError(f"{folder} holds other files. Choose a new or empty folder.")
    check_destination(folder / "model")
    folder.mkdir(parents=True, exist_ok=True)
    (folder / _MARKER).touch()


def _recommendation(report: Report, best: str) -> str:
    accuracy = report.scores[best]["accuracy"]
    gaps = {name: (accuracy - one["accuracy"]).interval for name, one in report.scores.items()}
    level = [name for name, (low, high) in gaps.items() if name != best and low <= 0 <= high]
    ahead = [name for name, (_, high) in gaps.items() if high < 0]
    low, high = accuracy.interval
    return (
        f"Recommended: {best}, which had the best Brier score on the validation rows. "
        f"Its test accuracy is {accuracy.value:.1%} ({low:.1%} to {high:.1%})."
        + f" The test rows cannot tell it from {', '.join(level)}." * bool(level)
        + f" On them it trails {', '.join(ahead)}." * bool(ahead)
    )
