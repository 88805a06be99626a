"""Users' labels, of any type, to and from the target matrix that models learn."""

import functools
import logging
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from sentiment_zoo.data.polarities import polarities_of
from sentiment_zoo.data.texts import as_python_column, is_missing
from sentiment_zoo.errors import InputError
from sentiment_zoo.files.label_spelling import label_key

logger = logging.getLogger(__name__)

MAX_CLASSES = 1_000

# One label a row; a list of labels a row; or a row of zeros and ones.
LabelForm = Literal["single", "lists", "indicators"]


def as_label_rows(labels: Any) -> tuple[list[list[Any]], LabelForm]:
    """Each row's labels as a list, empty where a label is missing, and the form they came in."""
    if isinstance(labels, str) or not np.iterable(labels):
        raise InputError(f"Expected one label per text, but got a {type(labels).__name__}.")
    labels = as_python_column(labels)
    if hasattr(labels, "toarray"):
        labels = labels.toarray()
    if len(getattr(labels, "shape", ())) == 2:
        labels = np.asarray(labels).tolist()
    rows = labels.to_list() if hasattr(labels, "to_list") else list(labels)
    several = [isinstance(row, list | tuple | set | frozenset | np.ndarray) for row in rows]
    rows = [list(row) if many else [row] for row, many in zip(rows, several, strict=True)]
    widths = {len(row) for row in rows}
    if len(widths) == 1 and min(widths) > 1 and _only_flags(rows):
        return [np.flatnonzero(row).tolist() for row in rows], "indicators"
    form: LabelForm = "single" if widths <= {1} else "lists"
    return [[label for label in row if not is_missing(label)] for row in rows], form


def _only_flags(rows: list[list[Any]]) -> bool:
    return all(not is_missing(value) and value in (0, 1) for row in rows for value in row)


