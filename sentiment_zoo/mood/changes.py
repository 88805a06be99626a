"""Finding the changes over time that chance does not explain."""

from typing import NamedTuple

import numpy as np
from scipy.special import xlogy

_SHUFFLES = 400
_FALSE_ALARMS = 0.025  # of all reports, however many periods and topics they have
_WINDOWS = (1, 3, None)  # periods on each side of a boundary; None is all


class Change(NamedTuple):
    """Between the periods `start:boundary` and `boundary:end`, in each of several series."""

    start: int
    boundary: int
    end: int
    before: np.ndarray  # the share of texts that each series marks
    after: np.ndarray
    evidence: np.ndarray  # about the size of each difference in standard errors
    is_real: np.ndarray


def find_changes(periods: np.ndarray, marks: np.ndarray) -> list[Change]:
    """Split the timeline at its clearest change, and then each side, while chance falls short.

    Args:
        periods: Each text's period, from 0.
        marks: `(texts, series)`, such as whether each text is negative, or complains of a topic.

    Returns:
        The changes in time order. The bar is the clearest change in shuffled copies of the texts.
    """
    count, (rows, series) = periods.max() + 1, np.nonzero(marks)
    totals = np.cumsum([0, *np.bincount(periods)])

    def running_hits(periods: np.ndarray) -> np.ndarray:
        hits = np.bincount(
            periods[rows] * marks.shape[1] + series, minlength=count * marks.shape[1]
        )
        return np.pad(hits.reshape(count, -1).cumsum(axis=0), [(1, 0), (0, 0)])

    random, everywhere = np.random.default_rng(0), _windows(0, count)
    by_chance = [
        _compare(running_hits(random.permutation(periods)), totals, everywhere)[2].max()
        for _ in range(_SHUFFLES)
    ]
    bar, hits = np.quantile(by_chance, 1 - _FALSE_ALARMS), running_hits(periods)

    def changes_within(first: int, last: int) -> list[Change]:
        if last - first < 2:
            return []
        windows = _windows(first, last)
        before, after, evidence = _compare(hits, totals, windows)
        best = evidence.max(axis=1).argmax()
        if evidence[best].max() <= bar:
            return []
        start, boundary, end = windows[best].tolist()
        change = Change(
            start, boundary, end, before[best], after[best], evidence[best], evidence[best] > bar
        )
        return [*changes_within(first, boundary), change, *changes_within(boundary, last)]

    return changes_within(0, count)


def _windows(first: int, last: int) -> np.ndarray:
    """Return the start, boundary and end of each comparison among these periods."""
    return np.array(
        [
            (max(boundary - (left or last), first), boundary, min(boundary + (right or last), last))
            for boundary in range(first + 1, last)
            for left in _WINDOWS
            for right in _WINDOWS
        ]
    )


def _compare(
    hits: np.ndarray, totals: np.ndarray, windows: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the shares before and after, and the root of the likelihood ratio's G statistic."""
    start, boundary, end = windows.T

    def fit(first: np.ndarray, last: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        marked, texts = hits[last] - hits[first], (totals[last] - totals[first])[:, None]
        share = marked / texts
        return share, xlogy(marked, share) + xlogy(texts - marked, 1 - share)

    (before, left), (after, right), (_, whole) = (
        fit(start, boundary),
        fit(boundary, end),
        fit(start, end),
    )
    return before, after, np.sqrt(np.maximum(2 * (left + right - whole), 0))
