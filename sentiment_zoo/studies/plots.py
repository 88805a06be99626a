"""A study's figures, drawn without a display."""

import textwrap
from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from sentiment_zoo.data.metrics import METRICS
from sentiment_zoo.evaluation.bootstrap import Estimate
from sentiment_zoo.studies.results import Scores
from sentiment_zoo.studies.study import Runs

_CURVES = {"accuracy": "accuracy", "macro_f1": "macro-F1", "macro_recall": "macro recall"}


def plot_scores(title: str, scores: Mapping[str, Scores]) -> Figure:
    figure, panels = _panels(title, len(METRICS), height=1.6 + 0.32 * len(scores))
    for panel, metric in zip(panels, METRICS, strict=True):
        values, errors = _in_percent([found[metric] for found in scores.values()])
        panel.errorbar(values, list(scores), xerr=errors, fmt="o", capsize=3)
        panel.set_xlabel(f"{metric.replace('f1', 'F1')}, % (95% interval)")
    panels[0].invert_yaxis()
    return figure


def plot_epochs(title: str, runs: Runs) -> Figure:
    """The first seed's validation scores after each epoch. SVMs have no epochs, and are level."""
    figure, panels = _panels(title, len(_CURVES), height=4)
    for panel, (metric, label) in zip(panels, _CURVES.items(), strict=True):
        for colour, (name, (run, *_)) in enumerate(runs.items()):
            if run.history:
                values = [100 * epoch[metric] for epoch in run.history]
                panel.plot(range(1, len(values) + 1), values, f"C{colour}.-", label=name)
            else:
                dashes = (4 * colour, (4, 4))  # out of step, so that equal levels both show
                panel.axhline(
                    100 * run.validation_scores[metric], c=f"C{colour}", ls=dashes, label=name
                )
        panel.set(xlabel="epoch", title=f"validation {label}, %")
        panel.xaxis.set_major_locator(MaxNLocator(integer=True))
    panels[-1].legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
    return figure


def plot_sweep(title: str, setting: str, lines: Mapping[str, Mapping[int, Estimate]]) -> Figure:
    """Accuracy against one setting."""
    figure, (panel,) = _panels(title, 1, height=4.5, width=7)
    for name, line in lines.items():
        values, errors = _in_percent(list(line.values()))
        panel.errorbar(list(line), values, yerr=errors, fmt="o-", capsize=3, label=name)
        panel.set(xlabel=setting, ylabel="test accuracy, % (95% interval)", xticks=list(line))
    panel.legend(frameon=False)
    return figure


def _panels(title: str, count: int, height: float, width: float = 11) -> tuple[Figure, list[Axes]]:
    figure = Figure((width, height), dpi=110, layout="constrained")
    figure.suptitle(textwrap.fill(title, int(10 * width)), parse_math=False)
    panels = list(figure.subplots(1, count, sharey=True, squeeze=False)[0])
    for panel in panels:
        panel.grid(alpha=0.3)
        panel.spines[["top", "right"]].set_visible(False)
    return figure, panels


def _in_percent(estimates: Sequence[Estimate]) -> tuple[np.ndarray, np.ndarray]:
    """Values, and the distances down and up to their intervals' ends."""
    values = np.array([found.value for found in estimates])
    bounds = np.array([found.interval for found in estimates]).T
    return 100 * values, 100 * np.abs(bounds - values)
