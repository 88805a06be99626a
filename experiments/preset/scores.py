"""Score the presets, or any model of their three classes, for the model card."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
from absl import flags

import sentiment_zoo as sz
from sentiment_zoo.data import Dataset
from sentiment_zoo.data.metrics import summarize
from sentiment_zoo.saving import list_presets
from sentiment_zoo.studies.markup import Grid

from .. import behaviour_suite
from ..launch import launch, publish
from .corpora import NEUTRAL
from .evaluation_rows import left_out_domains, unseen_panel
from .lessons import LABELS

MODELS = flags.DEFINE_multi_string("model", list_presets(), "Presets or model folders.")
ROWS = flags.DEFINE_integer("rows", None, "Score at most this many rows of each corpus.")
DEVELOPMENT = flags.DEFINE_bool("development", False, "Score only what may guide choices.")


def polarity(probabilities: np.ndarray, rows: Dataset) -> float:
    """Return the mean recall of the negative and the positive rows, choosing between those two."""
    truth = LABELS.encode([[label] for label in rows.labels])[:, ::2] > 0
    polar = truth.any(axis=1)
    chosen = LABELS.select([0, 2]).choose(probabilities[:, ::2])
    return float(summarize(truth[polar], chosen[polar], np.ones(polar.sum()))["recall"])


def macro_f1(probabilities: np.ndarray, rows: Dataset) -> float:
    truth = LABELS.encode([[label] for label in rows.labels]) > 0
    return float(summarize(truth, LABELS.choose(probabilities), np.ones(len(rows)))["f1"])


def corpus_grid(
    title: str, corpora: Mapping[str, Dataset], models: Mapping[str, sz.SentimentClassifier]
) -> Grid:
    """Give each model's polarity on each corpus, and in brackets its three-class macro-F1."""

    def cell(polar: float, f1: float) -> str:
        return f"{100 * polar:.1f}" + ("" if np.isnan(f1) else f" ({100 * f1:.1f})")

    def scores(model: sz.SentimentClassifier, rows: Dataset) -> tuple[float, float]:
        probabilities = model.predict_proba(rows.texts)
        f1 = macro_f1(probabilities, rows) if NEUTRAL in rows.labels else np.nan
        return polarity(probabilities, rows), f1

    samples = {name: rows.sample(ROWS.value or len(rows)) for name, rows in corpora.items()}
    found = np.array(
        [[scores(model, rows) for model in models.values()] for rows in samples.values()]
    )
    table = [
        [name, f"{len(rows):,}", *(cell(*pair) for pair in pairs)]
        for (name, rows), pairs in zip(samples.items(), found, strict=True)
    ]
    means = ["mean", "", *(cell(*pair) for pair in np.nanmean(found, axis=0))]
    return Grid([title, "rows", *models], [*table, means])


def behaviour_grid(part: str, models: Mapping[str, sz.SentimentClassifier]) -> Grid:
    rates = [
        behaviour_suite.pass_rates(model.predict_proba(behaviour_suite.TEXTS), part)
        for model in models.values()
    ]
    rows = [
        [kind.replace("_", " "), *(f"{100 * one[kind]:.1f}" for one in rates)] for kind in rates[0]
    ]
    return Grid([f"behaviours, {part} part", *models], rows)


def main() -> None:
    models = {Path(model).name: sz.load(model) for model in MODELS.value}
    document = [
        corpus_grid("domain left out", left_out_domains(), models),
        behaviour_grid("development", models),
    ]
    if not DEVELOPMENT.value:
        document += [
            corpus_grid("unseen panel", unseen_panel(), models),
            behaviour_grid("test", models),
        ]
    publish("preset", "Polarity, with three-class macro-F1 in brackets", document)


if __name__ == "__main__":
    launch(main)
