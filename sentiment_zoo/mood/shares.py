"""Each class's share of some texts, with an interval that allows for the model's mistakes."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import numpy as np
from scipy.special import expit, logit

from sentiment_zoo.data.error_counts import errors_of
from sentiment_zoo.data.labels import LabelSet
from sentiment_zoo.data.metrics import wilson_interval
from sentiment_zoo.files.class_names import named_polarity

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
        neutral: The column of the neutral class, if there is one.
        found, claimed: Draws, `(draws, classes)`, of the share of a class's texts that the model
            finds, and of the share of the other texts that it claims for the class.
    """

    found: np.ndarray
    claimed: np.ndarray
    corrects: bool = False
    neutral: int | None = None
    sums_to_one: bool = True

    @classmethod
    def given(cls, errors: np.ndarray, corrects: bool = False, neutral: int | None = None) -> Self:
        """Draw the rates from counts shaped `(sets of rows, classes, 4)`; with none, be perfect."""
        classes = errors.shape[1]
        if not len(errors):
            return cls(np.ones((_DRAWS, classes)), np.zeros((_DRAWS, classes)))
        random = np.random.default_rng(0)
        sets = random.integers(len(errors), size=_DRAWS)  # A draw takes one set for every class.
        # Several sets of rows already show how the rates vary.
        drift = 0 if corrects else _DRIFT / len(errors) ** 0.5

        def draw(counts: np.ndarray) -> np.ndarray:
            is_measured = counts.sum(axis=1) > 0
            stand_ins = random.choice(counts[is_measured] if counts.any() else counts, _DRAWS)
            hits, misses = np.where(is_measured[sets, None], counts[sets], stand_ins).T
            rates = random.beta(hits + 0.5, misses + 0.5)
            return expit(logit(rates) + random.normal(0, drift, _DRAWS))

        found, claimed = (
            np.stack([draw(errors[:, column, pair]) for column in range(classes)], axis=1)
            for pair in (slice(0, 2), slice(2, 4))
        )
        return cls(found, claimed, corrects, neutral)

    @classmethod
    def from_record(cls, record: dict[str, Any], labels: LabelSet) -> Self:
        """Draw the rates from the mistakes that a model's folder records."""
        sides = list(map(named_polarity, labels.names))
        neutral = sides.index("neutral") if "neutral" in sides else None
        drawn = cls.given(errors_of(record, labels), neutral=neutral)
        return replace(drawn, sums_to_one=not labels.multi_label)

    def of(self, chosen: np.ndarray) -> Shares:
        """Return the shares of the texts whose predicted classes `chosen` marks."""
        counts, random = chosen.sum(axis=0), np.random.default_rng(0)
        counted = random.beta(counts + 0.5, len(chosen) - counts + 0.5, self.found.shape)
        true = (counted - self.claimed) / np.maximum(self.found - self.claimed, 1e-6)
        is_out_of_depth = self.neutral is not None and np.median(true[:, self.neutral]) >= 1
        true = np.clip(true, 0, 1)
        if self.sums_to_one:
            true /= np.maximum(true.sum(axis=1, keepdims=True), 1e-6)
        low, middle, high = np.percentile(true, [2.5, 50, 97.5], axis=0)
        values = counts / len(chosen)
        if self.corrects:
            values = middle * values.sum() / (middle.sum() or 1)
        if is_out_of_depth:
            # Not even texts that are all neutral give so many, so the model is out of its depth.
            is_neutral = np.arange(len(values)) == self.neutral
            low = np.where(is_neutral, 0, low)
            high = np.where(is_neutral, high, np.maximum(high, values + values[is_neutral]))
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
