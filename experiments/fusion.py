"""The fusion models against the TF-IDF SVM, on six corpora and on few rows."""

from dataclasses import replace

import numpy as np

from sentiment_zoo.evaluation.reliability import calibration_error, reliability
from sentiment_zoo.studies import Entry, Protocol
from sentiment_zoo.studies.markup import Grid
from sentiment_zoo.studies.results import score
from sentiment_zoo.studies.runs import TEST

from . import protocols
from .launch import launch, publish, study

FEW_ROWS = 500
ENTRIES = [Entry("tfidf_svm"), Entry("fusion_cnn_small"), Entry("fusion_cnn")]
COLUMNS = ["corpus", "model", "extra data", "accuracy", "unseen", "calibration error"]


def table_rows(protocol: Protocol, entries: list[Entry]) -> list[list[str]]:
    trained = study(protocol, entries)
    rows = []
    for entry, runs in zip(entries, trained.run().values(), strict=True):
        scores = score(runs, trained.protocol)
        errors = [
            calibration_error(reliability(run.probabilities[TEST], protocol.truth, False))
            for run in runs
        ]
        extra = ["the preset"] * bool(entry.resolved()["start_from"]) + list(protocol.extras)
        accuracy = scores["accuracy"]
        spread = f" ± {100 * accuracy.spread:.1f}" if len(runs) > 1 else ""
        rows.append(
            [
                protocol.description,
                entry.name,
                ", ".join(extra) or "none",
                f"{100 * accuracy.value:.2f}{spread}",
                f"{100 * scores['unseen_accuracy'].value:.1f}",
                f"{np.mean(errors):.3f}",
            ]
        )
    return rows


def main() -> None:
    benchmarks = list(map(protocols.benchmark, protocols.BENCHMARKS))
    # The preset has seen no row of ChnSentiCorp, so here 500 rows are all that a model has of it.
    reviews = benchmarks[0]
    few = replace(
        reviews,
        description=f"{reviews.description}, {FEW_ROWS} rows",
        train=reviews.train.sample(FEW_ROWS),
        validation=None,
    )
    rows = [row for protocol in [*benchmarks, few] for row in table_rows(protocol, ENTRIES)]
    publish("fusion", "The fusion models, from the preset", [Grid(COLUMNS, rows)])


if __name__ == "__main__":
    launch(main)
