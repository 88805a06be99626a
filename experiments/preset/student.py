"""Rebuild the preset `general`, in place, and measure it for its model card."""

from pathlib import Path

import numpy as np
from absl import flags

import sentiment_zoo as sz
from sentiment_zoo import saving
from sentiment_zoo.data import load_corpus
from sentiment_zoo.data.same_text import text_key
from sentiment_zoo.evaluation.assessment import assess
from sentiment_zoo.studies.markup import Grid
from sentiment_zoo.training import TrainingSet

from . import preset_rows, protocols
from .launch import OUT, QUICK, launch, publish

SCORE_ONLY = flags.DEFINE_bool("score_only", False, "Measure the preset as it stands.")

NAMES = {0: "negative", 1: "positive"}
MAX_BYTES = 12_000_000
_QUICK_ROWS = 2_000
_LEVELS = 127  # on each side of zero


def build(folder: Path) -> None:
    rows = preset_rows.labelled()
    # Split first, because the made-up sentences quote the rows that they are made from.
    rows, held = (rows.sample(_QUICK_ROWS) if QUICK.value else rows).split(0.04, 0, text_key)
    extras = preset_rows.extras(rows, Path(OUT.value), list(NAMES.values()))
    data = TrainingSet.prepare(
        *protocols.relabelled(rows, NAMES).as_pair(),
        validation=protocols.relabelled(held, NAMES).as_pair(),
        unlabelled=None if QUICK.value else preset_rows.unlabelled(),
        **extras,
    )
    classifier = sz.SentimentClassifier(max_epochs=preset_rows.EPOCHS, batch_size=128)
    classifier.set_params(**preset_rows.RECIPE.resolved()).fit_prepared(data)
    for weight in classifier.model_.trainable_weights:
        weight.assign(coarsened(weight.numpy()))
    # So that `sz.load("general").fit(...)` fine-tunes, with the defaults.
    classifier.set_params(**sz.SentimentClassifier().get_params()).save(folder)
    saving.write_folder(folder, saving.read_folder(folder), compress=True)


def coarsened(weights: np.ndarray) -> np.ndarray:
    """Rounded to a few hundred values, which compress to about a byte each."""
    step = 2 ** np.ceil(np.log2(np.abs(weights).max() / _LEVELS / 2 + 1e-12))
    return np.round(weights / step) * step + 0.0  # The sum turns -0 into 0.


def main() -> None:
    folder = Path(OUT.value, "general") if QUICK.value else saving.locate("general")
    if not SCORE_ONLY.value:
        build(folder)
    size = sum(path.stat().st_size for path in folder.iterdir())
    if size > MAX_BYTES:
        raise sz.InputError(f"The preset takes {size:,} bytes; the limit is {MAX_BYTES:,}.")

    classifier = sz.load(folder)
    tests = {name: (len(one.train), one.test) for name, one in preset_rows.domains().items()}
    tests["ChnSentiCorp"] = 0, load_corpus("chnsenticorp").test
    rows = []
    for name, (trained, test) in tests.items():
        named = protocols.relabelled(test, NAMES)
        found = assess(classifier.predict_proba(test.texts), named, classifier.labels_)
        scores = f"{100 * found['accuracy']:.1f}", f"{found['calibration_error']:.3f}"
        rows.append([name, f"{trained:,}", f"{len(test):,}", *scores])
    grid = Grid(["domain", "training rows", "test rows", "accuracy", "calibration error"], rows)
    publish("preset", "The preset general", [grid, f"It takes {size / 1e6:.1f} MB."])


if __name__ == "__main__":
    launch(main)
