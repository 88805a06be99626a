"""The preset's recipe on domains that it never saw, beside an SVM trained on the same rows."""

from pathlib import Path

import numpy as np
from absl import flags

from sentiment_zoo.studies import Entry, Protocol
from sentiment_zoo.studies.markup import Grid
from sentiment_zoo.studies.results import score

from . import preset_rows
from .launch import OUT, launch, publish, study

ROWS = flags.DEFINE_integer("rows", 30_000, "How many of the other domains' rows to train on.")

ENTRIES = [Entry("tfidf_svm"), preset_rows.RECIPE]


def accuracies(left_out: str) -> list[float]:
    rows = preset_rows.labelled(without=left_out).sample(ROWS.value)
    extras = preset_rows.extras(rows, Path(OUT.value), [0, 1])
    protocol = Protocol(left_out, rows, preset_rows.domains()[left_out].test, extras=extras)
    runs = study(protocol, ENTRIES, preset_rows.EPOCHS).run()
    return [100 * score(runs[entry.name], protocol)["accuracy"].value for entry in ENTRIES]


def main() -> None:
    found = {name: accuracies(name) for name in preset_rows.domains()}
    found["mean"] = np.mean(list(found.values()), axis=0).tolist()
    rows = [
        [name, f"{svm:.1f}", f"{ours:.1f}", f"{ours - svm:+.1f}"]
        for name, (svm, ours) in found.items()
    ]
    grid = Grid(["domain left out", *(entry.name for entry in ENTRIES), "gain"], rows)
    publish("preset-transfer", f"Trained on {ROWS.value:,} rows of the other domains", [grid])


if __name__ == "__main__":
    launch(main)
