"""The preset's recipe on domains that it never saw, beside an SVM trained on the same rows."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from absl import flags

from sentiment_zoo.studies import Entry, Protocol
from sentiment_zoo.studies.markup import Grid
from sentiment_zoo.studies.results import score
from sentiment_zoo.text.normalization import spelling

from . import preset_rows
from .launch import OUT, launch, publish, study

ROWS = flags.DEFINE_integer("rows", 20_000, "How many of the other domains' rows to train on.")

SVM = Entry("tfidf_svm")
COLUMNS = ["tfidf_svm", "tfidf_svm, with the made-up phrases", "the preset's recipe"]


def accuracies(left_out: str) -> list[float]:
    rows, held = preset_rows.labelled(without=left_out).sample(ROWS.value).split(0.1, 0, spelling)
    extras = preset_rows.extras(rows, Path(OUT.value), [0, 1])
    plain = Protocol(left_out, rows, preset_rows.domains()[left_out].test, validation=held)
    runs = [
        *study(plain, [SVM]).run().values(),
        *study(replace(plain, extras=extras), [SVM, preset_rows.RECIPE], preset_rows.EPOCHS)
        .run()
        .values(),
    ]
    return [100 * score(one, plain)["accuracy"].value for one in runs]


def main() -> None:
    found = {name: accuracies(name) for name in preset_rows.domains()}
    found["mean"] = np.mean(list(found.values()), axis=0).tolist()
    rows = [
        [name, *(f"{one:.1f}" for one in (*svms, ours)), f"{ours - max(svms):+.1f}"]
        for name, (*svms, ours) in found.items()
    ]
    grid = Grid(["domain left out", *COLUMNS, "gain on the better SVM"], rows)
    publish("preset-transfer", f"Trained on {ROWS.value:,} rows of the other domains", [grid])


if __name__ == "__main__":
    launch(main)
