"""Labelled texts."""

import hashlib
import json
from dataclasses import dataclass
from typing import Any

import numpy as np

from sentiment_zoo.data.labels import LabelSet, as_label_rows
from sentiment_zoo.data.same_text import text_key
from sentiment_zoo.data.splits import hold_out


@dataclass(frozen=True)
class Dataset:
    """Texts and their labels. `a + b` pools two."""

    texts: list[str]
    labels: list[Any]

    def __len__(self) -> int:
        return len(self.texts)

    def as_pair(self) -> tuple[list[str], list[Any]]:
        return self.texts, self.labels

    def __add__(self, other: "Dataset") -> "Dataset":
        return Dataset(self.texts + other.texts, self.labels + other.labels)

    def where(self, chosen: Any) -> "Dataset":
        """The rows that a boolean mask marks."""
        rows = np.flatnonzero(chosen)
        return Dataset([self.texts[row] for row in rows], [self.labels[row] for row in rows])

    def sample(self, rows: int, seed: int = 0) -> "Dataset":
        """So many rows, or all if there are fewer, in their own order."""
        return self.where(np.random.default_rng(seed).permutation(len(self)) < rows)

    def split(
        self,
        fraction: float,
        seed: int,
        repeats_may_part: bool = False,
        barred: np.ndarray | None = None,
    ) -> tuple["Dataset", "Dataset"]:
        """The remaining rows, and a stratified random `fraction` of them.

        Rows with the same text stay on one side, unless `repeats_may_part`.
        Rows that `barred` marks stay among the remaining ones.
        """
        rows, form = as_label_rows(self.labels)
        groups = None if repeats_may_part else list(map(text_key, self.texts))
        held = hold_out(LabelSet.of(rows, form).encode(rows), fraction, seed, groups, barred)
        return self.where(~held), self.where(held)

    def sha256(self) -> str:
        content = json.dumps([self.texts, self.labels], default=str)
        return hashlib.sha256(content.encode()).hexdigest()