@dataclass(frozen=True)
class LabelSet:
    """The classes of one task, in the order of a model's outputs.

    Attributes:
        priorities: What each class's odds are multiplied by when labels are chosen, if not 1.
    """

    classes: np.ndarray
    form: LabelForm = "single"
    priorities: Sequence[float] | None = None

    @classmethod
    def of(cls, rows: Sequence[Sequence[Any]], form: LabelForm) -> Self:
        """The classes in these rows, sorted, each under its most common spelling."""
        found = _distinct(rows)
        if len(found) < 2:
            raise InputError(f"Training needs at least two classes, but found only {found}.")
        return cls(class_array(_sorted(found)), form)

    def including(self, rows: Sequence[Sequence[Any]]) -> Self:
        """These classes, followed by any others in the rows."""
        others = [label for label in _distinct(rows) if label_key(label) not in self._columns]
        return type(self)(class_array([*self.classes, *others]), self.form)

    @property
    def multi_label(self) -> bool:
        return self.form != "single"

    @property
    def names(self) -> list[str]:
        return [str(label) for label in self.classes]

    @property
    def class_priorities(self) -> np.ndarray:
        return np.array(self.priorities or [1] * len(self.classes), np.float32)

    @property
    def thresholds(self) -> np.ndarray:
        """With several labels a row, the probability above which each class is predicted."""
        return 1 / (1 + self.class_priorities)

    def columns_of(self, classes: Sequence[Any]) -> list[int]:
        """Return the columns of these classes, in the model's order."""
        columns = np.flatnonzero(self.encode([classes])[0]).tolist()
        if len(columns) < (1 if self.multi_label else 2):
            raise InputError(f"Choose at least two of the model's classes {self.names}.")
        return columns

    def select(self, columns: Sequence[int]) -> Self:
        """Return only the classes in these columns."""
        priorities = self.priorities and [self.priorities[column] for column in columns]
        return type(self)(self.classes[list(columns)], self.form, priorities)

    @functools.cached_property
    def _columns(self) -> dict[Hashable, int]:
        return {label_key(label): column for column, label in enumerate(self.classes)}

    def encode(self, rows: Sequence[Iterable[Any]]) -> np.ndarray:
        """A float matrix with a one for each of a row's labels."""
        targets = np.zeros((len(rows), len(self.classes)), np.float32)
        for target, row in zip(targets, rows, strict=True):
            for label in row:
                column = self._columns.get(label_key(label))
                if column is None:
                    raise InputError(
                        f"The label {str(label)!r} is not among the model's classes {self.names}."
                    )
                target[column] = 1
        return targets

    def translate(self, rows: list[list[Any]]) -> list[list[Any]]:
        """Put labels such as 好评, 1 or five stars in this model's words, and log how.

        Rows are left as they are if the model knows all their labels, or if its classes are not
        each a different one of negative, neutral and positive.
        """
        spellings = {str(label) for row in rows for label in row}
        own = polarities_of(self.classes)
        are_known = all(label_key(spelling) in self._columns for spelling in spellings)
        if are_known or self.multi_label or len(set(own.values())) < len(self.classes):
            return rows
        classes = {own[str(label)]: label for label in self.classes}
        meanings = {one: classes.get(side, side) for one, side in polarities_of(spellings).items()}
        if read := [f"{one} as {to}" for one, to in sorted(meanings.items()) if one != str(to)]:
            logger.info(f"Reading {', '.join(read)}.")
        return [[meanings.get(str(label), label) for label in row] for row in rows]

    def choose(self, probabilities: np.ndarray) -> np.ndarray:
        """A boolean matrix that marks each row's predicted classes."""
        if self.multi_label:
            return probabilities > self.thresholds
        best = (probabilities * self.class_priorities).argmax(axis=1, keepdims=True)
        return np.arange(len(self.classes)) == best

    def joined_names(self, probabilities: np.ndarray) -> pa.Array:
        """Return each row's predicted classes as one string, with commas between them."""
        chosen = self.choose(probabilities)
        offsets = np.concatenate([[0], np.cumsum(chosen.sum(axis=1))])
        names = pa.array(self.names).take(np.nonzero(chosen)[1])
        return pc.binary_join(pa.ListArray.from_arrays(offsets, names), ",")

    def matches(self, probabilities: np.ndarray, labels: Any) -> np.ndarray:
        """Whether each row's prediction is exactly its labels. One never seen is always missed."""
        rows, form = as_label_rows(labels)
        if form == "indicators" and np.shape(labels)[1] == len(self.classes):
            rows = [self.classes[row].tolist() for row in rows]
        rows = self.translate(rows)
        if len(rows) != len(probabilities):
            raise InputError(f"Got {len(probabilities):,} texts but {len(rows):,} labels.")
        if not any(label_key(label) in self._columns for row in rows for label in row):
            self.encode(rows)  # None is known, so they are in another vocabulary: this names one.
        predicted = (self.classes[chosen] for chosen in self.choose(probabilities))
        return np.array(
            [
                set(map(label_key, a)) == set(map(label_key, b))
                for a, b in zip(predicted, rows, strict=True)
            ]
        )

    def decode(self, probabilities: np.ndarray) -> np.ndarray:
        """Predicted labels, in the form in which the training labels came."""
        chosen = self.choose(probabilities)
        if self.form == "single":
            return self.classes[chosen.argmax(axis=1)]
        if self.form == "indicators":
            return chosen.astype(int)
        return np.fromiter((self.classes[row].tolist() for row in chosen), object, len(chosen))


def _distinct(rows: Sequence[Sequence[Any]]) -> list[Any]:
    spellings: dict[Hashable, Any] = {}
    for label, _ in Counter(label for row in rows for label in row).most_common():
        spellings.setdefault(label_key(label), label.strip() if isinstance(label, str) else label)
    if len(spellings) > MAX_CLASSES:
        raise InputError(
            f"Found {len(spellings):,} different labels; the limit is {MAX_CLASSES:,}. "
            "Are these the labels, and not ids or texts?"
        )
    return list(spellings.values())


def class_array(classes: Sequence[Any]) -> np.ndarray:
    """An array that keeps each label's type: NumPy would turn `[1, "a"]` into two strings."""
    plain = [label.item() if isinstance(label, np.generic) else label for label in classes]
    if {type(label) for label in plain} in ({str}, {int}, {float}, {bool}):
        return np.array(plain)
    return np.fromiter(plain, object, len(plain))


def _sorted(labels: list[Any]) -> list[Any]:
    try:
        return sorted(labels)
    except TypeError:
        return sorted(labels, key=str)
