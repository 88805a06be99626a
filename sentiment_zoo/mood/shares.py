"""Each class's share of some texts, with an interval that allows for the model's mistakes."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from scipy.special import expit, logit

from sentiment_zoo.data.metrics import wilson_interval

_DRAWS = 2_000
# A model's rates differ between its own measurements and a user's texts. In log-odds:
_DRIFT = 0.5
_PSEUDO_ROWS = 2  # They keep a few labelled rows, all in agreement, from claiming certainty.


class Shares(NamedTuple):
    values: np.ndarray  # by class
    intervals: np.ndarray  # `(classes, 2)`, at 95%


@dataclass(frozen=True)
class CountedShares:
    """Counts the predicted labels. The interval holds the true shares that could have given them.

    Attributes:
        corrects: Whether the rates were measured on these very texts, and can correct the count.
        found, claimed: Draws, `(draws, classes)`, of the share of a class's texts that the model
            finds, and of the share of the other texts that it claims for the class.
    """

    found: np.ndarray
    claimed: np.ndarray
    corrects: bool = False

    @classmethod
    def given(cls, errors: np.ndarray, corrects: bool = False) -> Self:
        """Draw the rates from counts shaped `(sets of rows, classes, 4)`; with none, be perfect."""
        classes = errors.shape[1]
        if not len(errors):
            return cls(np.ones((_DRAWS, classes)), np.zeros((_DRAWS, classes)))
        random = np.random.default_rng(0)

        def draw(counts: np.ndarray) -> np.ndarray:
            measured = counts[counts.sum(axis=1) > 0] if counts.any() else counts
            hits, misses = random.choice(measured, _DRAWS).T
            rates = random.beta(hits + 0.5, misses + 0.5)
            return expit(logit(rates) + random.normal(0, 0 if corrects else _DRIFT, _DRAWS))

        found, claimed = (
            np.stack([draw(errors[:, column, pair]) for column in range(classes)], axis=1)
            for pair in (slice(0, 2), slice(2, 4))
        )
        return cls(found, claimed, corrects)

    def of(self, chosen: np.ndarray) -> Shares:
        """Return the shares of the texts whose predicted classes `chosen` marks."""
        counts, random = chosen.sum(axis=0), np.random.default_rng(0)
        counted = random.beta(counts + 0.5, len(chosen) - counts + 0.5, self.found.shape)
        true = (counted - self.claimed) / np.maximum(self.found - self.claimed, 1e-6)
        low, middle, high = np.percentile(np.clip(true, 0, 1), [2.5, 50, 97.5], axis=0)
        values = counts / len(chosen)
        if self.corrects:
            values = middle * values.sum() / (middle.sum() or 1)
        # A count below the usual false alarms would otherwise leave no doubt at all.
        least, most = wilson_interval(values, len(chosen))
        return Shares(values, np.stack([np.minimum(low, least), np.maximum(high, most)], axis=1))


@dataclass(frozen=True)
class CorrectedShares:
    """Prediction-powered inference: the model's count, corrected on a random few labelled rows.

    It holds for the texts that those rows were drawn from, and not for a part of them.

    Attributes:
        trust: By class, how far the labels follow the predictions, from 0 to 1.
        correction: The mean of what the predictions leave unexplained.
        variance: That mean's.
        labelled: The number of labelled rows.
    """

    trust: np.ndarray
    correction: np.ndarray
    variance: np.ndarray
    labelled: int
    sums_to_one: bool

    @classmethod
    def given(cls, chosen: np.ndarray, truth: np.ndarray, sums_to_one: bool) -> Self:
        """Learn the correction from the labelled rows' predicted and true classes."""
        rows, chosen, truth = len(truth), chosen.astype(float), truth.astype(float)
        covariance = ((chosen - chosen.mean(axis=0)) * (truth - truth.mean(axis=0))).sum(axis=0)
        trust = np.clip((covariance + 0.5) / (rows * chosen.var(axis=0) + 1), 0, 1)
        residuals = truth - trust * chosen
        squares = rows * residuals.var(axis=0) + _PSEUDO_ROWS / 2
        return cls(
            trust, residuals.mean(axis=0), squares / max(rows - 2, 1) / rows, rows, sums_to_one
        )

    def of(self, chosen: np.ndarray) -> Shares:
        values = np.clip(self.trust * chosen.mean(axis=0) + self.correction, 0, 1)
        if self.sums_to_one:
            values /= values.sum()
        variance = self.variance + self.trust**2 * chosen.var(axis=0) / len(chosen)
        # So many plain labels would give this variance.
        rows = np.maximum(values * (1 - values) / variance, min(self.labelled, len(chosen)))
        return Shares(values, np.stack(wilson_interval(values, rows), axis=1))
