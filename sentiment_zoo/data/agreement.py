"""Files in which several people labelled each row."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from sentiment_zoo.data.dataset import Dataset
from sentiment_zoo.data.labels import LabelSet
from sentiment_zoo.data.user_files import labelled_rows, open_texts
from sentiment_zoo.errors import InputError


class Agreement(NamedTuple):
    rows: int
    unanimous_rows: int
    fleiss_kappa: float

    def __str__(self) -> str:
        return (
            f"{self.unanimous_rows:,} of {self.rows:,} rows are unanimous "
            f"({self.unanimous_rows / self.rows:.1%}); Fleiss' kappa is {self.fleiss_kappa:.2f}."
        )


def read_unanimous(
    path: str | Path, label_columns: Sequence[str], text_column: str | None = None
) -> tuple[Dataset, Agreement]:
    """The rows on which all the label columns agree, and how often they do."""
    with open_texts(path, text_column, other_columns=label_columns) as table:
        columns, lines = table.whole()
    raters = sorted({columns.find(name, "--label_columns") for name in label_columns})
    if len(raters) < 2:
        raise InputError("Agreement needs at least two different label columns.")
    data = labelled_rows(table, columns, lines, raters)

    labels = LabelSet.of(data.labels, "single")
    votes = sum(
        labels.encode([[label] for label in column]) for column in zip(*data.labels, strict=True)
    )
    unanimous = np.max(votes, axis=1) == len(raters)
    agreed = Dataset(data.texts, [row[0] for row in data.labels]).where(unanimous)
    return agreed, Agreement(len(data), len(agreed), fleiss_kappa(np.asarray(votes, float)))


def fleiss_kappa(votes: np.ndarray) -> float:
    """Agreement beyond chance, from each row's count of votes per class."""
    raters = votes[0].sum()
    observed = (votes * (votes - 1)).sum(axis=1).mean() / (raters * (raters - 1))
    by_chance = np.square(votes.mean(axis=0) / raters).sum()
    return float((observed - by_chance) / (1 - by_chance))
