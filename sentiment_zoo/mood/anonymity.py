"""Keeping any one text's class from being worked out by subtraction."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import breadth_first_order, maximum_flow, minimum_spanning_tree


def given_away(periods: np.ndarray, groups: np.ndarray, min_size: int) -> np.ndarray:
    """Mark the texts that some sum of periods, less some sum of groups, would leave nearly alone.

    Periods and groups are the two sides of a graph, and each text is an edge. Such a difference
    is a cut of that graph, so the texts across any cut smaller than `min_size` are marked, until
    there is none. Texts in no period, or in no group, count as a part: the total gives them away.
    """
    ends = np.stack([periods + 1, groups + periods.max() + 3])
    marked = np.zeros(len(periods), bool)
    while (side := _small_cut(ends[:, ~marked], min_size)) is not None:
        marked |= np.isin(ends[0], side) != np.isin(ends[1], side)
    return marked


def _small_cut(ends: np.ndarray, min_size: int) -> np.ndarray | None:
    """Return the nodes on one side of a cut that has some edges, but too few."""
    if not ends.size:
        return None
    size = ends.max() + 1
    graph = sparse.csr_array((np.ones(ends.shape[1], np.int32), tuple(ends)), (size, size))
    graph += graph.T
    # Any such cut parts some pair of neighbours, and a spanning forest's pairs are enough.
    for source, sink in zip(*minimum_spanning_tree(graph).nonzero(), strict=True):
        flow = maximum_flow(graph, source, sink)
        if flow.flow_value < min_size:
            return breadth_first_order(graph - flow.flow > 0, source, return_predecessors=False)
    return None
