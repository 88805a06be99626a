"""A paper's claims, judged by paired bootstrap intervals."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from sentiment_zoo.evaluation.bootstrap import Estimate

Estimates = Mapping[str, Mapping[str, Estimate]]  # by model, then by metric

HOLDS, FAILS, INCONCLUSIVE = "holds", "does not hold", "inconclusive"


class Finding(NamedTuple):
    claim: str
    paper: str
    ours: str
    verdict: str


@dataclass(frozen=True)
class Beats:
    """Each of `winners` beats each of `losers`; by `points`, if the paper says how much.

    It holds if every difference's interval lies above zero and reaches the claimed gain, and does
    not hold if any lies wholly below that gain.
    """

    text: str
    winners: Sequence[str]
    losers: Sequence[str]
    metric: str = "accuracy"
    points: float | None = None

    def judge(self, estimates: Estimates) -> Finding:
        gaps = {
            f"{winner} over {loser}": estimates[winner][self.metric] - estimates[loser][self.metric]
            for winner in self.winners
            for loser in self.losers
        }
        closest = min(gaps, key=lambda pair: gaps[pair].value)
        ours = points_with_interval(gaps[closest]) + (f", {closest}" if len(gaps) > 1 else "")
        paper = "above 0" if self.points is None else f"{self.points:+.2f}"
        return Finding(self.text, paper, ours, _verdict(gaps, 0, (self.points or 0) / 100))


@dataclass(frozen=True)
class Exceeds:
    """Each of `models` scores above `level`."""

    text: str
    models: Sequence[str]
    level: float
    metric: str = "accuracy"

    def judge(self, estimates: Estimates) -> Finding:
        scores = {model: estimates[model][self.metric] for model in self.models}
        lowest = min(scores, key=lambda model: scores[model].value)
        ours = f"{percent_with_interval(scores[lowest])}, {lowest}"
        paper = f"above {100 * self.level:.0f}"
        return Finding(self.text, paper, ours, _verdict(scores, self.level, self.level))


Claim = Beats | Exceeds


def _verdict(estimates: Mapping[str, Estimate], floor: float, claimed: float) -> str:
    lows, highs = zip(*(estimate.interval for estimate in estimates.values()), strict=True)
    if min(highs) < claimed:
        return FAILS
    return HOLDS if min(lows) > floor else INCONCLUSIVE


def percent_with_interval(score: Estimate) -> str:
    low, high = score.interval
    return f"{100 * score.value:.1f} [{100 * low:.1f}, {100 * high:.1f}]"


def points_with_interval(gap: Estimate) -> str:
    low, high = gap.interval
    return f"{100 * gap.value:+.2f} [{100 * low:+.2f}, {100 * high:+.2f}]"
