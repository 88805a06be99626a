"""Intervals from resampling the test rows and, where there are several, the seeds."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sentiment_zoo.data.metrics import METRICS, summarize, wilson_interval

RESAMPLES = 2_000
_CELLS_AT_ONCE = 2_000_000


@dataclass(frozen=True)
class Estimate:
    """A mean over seeds. `a - b` is a paired difference, because resamples are shared."""

    by_seed: np.ndarray
    resampled: np.ndarray
    rows: int | None = None  # for a share of rows, such as accuracy

    @property
    def value(self) -> float:
        return float(self.by_seed.mean())

    @property
    def spread(self) -> float:
        """The standard deviation over seeds; NaN for one seed."""
        return float(self.by_seed.std(ddof=1)) if len(self.by_seed) > 1 else np.nan

    @property
    def interval(self) -> tuple[float, float]:
        """95%, by percentiles.

        Resampling shows no doubt where nearly every row agrees, so a share's interval is at least
        Wilson's.
        """
        low, high = np.percentile(self.resampled, [2.5, 97.5])
        if self.rows:
            least, most = wilson_interval(self.value, self.rows)
            low, high = min(low, least), max(high, most)
        return float(low), float(high)

    def __sub__(self, other: "Estimate") -> "Estimate":
        return Estimate(self.by_seed - other.by_seed, self.resampled - other.resampled)


def estimate(
    truth: np.ndarray, chosen_by_seed: Sequence[np.ndarray], positive: int | None = None
) -> dict[str, Estimate]:
    """Each metric. Calls with equally many rows and seeds draw the same resamples."""
    random = np.random.default_rng(0)
    rows, seeds = len(truth), len(chosen_by_seed)

    def by_seed(weights: np.ndarray) -> np.ndarray:
        """Shaped `(seeds, metrics, ...)`."""
        summaries = (summarize(truth, chosen, weights, positive) for chosen in chosen_by_seed)
        return np.array([[summary[name] for name in METRICS] for summary in summaries])

    def draw(count: int, size: int) -> np.ndarray:
        """How often each of `size` items is picked, in each of `count` resamples."""
        picks = random.integers(size, size=(count, size))
        return np.array([np.bincount(pick, minlength=size) for pick in picks], float)

    parts = np.array_split(
        np.arange(RESAMPLES), min(1 + rows * RESAMPLES // _CELLS_AT_ONCE, RESAMPLES)
    )
    over_rows = np.concatenate([by_seed(draw(len(part), rows)) for part in parts], axis=-1)
    resampled = np.einsum("smr,rs->mr", over_rows, draw(RESAMPLES, seeds) / seeds)
    observed = by_seed(np.ones(rows))
    marked = truth if positive is None else truth[:, positive]
    sizes = dict.fromkeys(METRICS, rows) | dict.fromkeys(["precision", "recall"], int(marked.sum()))
    return {
        name: Estimate(observed[:, at], resampled[at], sizes[name])
        for at, name in enumerate(METRICS)
    }
