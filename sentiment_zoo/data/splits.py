"""Stratified splits of a labelled set."""

from collections.abc import Hashable, Sequence

import numpy as np
import pandas as pd

_MOST_OF_FREE_ROWS = 0.6


def hold_out(
    targets: np.ndarray,
    fraction: float,
    seed: int,
    groups: Sequence[Hashable] | None = None,
    barred: np.ndarray | None = None,
) -> np.ndarray:
    """Mark about `fraction` of each class's rows, drawn at random, as held out.

    Rows of one group stay on one side. Every class keeps a group on the other side, so a class
    with a single row is never held out. Nor is a row that `barred` marks.
    """
    group_of_row = np.arange(len(targets)) if groups is None else pd.factorize(pd.Series(groups))[0]
    group_sizes = np.bincount(group_of_row)
    # A group counts towards its rarest class, which matters for conflicting or multiple labels.
    rarity = np.argsort(np.argsort(targets.sum(axis=0), kind="stable"))
    strata = np.full(len(group_sizes), len(rarity))
    rows, columns = np.nonzero(targets)
    np.minimum.at(strata, group_of_row[rows], rarity[columns])

    random = np.random.default_rng(seed)
    held = np.zeros(len(group_sizes), bool)
    is_barred = held.copy() if barred is None else np.bincount(group_of_row, barred) > 0
    for stratum in np.unique(strata):
        members = random.permutation(np.flatnonzero(strata == stratum))
        room = round(fraction * group_sizes[members].sum())
        if is_barred[members].any():  # Some free rows are left for the next split.
            room = min(room, round(_MOST_OF_FREE_ROWS * group_sizes[members] @ ~is_barred[members]))
        for group in members[1:]:
            if group_sizes[group] <= room and not is_barred[group]:
                held[group] = True
                room -= group_sizes[group]
    return held[group_of_row]
