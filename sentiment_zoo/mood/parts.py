"""Dividing texts into periods and groups that are each large enough to show."""

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

import numpy as np
import pandas as pd

_UNITS = {"day": "D", "week": "W", "month": "M", "quarter": "Q", "year": "Y"}
_MAX_PERIODS, _MAX_GROUPS = 60, 50
_READABLE_PERIOD = 30  # texts; with fewer, chance hides any trend
_MOST, _NEARLY_ALL = 0.8, 0.95


class Division(NamedTuple):
    """Named parts, and each text's part. A text in none has -1."""

    names: list[str]
    parts: np.ndarray
    by: str = ""

    def where(self, chosen: np.ndarray) -> "Division":
        return self._replace(parts=self.parts[chosen])


def undivided(texts: int) -> Division:
    return Division([], np.full(texts, -1))


def by_period(dates: Sequence[date | None], min_size: int) -> Division:
    """Divide by the shortest unit that fills most of its periods. A small one joins a neighbour."""
    days = pd.Series(pd.to_datetime(dates))
    possible = undivided(len(days))
    are_months = (days.dropna().dt.day == 1).all()  # A month is read as its first day.
    for unit, code in list(_UNITS.items())[2 if are_months else 0 :]:
        ranks, periods = pd.factorize(days.dt.to_period(code), sort=True)
        sizes = np.bincount(ranks[ranks >= 0])
        spans = joined(sizes, min_size)
        if not 2 <= len(spans) <= _MAX_PERIODS:
            continue
        part_of_rank = np.repeat(np.arange(len(spans)), list(map(len, spans)))
        names = [_span_name([periods[rank] for rank in span], sizes[span]) for span in spans]
        possible = Division(names, np.where(ranks >= 0, part_of_rank[ranks], -1), unit)
        if sizes[sizes >= max(_READABLE_PERIOD, min_size)].sum() >= _MOST * sizes.sum():
            break
    return possible


def joined(sizes: np.ndarray, min_size: int) -> list[list[int]]:
    """Join neighbours, in order, until each run holds at least `min_size`."""
    spans: list[list[int]] = [[]]
    held = 0
    for index, size in enumerate(sizes):
        if held >= min_size:
            spans.append([])
            held = 0
        spans[-1].append(index)
        held += size
    if held < min_size:
        last = spans.pop()
        for span in spans[-1:]:
            span.extend(last)
    return spans


def by_group(groups: Sequence[str], name: str, min_size: int) -> Division:
    """Divide into the largest groups. If the rest are few, the smallest group joins them."""
    keys = pd.Series([group.strip() or None for group in groups], dtype=object)
    sizes = keys.value_counts()
    shown = sizes[sizes >= min_size][:_MAX_GROUPS]
    if 0 < len(keys) - shown.sum() < min_size:
        shown = shown[:-1]
    return Division(list(shown.index), shown.index.get_indexer(keys), name)


def _span_name(periods: list[pd.Period], sizes: np.ndarray) -> str:
    """A few strays do not rename the period that they join."""
    if sizes.max() >= _NEARLY_ALL * sizes.sum():
        return _period_name(periods[sizes.argmax()])
    return f"{_period_name(periods[0])} – {_period_name(periods[-1])}"


def _period_name(period: pd.Period) -> str:
    """A week goes by its Monday."""
    return str(period).partition("/")[0]
