"""The report, as one HTML page that loads nothing and runs nothing."""

import io
import itertools
from collections.abc import Sequence

import jinja2
import matplotlib
import numpy as np
from markupsafe import Markup
from matplotlib.colors import TABLEAU_COLORS
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from sentiment_zoo.data.polarities import polarities_of
from sentiment_zoo.mood.phrases import Phrase
from sentiment_zoo.mood.shares import Breakdown, Shares

_BLUE, _ORANGE, *_OTHER_COLOURS = map(str, TABLEAU_COLORS.values())


def render_page(
    classes: Sequence[str],
    overall: Shares,
    periods: Breakdown | None,
    groups: Breakdown | None,
    phrases: list[list[Phrase]],
    facts: dict[str, object],
) -> str:
    """`facts` are `source`, `model`, `min_size`, `empty_texts` and `undated_texts`."""
    colours = _colours(classes)
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, "."),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.filters["percent"] = "{:.1%}".format
    environment.filters["number"] = "{:,}".format
    return environment.get_template("page.html").render(
        classes=classes,
        colours=colours,
        overall=overall,
        periods=periods,
        chart=_chart(periods.parts, colours) if periods and len(periods.parts) > 1 else None,
        groups=groups,
        phrases=phrases,
        **facts,
    )


def _colours(classes: Sequence[str]) -> list[str]:
    sides = list(map(polarities_of(classes).get, classes))
    if sides.count("negative") != 1 or sides.count("positive") != 1:
        return np.resize([_BLUE, _ORANGE, *_OTHER_COLOURS], len(classes)).tolist()
    polar, others = {"positive": _BLUE, "negative": _ORANGE}, itertools.cycle(_OTHER_COLOURS)
    return [polar.get(side or "") or next(others) for side in sides]


def _chart(parts: list[Shares], colours: list[str]) -> Markup:
    """It holds none of the user's text: the legend is the page's, in the reader's own fonts."""
    figure = Figure((9, 3.6), layout="constrained")
    panel = figure.subplots()
    starts = np.array([part.name.asfreq("D", "start").ordinal for part in parts], "datetime64[D]")
    values, intervals = np.array([p.values for p in parts]), np.array([p.intervals for p in parts])
    for column, colour in enumerate(colours):
        panel.plot(starts, values[:, column], "o-", color=colour, markersize=4)
        panel.fill_between(starts, *intervals[:, column].T, color=colour, alpha=0.15, linewidth=0)
    locator = AutoDateLocator(minticks=2)
    panel.xaxis.set(major_locator=locator, major_formatter=ConciseDateFormatter(locator))
    panel.yaxis.set_major_formatter(PercentFormatter(1))
    panel.set_ylim(0, 1)
    panel.grid(alpha=0.3)
    panel.spines[["top", "right"]].set_visible(False)
    drawing = io.StringIO()
    with matplotlib.rc_context({"svg.hashsalt": "fixed"}):
        figure.savefig(drawing, format="svg", metadata={"Date": None, "Creator": None})
    return Markup(drawing.getvalue()[drawing.getvalue().index("<svg") :])
