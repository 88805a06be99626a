"""A report's figures, as plain data: all that the page shows."""

import itertools
import logging
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import Any

import numpy as np

from sentiment_zoo.data.error_counts import errors_of, outcome_counts
from sentiment_zoo.data.polarities import polarities_of
from sentiment_zoo.errors import InputError
from sentiment_zoo.inference.mentions import Topics
from sentiment_zoo.inference.predictor import Predictor
from sentiment_zoo.mood.anonymity import given_away
from sentiment_zoo.mood.changes import Change, find_changes
from sentiment_zoo.mood.parts import Division, by_group, by_period, undivided
from sentiment_zoo.mood.set_aside import TOO_FEW, reasons_to_set_aside
from sentiment_zoo.mood.shares import CorrectedShares, CountedShares
from sentiment_zoo.mood.topic_figures import Topic, showable
from sentiment_zoo.mood.wording import language_of, summary_of

logger = logging.getLogger(__name__)

_FEWEST_TEXTS, _FEWEST_LABELLED = 5, 10
_MOST_LOST_TO_ANONYMITY = 0.15  # Past this, a breakdown goes in place of the texts.
_MOST_CLASSES_FOLLOWED = 20
# A topic accounts for a change if it moved clearly, and by this share of the one that moved most.
_CLEAR_EVIDENCE, _LEAST_PART = 2.5, 0.3


@dataclass(frozen=True)
class Comments:
    """A file's rows. Each column but the texts may be missing, and most rows' labels are []."""

    texts: Sequence[str]
    dates: Sequence[date | None] | None = None
    groups: Sequence[str] | None = None
    labels: Sequence[list[Any]] | None = None
    group_name: str = ""


@dataclass(frozen=True)
class ReportOptions:
    min_size: int = 10
    topics: Topics | None = None
    examples: int = 0
    language: str | None = None


def build_report(comments: Comments, model: Predictor, options: ReportOptions) -> dict[str, Any]:
    """Work out a report's figures and its opening sentences.

    Raises:
        InputError: If there are too few texts, or labels that cannot be used.
    """
    reasons = reasons_to_set_aside(comments.texts, model.only_chinese)
    readable = reasons == ""
    # Short files are often half stock texts. A size that the user raised holds regardless.
    fewest = _FEWEST_TEXTS if options.min_size <= ReportOptions.min_size else options.min_size
    if len(reasons) < options.min_size or readable.sum() < fewest:
        found = ", ".join(
            f"{count:,} {kind}" for kind, count in Counter(reasons[~readable]).items()
        )
        raise InputError(
            f"A report needs {options.min_size} texts to stay anonymous; found {readable.sum()}"
            + (f", after setting aside {found}." if found else ".")
        )
    periods, groups, exposed = _divide(comments, readable, options.min_size)
    reasons[np.flatnonzero(readable)[exposed]] = TOO_FEW
    kept = reasons == ""
    texts = list(itertools.compress(comments.texts, kept))
    labels = comments.labels and list(itertools.compress(comments.labels, kept))

    figures = _Figures(
        model, texts, labels, periods.where(~exposed), groups.where(~exposed), options
    )
    dates = itertools.compress(comments.dates or [], readable)
    report = {
        "language": options.language or language_of(texts),
        "set_aside": int((~kept).sum()),
        "set_aside_by_kind": dict(Counter(reasons[~kept])),
        "undated": sum(day is None for day in dates),
        "min_size": options.min_size,
        **figures.as_data(),
    }
    return report | {"summary": summary_of(report)}


def _divide(
    comments: Comments, readable: np.ndarray, min_size: int
) -> tuple[Division, Division, np.ndarray]:
    """Return the readable texts' periods and groups, and which texts these would give away."""
    nothing = periods = groups = undivided(readable.sum())
    if comments.dates:
        periods = by_period(list(itertools.compress(comments.dates, readable)), min_size)
    if comments.groups:
        cells = list(itertools.compress(comments.groups, readable))
        groups = by_group(cells, comments.group_name, min_size)
    for divisions in [(periods, groups), (periods, nothing), (nothing, groups)]:
        if not (divisions[0].names or divisions[1].names):
            continue
        exposed = given_away(divisions[0].parts, divisions[1].parts, min_size)
        if exposed.mean() <= _MOST_LOST_TO_ANONYMITY:
            return *divisions, exposed
        logger.warning("A breakdown is left out: with so few texts, it would give some away.")
    return nothing, nothing, np.zeros(readable.sum(), bool)


