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

    It holds if every difference reaches the claimed gain, with an interval above zero. It does
    not hold if any interval lies wholly below that gain.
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
        pair, verdict = _weakest(gaps, floor=0, claimed=(self.points or 0) / 100)
        ours = points_with_interval(gaps[pair]) + (f", {pair}" if len(gaps) > 1 else "")
        paper = "above 0" if self.points is None else f"{self.points:+.2f}"
        return Finding(self.text, paper, ours, verdict)


@dataclass(frozen=True)
class Exceeds:
    """Each of `models` scores above `level`."""

    text: str
    models: Sequence[str]
    level: float
    metric: str = "accuracy"

    def judge(self, estimates: Estimates) -> Finding:
        scores = {model: estimates[model][self.metric] for model in self.models}
        model, verdict = _weakest(scores, floor=self.level, claimed=self.level)
        ours = f"{percent_with_interval(scores[model])}, {model}"
        return Finding(self.text, f"above {100 * self.level:.0f}", ours, verdict)


Claim = Beats | Exceeds


def _weakest(estimates: Mapping[str, Estimate], floor: float, claimed: float) -> tuple[str, str]:
    """The name of the estimate with the worst verdict, and that verdict."""

    def verdict(name: str) -> str:
        low, high = estimates[name].interval
        if high < claimed:
            return FAILS
        return HOLDS if low > floor and estimates[name].value >= claimed else INCONCLUSIVE

    ranks = [FAILS, INCONCLUSIVE, HOLDS]
    name = min(estimates, key=lambda name: (ranks.index(verdict(name)), estimates[name].value))
    return name, verdict(name)


def percent_with_interval(score: Estimate) -> str:
    low, high = score.interval
    return f"{100 * score.value:.1f} [{100 * low:.1f}, {100 * high:.1f}]"


def points_with_interval(gap: Estimate) -> str:
    low, high = gap.interval
    return f"{100 * gap.value:+.2f} [{100 * low:+.2f}, {100 * high:+.2f}]"
