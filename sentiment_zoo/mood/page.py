"""The report, as one HTML page that loads nothing and runs nothing."""

import itertools
from typing import Any

import jinja2

from sentiment_zoo.data.polarities import scale_of
from sentiment_zoo.mood.wording import change_sentence, class_name, percent, phrases

# Orange and blue stay apart for colour-blind readers. A second shade serves 2 and 4 stars.
_POLAR_COLOURS = {
    "negative": ["#d9541e", "#f0a070"],
    "neutral": ["#c3c7cd"],
    "positive": ["#2a6fbb", "#8db8e6"],
}
_OTHER_COLOURS = "#2a6fbb #d9541e #3a9d5d #8e62b8 #c9a227 #30a7b5 #b8527d #7b7f86".split()
_SIDES = ["negative", "neutral", None, "positive"]


def render_page(report: dict[str, Any]) -> str:
    """Draw a report from `build_report`, which has also been given its `source` and `model`."""
    language = report["language"]
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, "."),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "percent": percent,
        "number": "{:,}".format,
        "class_name": lambda name: class_name(name, language),
        "sentence": lambda change: change_sentence(change, language),
        "trend_points": lambda trend: _trend_points(trend, report),
    }
    template = environment.get_template("page.html")
    return template.render(report, words=phrases(language), colours=_colours(report))


def _colours(report: dict[str, Any]) -> dict[str, str]:
    """Give each class a colour, in the order in which they are stacked: negative first."""
    classes, polarities = report["classes"], report["polarities"]
    places = dict(zip(classes, scale_of(classes) or itertools.count(), strict=False))
    ordered = sorted(classes, key=lambda name: (_SIDES.index(polarities.get(name)), places[name]))
    shades = {side: itertools.cycle(colours) for side, colours in _POLAR_COLOURS.items()}
    others = itertools.cycle(_OTHER_COLOURS[2:] if polarities else _OTHER_COLOURS)
    # The strongest shade goes to the outermost class, so the positive ones are met from the end.
    outside_in = sorted(
        ordered, key=lambda name: -places[name] if polarities.get(name) == "positive" else 0
    )
    colours = {name: next(shades.get(polarities.get(name), others)) for name in outside_in}
    return {name: colours[name] for name in ordered}


def _trend_points(trend: list[dict[str, Any]], report: dict[str, Any]) -> str:
    """Place a topic's negative share in a box of 100 by 100, with each span at its middle."""
    periods = [one["period"] for one in report["periods"]]
    negative = [name for name, side in report["polarities"].items() if side == "negative"]
    points = []
    for span in trend:
        middle = (periods.index(span["from"]) + periods.index(span["to"])) / 2
        share = sum(span["shares"][name] for name in negative)
        points.append(f"{100 * middle / (len(periods) - 1):.1f},{100 - 100 * share:.1f}")
    return " ".join(points)
