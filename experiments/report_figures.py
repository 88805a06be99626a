"""How often a report's intervals hold the truth, and its marked changes are real."""

import re
import time
from datetime import date, timedelta

import numpy as np
from absl import flags

from sentiment_zoo import mood
from sentiment_zoo.data import Dataset, load_corpus
from sentiment_zoo.inference.predictor import Predictor
from sentiment_zoo.mood.changes import find_changes
from sentiment_zoo.mood.shares import CorrectedShares, CountedShares
from sentiment_zoo.mood.topic_figures import Topic
from sentiment_zoo.studies.markup import Grid

from .launch import launch, publish
from .preset.corpora import NEGATIVE
from .preset.evaluation_rows import left_out_domains, unseen_panel

DEVELOPMENT = flags.DEFINE_bool("development", False, "Resample only what may guide choices.")

_TRUE_SHARES = np.linspace(0.05, 0.95, 10)
_TEXTS, _LABELLED, _REPEATS = 1_000, 100, 20
_WEEKS, _WEEKLY_TEXTS, _SHUFFLED_REPORTS, _PLANTED_REPORTS = 12, 250, 200, 10
_PLANTED_SHARE, _TIMED_TEXTS = 0.08, 100_000
_TASTES_BAD = re.compile("味道[也很太真]?(差|不好|不行|不怎么|难吃|怪)")


def coverage(model: Predictor, rows: Dataset) -> np.ndarray:
    """Return how often each kind of interval holds the negative share, and its mean width."""
    chosen = model.labels.choose(model.probabilities(rows.texts))
    truth = model.labels.encode([[label] for label in rows.labels]) > 0
    counted = CountedShares.from_record(model.saved.record, model.labels)
    random, outcomes = np.random.default_rng(0), []
    for share in np.repeat(_TRUE_SHARES, _REPEATS):
        weights = np.where(
            truth[:, 0], share / truth[:, 0].sum(), (1 - share) / (~truth[:, 0]).sum()
        )
        drawn = random.choice(len(rows), _TEXTS, p=weights)
        corrected = CorrectedShares.given(chosen[drawn[:_LABELLED]], truth[drawn[:_LABELLED]], True)
        intervals = (one.of(chosen[drawn]).intervals[0] for one in (counted, corrected))
        outcomes.append([(low <= share <= high, high - low) for low, high in intervals])
    return np.mean(outcomes, axis=0).ravel()


def coverage_grid(model: Predictor) -> Grid:
    corpora = left_out_domains() if DEVELOPMENT.value else unseen_panel()
    found = {name: coverage(model, rows) for name, rows in corpora.items()}
    found["mean"] = np.mean(list(found.values()), axis=0)
    names = ["corpus", "covered", "width", "covered, with 100 labels", "width, with 100 labels"]
    return Grid(names, [[name, *(f"{100 * x:.1f}" for x in one)] for name, one in found.items()])


def false_alarms(model: Predictor, texts: list[str]) -> int:
    """Count the shufflings of the dates in which any change is marked."""
    negative = model.labels.classes == NEGATIVE
    chosen = model.labels.choose(model.probabilities(texts))
    topics = Topic.all_in(model.topics(texts), model.labels)
    marks = np.column_stack([chosen[:, ::2], *(one.marks(negative, len(texts)) for one in topics)])
    random, weeks = np.random.default_rng(1), np.arange(len(texts)) // _WEEKLY_TEXTS
    return sum(
        bool(find_changes(random.permutation(weeks), marks)) for _ in range(_SHUFFLED_REPORTS)
    )


def finds_planted_change(model: Predictor, rows: Dataset, seed: int) -> bool:
    """From a random week on, put real complaints about taste in the place of some reviews."""
    random = np.random.default_rng(seed)
    texts = list(random.permutation(rows.texts)[: _WEEKS * _WEEKLY_TEXTS])
    complaints = [
        text
        for text, label in zip(*rows.as_pair(), strict=True)
        if not label and _TASTES_BAD.search(text)
    ]
    first_week = int(random.integers(3, _WEEKS - 2))
    for row in range(first_week * _WEEKLY_TEXTS, len(texts)):
        if random.random() < _PLANTED_SHARE:
            texts[row] = random.choice(complaints)
    days = [date(2024, 1, 1) + timedelta(weeks=row // _WEEKLY_TEXTS) for row in range(len(texts))]
    report = mood.build_report(
        mood.Comments(list(map(str, texts)), days), model, mood.ReportOptions()
    )
    near = {str(date(2024, 1, 1) + timedelta(weeks=first_week + off)) for off in (-1, 0, 1)}
    return any(
        change["period"] in near and [one["topic"] for one in change["topics"][:1]] == ["味道"]
        for change in report["changes"]
    )


def seconds_for_a_large_report(model: Predictor) -> float:
    names = ("online_shopping_10_cats", "douban_book_review", "waimai_10k")
    texts = [text for name in names for text in load_corpus(name).pooled().texts][:_TIMED_TEXTS]
    days = [date(2024, 1, 1) + timedelta(row % 700) for row in range(len(texts))]
    comments = mood.Comments(texts, days, [str(row % 31) for row in range(len(texts))])
    started = time.perf_counter()
    report = mood.build_report(comments, model, mood.ReportOptions())
    mood.render_page(report | {"source": "", "model": ""})
    return time.perf_counter() - started


def main() -> None:
    model = Predictor.load()
    if DEVELOPMENT.value:
        publish("report-figures", "Intervals, on the domains left out", [coverage_grid(model)])
        return
    reviews = load_corpus("waimai_10k").pooled()
    alarms = false_alarms(model, reviews.sample(_WEEKS * _WEEKLY_TEXTS).texts)
    planted = sum(finds_planted_change(model, reviews, seed) for seed in range(_PLANTED_REPORTS))
    summary = (
        f"Shuffled dates gave a false alarm in {alarms} of {_SHUFFLED_REPORTS} reports. A planted "
        f"change was found and attributed in {planted} of {_PLANTED_REPORTS}. A report on "
        f"{_TIMED_TEXTS:,} reviews took {seconds_for_a_large_report(model):.0f} s."
    )
    publish("report-figures", "The report's intervals and changes", [coverage_grid(model), summary])


if __name__ == "__main__":
    launch(main)
