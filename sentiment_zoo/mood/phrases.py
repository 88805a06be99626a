"""The phrases behind each class."""

import itertools
import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer

from sentiment_zoo.data.same_text import fold
from sentiment_zoo.text import Corpus

_MAX_TEXTS = 50_000
_MAX_WORDS, _MAX_CHARACTERS = 3, 24
_CANDIDATES, _SHOWN = 300, 12


class Phrase(NamedTuple):
    text: str
    share_of_texts: float  # that hold it
    share_in_class: float  # of those


def driving_phrases(
    texts: Sequence[str],
    chosen: np.ndarray,
    score: Callable[[list[str]], np.ndarray],
    min_texts: int,
) -> list[list[Phrase]]:
    """For each class, common phrases that lean its way and that the model, given them alone, does.

    `chosen` marks each text's classes, and `score` gives probabilities. A phrase must be in
    `min_texts` different texts, so that none quotes one person.
    """
    distinct = {re.sub(r"[\W\d_]", "", fold(text)): row for row, text in enumerate(texts)}
    rows = np.array(list(distinct.values()))
    rows = np.random.default_rng(0).permutation(rows)[:_MAX_TEXTS]
    tokens = Corpus([texts[row] for row in rows]).rows("tokens")
    counter = CountVectorizer(analyzer=_phrases_in, binary=True, min_df=min_texts)
    try:
        holds = counter.fit_transform(tokens)
    except ValueError:  # No phrase is that common.
        return [[] for _ in chosen.T]
    phrases, totals = counter.get_feature_names_out(), np.asarray(holds.sum(axis=0)).ravel()
    (neutral,) = score([""])

    def strongest(column: int, members: np.ndarray) -> list[Phrase]:
        inside = holds.T @ members.astype(float)
        surplus = (inside - totals * members.mean()) / np.sqrt(totals)
        best = np.argsort(-surplus, kind="stable")[:_CANDIDATES]
        push = np.maximum(score(phrases[best].tolist())[:, column] - neutral[column], 0)
        kept: list[Phrase] = []
        for weight, at in sorted(zip(surplus[best] * push**2, best, strict=True), reverse=True):
            text = phrases[at]
            if weight > 0 and not any(text in other.text or other.text in text for other in kept):
                kept.append(Phrase(text, totals[at] / len(rows), inside[at] / totals[at]))
        return kept[:_SHOWN]

    return list(itertools.starmap(strongest, enumerate(chosen[rows].T)))


def _phrases_in(tokens: np.ndarray) -> Iterator[str]:
    """Runs of words and emoticons. Numbers, which may identify someone, break a run."""
    for is_word, group in itertools.groupby((token.decode() for token in tokens), _is_word):
        words = list(group) if is_word else []
        for start, size in itertools.product(range(len(words)), range(1, _MAX_WORDS + 1)):
            run = words[start : start + size]
            phrase = (" " if run[0].isascii() else "").join(run)
            if 1 < len(phrase) <= _MAX_CHARACTERS:
                yield phrase


def _is_word(token: str) -> bool:
    return token.strip("[]").isalpha()
