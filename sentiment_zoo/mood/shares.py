"""Each class's share of the texts, overall and in parts that are large enough to show."""

from collections.abc import Sequence
from datetime import date
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
from scipy.stats import binomtest

_PERIODS = {"day": "D", "week": "W", "month": "M", "quarter": "Q", "year": "Y"}
_MAX_PERIODS, _MAX_GROUPS = 60, 50
_READABLE_PERIOD = 30  # texts; with fewer, the intervals hide any trend


class Shares(NamedTuple):
    name: Any
    texts: int
    values: list[float]  # by class
    intervals: list[tuple[float, float]]  # Wilson's, at 95%

    @classmethod
    def of(cls, name: Any, chosen: np.ndarray) -> Self:
        """`chosen` marks each text's classes."""
        tests = [binomtest(int(count), len(chosen)) for count in chosen.sum(axis=0)]
        intervals = [tuple(test.proportion_ci(method="wilson")) for test in tests]
        return cls(name, len(chosen), [test.statistic for test in tests], intervals)


class Breakdown(NamedTuple):
    by: str
    parts: list[Shares]
    hidden_texts: int


def by_group(chosen: np.ndarray, groups: Sequence[str], name: str, min_size: int) -> Breakdown:
    """The largest groups first."""
    keys = pd.Series([group.strip() or None for group in groups])
    return _breakdown(name, chosen, keys, min_size, _MAX_GROUPS)


def by_period(chosen: np.ndarray, dates: Sequence[date | None], min_size: int) -> Breakdown:
    """In the shortest periods that hold enough texts. Each part is named by a `pd.Period`."""
    days = pd.Series(pd.PeriodIndex(dates, freq="D"))

    def suits(unit: str) -> bool:
        sizes = days.dt.asfreq(_PERIODS[unit]).value_counts()
        return len(sizes) <= _MAX_PERIODS and sizes.median() >= max(min_size, _READABLE_PERIOD)

    unit = next(filter(suits, _PERIODS), "year")
    found = _breakdown(unit, chosen, days.dt.asfreq(_PERIODS[unit]), min_size, _MAX_PERIODS)
    return found._replace(parts=sorted(found.parts, key=lambda part: part.name))


def _breakdown(by: str, chosen: np.ndarray, keys: pd.Series, min_size: int, most: int) -> Breakdown:
    sizes = keys.value_counts()
    shown = sizes[sizes >= min_size].iloc[:most]
    # Subtracting the parts from the whole would give a small remainder away, so it is enlarged.
    if 0 < len(keys) - shown.sum() < min_size:
        shown = shown.iloc[:-1]
    parts = [Shares.of(key, chosen[(keys == key).to_numpy(bool)]) for key in shown.index]
    return Breakdown(by, parts, int(len(keys) - shown.sum()))
