"""Stratified splits of a labelled set."""

from collections.abc import Hashable, Sequence

import numpy as np
import pandas as pd
from scipy import sparse

_MOST_OF_FREE_ROWS = 0.6
_MOST_OF_A_CLASS = 1.5  # times its share


def hold_out(
    targets: np.ndarray,
    fraction: float,
    seed: int,
    groups: Sequence[Hashable] | None = None,
    barred: np.ndarray | None = None,
) -> np.ndarray:
    """Mark about `fraction` of each class's rows, drawn at random, as held out.

    Rows of one group stay on one side. No class loses its last row, or much more than its share,
    to a group with conflicting labels. A row that `barred` marks is never held out.
    """
    group_of_row = np.arange(len(targets)) if groups is None else pd.factorize(pd.Series(groups))[0]
    group_sizes = np.bincount(group_of_row)
    rows, columns = np.nonzero(targets)
    shape = len(group_sizes), targets.shape[1]
    counts = sparse.csr_array((np.ones(len(rows), int), (group_of_row[rows], columns)), shape)
    totals = counts.sum(axis=0)
    strata = _strata(counts, totals)
    # Groups of several classes could otherwise take most of a rare one.
    class_room = np.minimum(np.ceil(_MOST_OF_A_CLASS * fraction * totals), totals - 1).tolist()

    random = np.random.default_rng(seed)
    held = np.zeros(len(group_sizes), bool)
    is_barred = held.copy() if barred is None else np.bincount(group_of_row, barred) > 0
    for stratum in np.unique(strata):
        members = random.permutation(np.flatnonzero(strata == stratum))
        room = round(fraction * group_sizes[members].sum())
        if is_barred[members].any():  # Some free rows are left for the next split.
            room = min(room, round(_MOST_OF_FREE_ROWS * group_sizes[members] @ ~is_barred[members]))
        for group in members[1:]:
            if group_sizes[group] > room or is_barred[group]:
                continue
            cells = slice(counts.indptr[group], counts.indptr[group + 1])
            needs = list(zip(counts.indices[cells], counts.data[cells], strict=True))
            if all(count <= class_room[column] for column, count in needs):
                held[group] = True
                room -= group_sizes[group]
                for column, count in needs:
                    class_room[column] -= count
    return held[group_of_row]


def _strata(counts: sparse.csr_array, totals: np.ndarray) -> np.ndarray:
    """Give each group the rank, by rarity, of its commonest class; of equals, the rarest."""
    classes = len(totals)
    rarity = np.argsort(np.argsort(totals, kind="stable"))
    cells = counts.tocoo()
    claims = np.zeros(counts.shape[0], int)
    np.maximum.at(claims, cells.row, cells.data * (classes + 1) + classes - rarity[cells.col])
    return classes - claims % (classes + 1)
