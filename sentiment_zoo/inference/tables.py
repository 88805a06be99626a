"""Scoring a stream of Arrow batches, for every front door that handles tables."""

import itertools
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from sentiment_zoo.data.labels import LabelSet
from sentiment_zoo.files.names import NOTE, PREDICTED_LABEL, PROBABILITY_PREFIX
from sentiment_zoo.inference.notes import notes_on

Probabilities = Callable[[list[str]], np.ndarray]

DECIMALS = 6


def score_batches(
    batches: Iterable[pa.RecordBatch],
    texts_of: Callable[[pa.RecordBatch], pa.Array],
    probabilities: Probabilities,
    labels: LabelSet,
    only_chinese: bool = False,
) -> Iterator[pa.RecordBatch]:
    """Add the model's answers to each batch. The next is scored while the caller handles one.

    Args:
        batches: The rows, whose columns are all kept.
        texts_of: Gives a batch's texts, as a column of strings.
        probabilities: Gives a row for each of some texts, and a column for each class.
        labels: The model's classes.
        only_chinese: Whether texts in other languages get a note in place of a label.

    Returns:
        The batches in order, each with the columns of `score_texts` after its own. A name that
        is already taken gains a number, as in `note_2`.
    """

    def scored(batch: pa.RecordBatch) -> pa.RecordBatch:
        answers = score_texts(texts_of(batch), probabilities, labels, only_chinese)
        names = _without_repeats(batch.schema.names + answers.schema.names)
        return pa.record_batch(batch.columns + answers.columns, names)

    pool = ThreadPoolExecutor(1)
    pending: deque[Future[pa.RecordBatch]] = deque()
    try:
        for batch in batches:
            pending.append(pool.submit(scored, batch))
            if len(pending) > 1:
                yield pending.popleft().result()
        yield from (job.result() for job in pending)
    finally:  # After an interruption, cleaning up does not wait for a slow model.
        pool.shutdown(wait=False, cancel_futures=True)


def score_texts(
    texts: pa.Array, probabilities: Probabilities, labels: LabelSet, only_chinese: bool = False
) -> pa.RecordBatch:
    """Answer for one column of texts.

    Args:
        texts: Strings, which may be null.
        probabilities, labels, only_chinese: As for `score_batches`.

    Returns:
        The columns `predicted_label`, `probability_CLASS` for each class, and `note`. A text
        with nothing to read has only its note, and nulls in the rest.
    """
    notes = notes_on(texts, only_chinese)
    is_readable = notes == ""
    scores = np.zeros((len(texts), len(labels.classes)))
    if is_readable.any():
        scores[is_readable] = probabilities(texts.filter(is_readable).to_pylist())
    predicted = pc.if_else(is_readable, labels.joined_names(scores), None)
    by_class = {
        PROBABILITY_PREFIX + name: pa.array(column, mask=~is_readable)
        for name, column in zip(labels.names, scores.round(DECIMALS).T, strict=True)
    }
    return pa.record_batch(
        {PREDICTED_LABEL: predicted, **by_class, NOTE: pa.array(notes, pa.string())}
    )


def _without_repeats(names: Sequence[str]) -> list[str]:
    distinct: dict[str, None] = {}
    for name in names:
        numbered = (f"{name}_{number}" for number in itertools.count(2))
        candidates = itertools.chain([name], numbered)
        distinct[next(one for one in candidates if one not in distinct)] = None
    return list(distinct)