class _Figures:
    def __init__(
        self,
        model: Predictor,
        texts: list[str],
        labels: Sequence[list[Any]] | None,
        periods: Division,
        groups: Division,
        options: ReportOptions,
    ) -> None:
        self._texts, self._options = texts, options
        self._periods, self._groups = _without_empty_parts(periods), _without_empty_parts(groups)
        self._classes = model.labels.names
        self._chosen = model.labels.choose(model.probabilities(texts))
        self._overall, self._in_parts, self._method = self._estimators(model, labels)
        self._polarities = polarities_of(self._classes)
        sides = np.array([self._polarities.get(name, "") for name in self._classes])
        self._negative, self._positive = sides == "negative", sides == "positive"
        if not (self._negative.any() and self._positive.any()):
            self._polarities = {}
            self._negative = self._positive = np.zeros(len(sides), bool)

        wholes = [np.arange(len(texts))]
        for division in (self._periods, self._groups):
            wholes += [
                np.flatnonzero(division.parts == part) for part in range(len(division.names))
            ]
        topics = Topic.all_in(model.topics(texts, options.topics), model.labels)
        self._topics = showable(topics, wholes, options.min_size)
        self._topics.sort(key=lambda topic: -topic.chosen[:, self._negative].any(axis=1).sum())

    def as_data(self) -> dict[str, Any]:
        return {
            "classes": self._classes,
            "polarities": self._polarities,
            **self._shares_of(self._chosen, self._overall),
            **self._method,
            "period_unit": self._periods.by if self._periods.names else None,
            "periods": self._breakdown("period", self._periods),
            "changes": [self._describe(change) for change in self._changes()],
            "group_column": self._groups.by if self._groups.names else None,
            "groups": self._breakdown("group", self._groups),
            "topics": [self._topic_data(topic) for topic in self._topics],
        }

    def _estimators(
        self, model: Predictor, labels: Sequence[list[Any]] | None
    ) -> tuple[CountedShares | CorrectedShares, CountedShares, dict[str, Any]]:
        """Return how to find the shares of all the texts and of a part, and say how."""
        if labels is None:
            errors = errors_of(model.saved.record, model.labels)
            method = "measured errors" if len(errors) else "sampling only"
            counted = CountedShares.from_record(model.saved.record, model.labels)
            return counted, counted, {"method": method, "labelled": 0}
        rows = model.labels.translate(list(labels))
        labelled = np.array(list(map(bool, rows)))
        if labelled.sum() < _FEWEST_LABELLED:
            raise InputError(
                f"Correcting the shares takes {_FEWEST_LABELLED} labelled rows, and about 100 are "
                f"better; found {labelled.sum()}."
            )
        truth = model.labels.encode(list(filter(None, rows)))
        corrected = CorrectedShares.given(
            self._chosen[labelled], truth, not model.labels.multi_label
        )
        errors = outcome_counts(self._chosen[labelled], truth)[None]
        in_parts = replace(
            CountedShares.given(errors, corrects=True), sums_to_one=corrected.sums_to_one
        )
        return corrected, in_parts, {"method": "labelled rows", "labelled": len(truth)}

    def _by_class(self, values: np.ndarray) -> dict[str, Any]:
        return dict(zip(self._classes, values.tolist(), strict=True))

    def _shares_of(
        self, chosen: np.ndarray, estimator: CountedShares | CorrectedShares
    ) -> dict[str, Any]:
        shares, intervals = map(self._by_class, estimator.of(chosen))
        return {"texts": len(chosen), "shares": shares, "intervals": intervals}

    def _breakdown(self, key: str, division: Division) -> list[dict[str, Any]]:
        return [
            {key: name, **self._shares_of(self._chosen[division.parts == part], self._in_parts)}
            for part, name in enumerate(division.names)
        ]

    def _topic_data(self, topic: Topic) -> dict[str, Any]:
        complains = topic.chosen[:, self._negative].any(axis=1)
        quoted = self._negative if complains.any() else np.ones(len(self._classes), bool)
        return {
            "topic": topic.name,
            "words": topic.common_words(self._texts, self._options.min_size),
            "texts": len(topic.rows),
            "shares": self._by_class(topic.chosen.mean(axis=0)),
            "complaints": int(complains.sum()),
            "praise": int(topic.chosen[:, self._positive].any(axis=1).sum()),
            "trend": topic.trend(self._periods, self._classes, self._options.min_size),
            "examples": topic.examples(self._texts, quoted, self._options.examples),
        }

    def _series(self) -> dict[tuple[str, str], Any]:
        """Mark the texts of each thing that is followed over time, the most telling first."""
        if not self._polarities:
            followed = np.argsort(-self._chosen.sum(axis=0))[:_MOST_CLASSES_FOLLOWED]
            return {
                ("share", self._classes[column]): self._chosen[:, column] for column in followed
            }
        sides = {"negative": self._negative, "positive": self._positive}
        shares = {
            ("share", side): self._chosen[:, mask].any(axis=1) for side, mask in sides.items()
        }
        return shares | {
            ("complaints", topic.name): topic.marks(self._negative, len(self._texts))
            for topic in self._topics
        }

    def _changes(self) -> list[Change]:
        if len(self._periods.names) < 2:
            return []
        dated = self._periods.parts >= 0
        marks = np.stack(list(self._series().values()), axis=1)
        return find_changes(self._periods.parts[dated], marks[dated])

    def _describe(self, change: Change) -> dict[str, Any]:
        series, names = list(self._series()), self._periods.names
        headline = 0 if change.is_real[0] else int(change.evidence.argmax())
        kind, name = series[headline]
        moves = change.after - change.before
        # More praise goes with fewer complaints.
        direction = np.sign(moves[headline]) * (
            -1 if series[headline] == ("share", "positive") else 1
        )
        is_topic = np.array([one[0] == "complaints" for one in series])
        parts = np.where(is_topic & (change.evidence > _CLEAR_EVIDENCE), direction * moves, 0)
        accounting = [at for at in np.argsort(-parts) if parts[at] > _LEAST_PART * parts.max() > 0]
        return {
            "period": names[change.boundary],
            "periods_before": names[change.start : change.boundary],
            "periods_after": names[change.boundary : change.end],
            "kind": kind,
            "of": name,
            "before": float(change.before[headline]),
            "after": float(change.after[headline]),
            "topics": [
                {
                    "topic": series[at][1],
                    "before": float(change.before[at]),
                    "after": float(change.after[at]),
                }
                for at in accounting
            ],
        }


def _without_empty_parts(division: Division) -> Division:
    filled = np.unique(division.parts[division.parts >= 0])
    parts = np.where(division.parts >= 0, np.searchsorted(filled, division.parts), -1)
    return Division([division.names[part] for part in filled], parts, division.by)
