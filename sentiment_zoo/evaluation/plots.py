"""Figures of one model, drawn without a display."""

import logging
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
from matplotlib import font_manager, ft2font
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from sentiment_zoo.atomic import replacing_file

logger = logging.getLogger(__name__)

_MAX_CLASSES_LABELLED = 20


def plot_assessment(assessment: dict[str, Any]) -> Figure:
    """The confusion matrix, beside confidence against accuracy."""
    with fonts_for(assessment["classes"]):
        figure = Figure((11, 4.8), dpi=110, layout="constrained")
        left, right = figure.subplots(1, 2)
        _draw_confusion(left, np.array(assessment["confusion"]), list(assessment["classes"]))
        _draw_calibration(right, assessment["calibration"], assessment["calibration_error"])
    return figure


def _draw_confusion(panel: Axes, counts: np.ndarray, names: list[str]) -> None:
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    panel.imshow(shares, cmap="Blues", vmin=0, vmax=1)
    panel.set(xlabel="predicted", ylabel="labelled", title="Confusion")
    if len(names) > _MAX_CLASSES_LABELLED:
        return
    style: dict[str, Any] = {"parse_math": False, "family": matplotlib.rcParams["font.family"]}
    panel.set_xticks(range(len(names)), names, rotation=45 * (len(names) > 4), **style)
    panel.set_yticks(range(len(names)), names, **style)
    for (row, column), count in np.ndenumerate(counts):
        colour = "white" if shares[row, column] > 0.5 else "black"
        panel.text(column, row, f"{count:,}", ha="center", va="center", color=colour)


def _draw_calibration(panel: Axes, bins: list[dict[str, float]], error: float) -> None:
    confidence, accuracy, answers = np.array([list(step.values()) for step in bins]).T
    panel.axline((0.5, 0.5), slope=1, color="grey", linestyle=":", label="calibrated")
    panel.plot(confidence, accuracy, "o-", label="this model, with its number of answers")
    for x, y, count in zip(confidence, accuracy, answers, strict=True):
        panel.annotate(f"{count:,.0f}", (x, y), (0, -14), textcoords="offset points", ha="center")
    panel.set(xlabel="confidence", ylabel="share right", title=f"Calibration (error {error:.3f})")
    panel.margins(0.1)
    panel.legend(frameon=False, loc="upper left")


@contextmanager
def fonts_for(texts: Iterable[str]) -> Iterator[None]:
    """Text made in this block falls back on an installed font that has these texts' characters."""
    missing = _lacking(font_manager.findfont("DejaVu Sans"), "".join("".join(texts).split()))
    families = ["DejaVu Sans"]
    # Not matplotlib's own list, which is cached and misses fonts installed since.
    for path in sorted(font_manager.findSystemFonts()) if missing else ():
        if missing and len(still_missing := _lacking(path, missing)) < len(missing):
            font_manager.fontManager.addfont(path)
            families.append(ft2font.FT2Font(path).family_name)
            missing = still_missing
    if missing:
        logger.warning(
            f"No installed font has {missing[:5]}, so plots show boxes there. "
            "Install Noto Sans CJK (on Debian and Ubuntu: apt install fonts-noto-cjk)."
        )
    with matplotlib.rc_context({"font.family": families}):
        yield


def _lacking(font_path: str, characters: str) -> str:
    try:
        font = ft2font.FT2Font(font_path)
    except (OSError, RuntimeError):
        return characters
    return "".join(
        one for one in characters if not (font.scalable and font.get_char_index(ord(one)))
    )


def save_figure(figure: Figure, path: Path) -> None:
    with replacing_file(path) as draft, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # `fonts_for` has said what to install.
        figure.savefig(draft)
