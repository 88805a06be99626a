"""The default model's calibration, and its recall of a rare class, when classes are uneven."""

import numpy as np
import pandas as pd

import sentiment_zoo as sz
from sentiment_zoo.data import Dataset, load_corpus
from sentiment_zoo.data.downloads import fetch
from sentiment_zoo.evaluation.assessment import assess
from sentiment_zoo.studies.markup import Grid

from .launch import launch, publish

_STAR_ROWS, _LONGEST_REVIEW = 6_000, 100


def skewed(rows: Dataset, rare_share: float) -> Dataset:
    """Keep every positive row, and so few negative ones that they make up this share."""
    positive = rows.where(np.array(rows.labels) == 1)
    negative = rows.where(np.array(rows.labels) == 0)
    return positive + negative.sample(round(len(positive) * rare_share / (1 - rare_share)))


def film_stars() -> Dataset:
    table = pd.read_csv(fetch("douban_film/contents.csv"), keep_default_na=False)
    table = table[table["score"].str.isdigit() & (table["content"].str.len() <= _LONGEST_REVIEW)]
    return Dataset(table["content"].tolist(), table["score"].tolist()).sample(_STAR_ROWS)


def table_row(name: str, rows: Dataset) -> list[str]:
    train, test = rows.split(0.4, seed=0)
    classifier = sz.SentimentClassifier().fit(*train.as_pair())
    probabilities = classifier.predict_proba(test.texts)
    found = assess(probabilities, test, classifier.labels_)
    classes = list(found["classes"].values())
    rarest = int(np.argmin([one["support"] for one in classes]))
    shares = [
        found["accuracy"],
        found["macro_f1"],
        classes[rarest]["support"] / len(test),
        probabilities[:, rarest].mean(),
        classes[rarest]["recall"],
        classes[rarest]["precision"],
    ]
    return [name, f"{found['calibration_error']:.3f}", *(f"{100 * share:.1f}" for share in shares)]


def main() -> None:
    """The preset has seen no row of either corpus."""
    reviews = load_corpus("chnsenticorp").pooled()
    tasks = {
        "film reviews, 1 to 5 stars": film_stars(),
        "ChnSentiCorp at 95:5": skewed(reviews, 0.05),
        "ChnSentiCorp at 99:1": skewed(reviews, 0.01),
    }
    rare = ["rarest class's share", "its mean probability", "its recall", "its precision"]
    names = ["rows", "calibration error", "accuracy", "macro-F1", *rare]
    grid = Grid(names, [table_row(name, rows) for name, rows in tasks.items()])
    publish("imbalance", "fusion_cnn on uneven classes", [grid])


if __name__ == "__main__":
    launch(main)
