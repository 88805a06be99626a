"""Labelled rows, split for training, with everything that models can share."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np

from sentiment_zoo.data.fingerprints import among
from sentiment_zoo.data.labels import LabelSet, as_label_rows
from sentiment_zoo.data.same_text import text_key
from sentiment_zoo.data.splits import hold_out
from sentiment_zoo.data.texts import as_texts
from sentiment_zoo.embeddings import WordVectors
from sentiment_zoo.errors import InputError
from sentiment_zoo.text import Corpus, TextOptions
from sentiment_zoo.text.tables import TextTables
from sentiment_zoo.training.distillation import Teacher, soft_labels

# Fewer would stop training by chance, so then every row is trained on instead.
MIN_VALIDATION_ROWS = 10


class Rows(NamedTuple):
    texts: list[str]
    targets: np.ndarray

    def where(self, chosen: np.ndarray) -> "Rows":
        return Rows([self.texts[row] for row in np.flatnonzero(chosen)], self.targets[chosen])


@dataclass(frozen=True)
class TrainingSet:
    """Build it once to train several models on the same split, vocabulary and vectors."""

    labels: LabelSet
    train: Rows
    validation: Rows | None
    corpus: Corpus  # the training rows; then those that a teacher labelled; then unlabelled ones
    targets: np.ndarray  # of the first two kinds
    vectors: WordVectors
    skipped_rows: int = 0
    seed: int = 0
    may_learn_validation: bool = False  # True if those rows were held out here, and not given
    weights: np.ndarray | None = None  # of each row of `targets`, if not 1
    offsets: np.ndarray | None = None  # for rows from sources whose classes differ in frequency

    @classmethod
    def prepare(
        cls,
        texts: Any,
        labels: Any,
        *,
        seed: int = 0,
        validation: float | tuple[Any, Any] = 0.1,
        text_options: TextOptions | None = None,
        unlabelled: Any = None,
        teacher: Teacher = None,
        word_vectors: Path | None = None,
        learned: np.ndarray | None = None,
    ) -> Self:
        """`validation` is a share of the rows to hold out, or other `(texts, labels)`.

        `learned` are the fingerprints of a starting model's rows, which are held out only
        for want of others.
        """
        label_set, train, skipped = _usable_rows(texts, labels)
        if isinstance(validation, tuple):
            held_out: Rows | None = _usable_rows(*validation, label_set)[1]
        elif not 0 <= validation < 1:
            raise InputError(f"validation_fraction must be from 0 to under 1, not {validation!r}.")
        else:
            barred = None if learned is None else among(train.texts, learned)
            groups = list(map(text_key, train.texts))
            held = hold_out(train.targets, validation, seed, groups, barred)
            if held.sum() < MIN_VALIDATION_ROWS:
                held = hold_out(train.targets, validation, seed, groups)
            enough = held.sum() >= MIN_VALIDATION_ROWS
            train, held_out = (train.where(~held), train.where(held)) if enough else (train, None)
        # Files often come sorted by class, and word2vec favours what it reads first.
        order = np.random.default_rng(seed).permutation(len(train.texts))
        train = Rows([train.texts[row] for row in order], train.targets[order])

        others = _new_texts([] if unlabelled is None else as_texts(unlabelled), train, held_out)
        targets = train.targets
        if teacher is not None:
            taught = soft_labels(teacher, train.texts + others, label_set)
            others, targets = _distil(taught, others, train, held_out)
        corpus = Corpus(train.texts + others, text_options)
        vectors = WordVectors(corpus, seed, word_vectors)
        is_own_split = not isinstance(validation, tuple)
        return cls(
            label_set, train, held_out, corpus, targets, vectors, skipped, seed, is_own_split
        )

    def extending(self, tables: TextTables) -> Self:
        """The same rows, under vocabularies that extend a trained model's."""
        corpus = self.corpus.extending(tables)
        vectors = WordVectors(corpus, self.seed, self.vectors.pretrained)
        return replace(self, corpus=corpus, vectors=vectors)


def _new_texts(texts: Sequence[str], train: Rows, validation: Rows | None) -> list[str]:
    """Users pass all that they have, so the validation rows are taken out, and repeats too."""
    if not texts:
        return []
    known = {"", *map(text_key, train.texts + (validation.texts if validation else []))}
    distinct = {text_key(text): text for text in texts}
    return [text for key, text in distinct.items() if key not in known]


def _distil(
    taught: dict[str, np.ndarray], unlabelled: list[str], train: Rows, validation: Rows | None
) -> tuple[list[str], np.ndarray]:
    """The other texts, those with soft labels first, and targets for all that have one.

    On a training row, the teacher and the label count equally.
    """
    added = _new_texts(list(taught), train, validation)
    own = [(hard + taught.get(text, hard)) / 2 for text, hard in zip(*train, strict=True)]
    targets = np.stack(own + [taught[text] for text in added])
    return added + [text for text in unlabelled if text not in taught], targets


def _usable_rows(
    texts: Any, labels: Any, label_set: LabelSet | None = None
) -> tuple[LabelSet, Rows, int]:
    """The classes, the rows that have both a text and a label, and the number that do not."""
    texts = as_texts(texts)
    label_rows, form = as_label_rows(labels)
    if len(texts) != len(label_rows):
        raise InputError(f"Got {len(texts):,} texts but {len(label_rows):,} labels.")
    usable = [
        row
        for row, text in enumerate(texts)
        if text.strip() and (label_rows[row] or form != "single")
    ]
    if not usable:
        raise InputError("There is no row with both a text and a label.")
    label_rows = [label_rows[row] for row in usable]
    if label_set is None and form == "indicators":
        label_set = LabelSet(np.arange(np.shape(labels)[1]), form)
    label_set = label_set or LabelSet.of(label_rows, form)
    rows = Rows([texts[row] for row in usable], label_set.encode(label_rows))
    return label_set, rows, len(texts) - len(usable)
