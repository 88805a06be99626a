"""A study's runs, reduced to figures."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from sentiment_zoo.data.metrics import positive_class
from sentiment_zoo.evaluation.bootstrap import Estimate, estimate
from sentiment_zoo.studies.protocol import Protocol
from sentiment_zoo.studies.runs import TEST, Run
from sentiment_zoo.studies.study import Runs

Scores = dict[str, Estimate]


def score(runs: list[Run], protocol: Protocol) -> Scores:
    """The four metrics, then `NAME_accuracy` for each subset and rewrite of the test rows."""
    truth = protocol.truth

    def chosen(texts: str) -> list[np.ndarray]:
        return [protocol.labels.choose(run.probabilities[texts]) for run in runs]

    scores = estimate(truth, chosen(TEST), positive_class(protocol.labels))
    for name, rows in {"unseen": protocol.unseen, **protocol.subsets}.items():
        if rows.any():
            scores[f"{name}_accuracy"] = estimate(
                truth[rows], [marks[rows] for marks in chosen(TEST)]
            )["accuracy"]
    for name in protocol.rewrites:
        scores[f"{name}_accuracy"] = estimate(truth, chosen(name))["accuracy"]
    return scores


def as_frame(runs: Runs, scores: dict[str, Scores]) -> pd.DataFrame:
    """A row per model. Scores are fractions, and times are medians over seeds."""

    def cells(name: str) -> Iterator[tuple[str, float]]:
        for metric, found in scores[name].items():
            yield metric, found.value
        for metric, found in scores[name].items():
            yield from zip((f"{metric}_low", f"{metric}_high"), found.interval, strict=True)
            yield f"{metric}_std", found.spread
        for fact in ("parameters", "multiply_adds"):
            yield fact, round(np.mean([getattr(run, fact) for run in runs[name]]))
        yield "epochs", float(np.mean([len(run.history) for run in runs[name]]))
        for fact in ("word2vec_seconds", "train_seconds", "score_seconds"):
            yield fact, float(np.median([getattr(run, fact) for run in runs[name]]))

    return pd.DataFrame([{"model": name, **dict(cells(name))} for name in runs])
