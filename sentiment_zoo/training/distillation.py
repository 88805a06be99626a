"""A teacher's opinion of texts, as soft labels in the student's order of classes."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from sentiment_zoo.data.labels import LabelSet
from sentiment_zoo.data.user_files import open_texts
from sentiment_zoo.errors import InputError
from sentiment_zoo.files.label_spelling import label_key
from sentiment_zoo.files.names import PROBABILITY_PREFIX
from sentiment_zoo.files.writing import from_inert_cell

Teacher = Any  # an object with `predict_proba`, or the path of a file of soft labels


def soft_labels(teacher: Teacher, texts: Sequence[str], labels: LabelSet) -> dict[str, np.ndarray]:
    """By text. An object is asked about `texts`, and a file brings its own."""
    if isinstance(teacher, str | Path):
        texts, classes, probabilities = _read(Path(teacher).expanduser())
    elif hasattr(teacher, "predict_proba"):
        texts = list(dict.fromkeys(texts))
        classes = list(getattr(teacher, "classes_", labels.classes))
        probabilities = np.asarray(teacher.predict_proba(texts), np.float32)
    else:
        raise InputError(
            f"A teacher has predict_proba, or is a file; got a {type(teacher).__name__}."
        )

    keys, wanted = list(map(label_key, classes)), list(map(label_key, labels.classes))
    if set(keys) != set(wanted):
        raise InputError(
            f"The teacher's classes are {list(map(str, classes))}, but the rows' are "
            f"{labels.names}. Give them the same names."
        )
    if probabilities.shape != (len(texts), len(keys)):
        raise InputError(
            f"The teacher gave an array of shape {probabilities.shape} for {len(texts):,} texts "
            f"and {len(keys)} classes."
        )
    in_range = ((probabilities >= 0) & (probabilities <= 1)).all()
    if not (in_range and (labels.multi_label or np.allclose(probabilities.sum(1), 1, atol=0.02))):
        raise InputError("The teacher's outputs must be probabilities, from 0 to 1, that sum to 1.")
    return dict(zip(texts, probabilities[:, list(map(keys.index, wanted))], strict=True))


def _read(path: Path) -> tuple[list[str], list[str], np.ndarray]:
    with open_texts(path) as table:
        whole, _ = table.whole()
    columns = {
        name.removeprefix(PROBABILITY_PREFIX): cells
        for name, cells in zip(whole.names, whole.cells, strict=True)
        if name.startswith(PROBABILITY_PREFIX)
    }
    if not columns:
        raise InputError(f"{path} needs a column {PROBABILITY_PREFIX}CLASS for each class.")
    # `predict` gives no probabilities to a row that has nothing to read.
    pairs = zip(whole.cells[table.text_column], zip(*columns.values(), strict=True), strict=True)
    rows = {from_inert_cell(text): row for text, row in pairs if any(row)}
    try:
        probabilities = np.array(list(rows.values()), np.float32)
    except ValueError as error:
        raise InputError(f"{path} has a probability that is not a number: {error}") from error
    return list(rows), list(columns), probabilities
