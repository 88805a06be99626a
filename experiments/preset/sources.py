"""The labelled rows that the teacher and the students learn from."""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sentiment_zoo.data import Dataset, load_corpus
from sentiment_zoo.data.same_text import text_key

from .. import protocols
from . import corpora
from .corpora import BINARY, CLASSES, EMOTIONS, NEUTRAL
from .evaluation_rows import protected
from .lessons import Lesson

_LONGEST_FOR_THE_TEACHER = 300
_VALIDATION_ROWS_PER_CLASS = 120  # of each corpus that has all three


@dataclass(frozen=True)
class Source:
    """A labelled corpus.

    Attributes:
        read: Gives its training rows.
        teacher_rows: How many of them the teacher has time for.
        weight: Less than 1 for noisy labels.
        neutral_offset: For a corpus with no neutral label, the log of how readily it would have
            called a neutral text so. The lower, the more of its rows a model may take for neutral.
    """

    read: Callable[[], Dataset]
    teacher_rows: int
    weight: float = 1.0
    neutral_offset: float | None = None


class Parts(NamedTuple):
    for_teacher: Dataset
    rest: Dataset
    validation: Dataset


def _benchmark(name: str, classes: dict) -> Callable[[], Dataset]:
    return lambda: protocols.relabelled(protocols.benchmark(name).train, classes)


def _shopping() -> Dataset:
    return protocols.relabelled(load_corpus("online_shopping_10_cats").pooled(), BINARY)


def _nlpcc2014() -> Dataset:
    return corpora.rows_of(pair for post in corpora.nlpcc2014_sentences() for pair in post)


SOURCES = {
    "nlpcc2014_emotion": Source(_nlpcc2014, 11_000),
    "smp2020_ewect": Source(_benchmark("smp2020_ewect", EMOTIONS), 8_000),
    "jd_clauses": Source(corpora.jd_clauses, 6_000),
    "finfe": Source(corpora.finfe, 4_500, weight=0.6),
    "online_shopping_10_cats": Source(_shopping, 10_000, neutral_offset=-1.5),
    "douban_book_review": Source(_benchmark("douban_book_review", BINARY), 6_500, 0.7, -2.5),
    "waimai_10k": Source(_benchmark("waimai_10k", BINARY), 3_000, 0.8, -1.5),
    "weibo2018": Source(_benchmark("weibo2018", BINARY), 2_500, 0.8, -3),
    "ocemotion": Source(corpora.ocemotion, 2_500, 0.5, -3),
    "taptap": Source(corpora.taptap, 700, 0.7, -1.5),
    "dimabsa2024": Source(corpora.dimabsa_training, 2_500),
}


@functools.cache
def parts(name: str) -> Parts:
    """Split a source's distinct rows, less any that an evaluation uses."""
    source = SOURCES[name]
    rows = source.read()
    first_rows = {text_key(text): row for row, text in reversed(list(enumerate(rows.texts)))}
    usable = [row for row in first_rows.values() if rows.texts[row] not in protected()]
    rows = rows.where(np.isin(np.arange(len(rows)), usable))

    random, labels = np.random.default_rng(0), np.array(rows.labels)
    held = np.zeros(len(rows), bool)
    if (labels == NEUTRAL).sum() > 5 * _VALIDATION_ROWS_PER_CLASS:
        for label in CLASSES:
            held[
                random.permutation(np.flatnonzero(labels == label))[:_VALIDATION_ROWS_PER_CLASS]
            ] = True

    # The teacher's time goes by the character, so it gets more short rows than long ones, and
    # more of a small class than its share.
    lengths = np.array(list(map(len, rows.texts)))
    class_sizes = np.array([(labels == label).sum() for label in CLASSES])
    appeal = np.maximum(lengths, 20) ** -1.0 * class_sizes[np.searchsorted(CLASSES, labels)] ** -0.5
    draws = random.exponential(size=len(rows)) / appeal
    eligible = ~held & (lengths <= _LONGEST_FOR_THE_TEACHER)
    chosen = eligible & (
        np.argsort(np.argsort(np.where(eligible, draws, np.inf))) < source.teacher_rows
    )
    return Parts(rows.where(chosen), rows.where(~chosen & ~held), rows.where(held))


def validation_rows() -> Dataset:
    """Return equally many rows of each class, so that calibration favours none."""
    return sum((parts(name).validation for name in SOURCES), Dataset([], []))


def lesson(name: str, rows: Dataset, weight: float = 1.0) -> Lesson:
    """Return a source's rows, with offsets that keep its mix of classes from being learned."""
    source = SOURCES[name]
    targets = np.equal.outer(np.array(rows.labels), np.array(CLASSES)).astype(np.float32)
    offsets = np.log(targets.sum(axis=0) + 1)
    offsets -= offsets[[0, 2]].mean()
    if source.neutral_offset is not None:
        offsets[1] = source.neutral_offset
    return Lesson(rows.texts, targets, weight * source.weight, offsets)
