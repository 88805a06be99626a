"""The polarity of given aspects, and the topics that are discovered with no word list."""

import json
import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

import sentiment_zoo as sz
from sentiment_zoo.data import load_corpus
from sentiment_zoo.data.downloads import fetch, fetch_folder
from sentiment_zoo.studies.markup import Grid

from .launch import launch, publish
from .preset.corpora import NEGATIVE, POSITIVE, lines_of, table_of, without_added_spaces

# ASAP labels kinds of aspect, and not the words that name them. These lists are model-labelled.
_ASAP_WORDS = {
    "service_waiters_attitude": ["服务", "态度", "老板"],
    "service_wait_time": ["排队", "等位"],
    "price_level": ["价格", "价位", "人均"],
    "price_cost_effective": ["性价比"],
    "environment_decoration": ["装修", "环境"],
    "dish_portion": ["分量", "份量", "菜量"],
    "dish_taste": ["味道", "口味", "口感"],
    "location_easy_to_find": ["位置", "好找"],
}


class Aspect(NamedTuple):
    text: str
    words: tuple[str, ...]
    label: str


def dimabsa(part: str) -> Iterator[Aspect]:
    sentences = dict(line.split(", ", 1) for line in lines_of(f"dimabsa2024/{part}.txt")[1:])
    for line in lines_of(f"dimabsa2024/{part}_truth.txt")[1:]:
        key, opinions = line.split(" ", 1)
        for word, valence in re.findall(r"\(([^,()]+),[^()]*,([\d.]+)#[\d.]+\)", opinions):
            if not 4.5 <= float(valence) <= 5.5:
                yield Aspect(sentences[key], (word,), POSITIVE if float(valence) > 5 else NEGATIVE)


def diaasq(part: str) -> Iterator[Aspect]:
    for thread in json.loads(fetch(f"diaasq/{part}.json").read_bytes()):
        for _, _, start, *_, polarity, _, word, _ in thread["triplets"]:
            if start >= 0 and polarity in ("neg", "pos"):
                text = without_added_spaces(thread["sentences"][thread["sentence_ids"][start]])
                yield Aspect(text, (word,), POSITIVE if polarity == "pos" else NEGATIVE)


def cosmetics() -> Iterator[Aspect]:
    reviews = table_of("zhijiang_cosmetics/Train_reviews.csv")
    for row in table_of("zhijiang_cosmetics/Train_labels.csv").merge(reviews, on="id").itertuples():
        if row.AspectTerms != "_" and row.Polarities != "中性":
            yield Aspect(
                row.Reviews, (row.AspectTerms,), POSITIVE if row.Polarities == "正面" else NEGATIVE
            )


def asap() -> Iterator[Aspect]:
    for review in pd.concat(map(pd.read_csv, fetch_folder("asap_samples"))).to_dict("records"):
        for kind, words in _ASAP_WORDS.items():
            if abs(review[kind]) == 1:
                yield Aspect(
                    review["reviewbody"], tuple(words), POSITIVE if review[kind] > 0 else NEGATIVE
                )


def as_table(aspects: Iterator[Aspect]) -> pd.DataFrame:
    """Keep each aspect that its text names, with one polarity. Mark those of mixed texts."""
    table = pd.DataFrame(aspects).drop_duplicates()
    table = table[~table.duplicated(["text", "words"], keep=False)]
    table = table[[any(word in one.text for word in one.words) for one in table.itertuples()]]
    return table.assign(mixed=table.groupby("text")["label"].transform("nunique") > 1)


def polarity_row(name: str, aspects: Iterator[Aspect], model: sz.SentimentClassifier) -> list[str]:
    table = as_table(aspects)
    topics = {"/".join(words): words for words in table["words"]}
    means = (
        model.topics(table["text"], topics).groupby(["row", "topic"])["probability_positive"].mean()
    )
    found = means.reindex(list(enumerate(map("/".join, table["words"])))).to_numpy()
    # An aspect whose word is not found counts as a mistake.
    right = np.where(table["label"] == POSITIVE, found > 0.5, found < 0.5)
    whole = model.predict(table["text"]) == table["label"]
    mixed = table["mixed"].to_numpy()
    scores = (f"{100 * one.mean():.1f}" for one in (right, right[mixed], whole, whole[mixed]))
    return [name, f"{len(table):,}", f"{mixed.sum():,}", *scores]


def discovered(texts: list[str], model: sz.SentimentClassifier) -> str:
    return " ".join(model.topics(texts).attrs["topics"])


def main() -> None:
    model = sz.load().among([NEGATIVE, POSITIVE])
    corpora = {
        "zhijiang_cosmetics (guided choices)": cosmetics(),
        "diaasq, training part (guided choices)": diaasq("train"),
        "dimabsa2024, test part": dimabsa("Testing"),
        "diaasq, test part": diaasq("test"),
        "asap_samples": asap(),
    }
    names = [
        "corpus",
        "aspects",
        "in mixed texts",
        "right",
        "right, mixed",
        "whole text",
        "whole, mixed",
    ]
    polarities = Grid(names, [polarity_row(name, one, model) for name, one in corpora.items()])

    cars = table_of("bdci2018_car/train_2.csv")
    texts = {
        "bdci2018_car": cars["content"].tolist(),
        "waimai_10k": load_corpus("waimai_10k").pooled().texts,
    }
    found = Grid(
        ["corpus", "topics"], [[name, discovered(one, model)] for name, one in texts.items()]
    )
    subjects = f"bdci2018_car's own subjects: {' '.join(cars['subject'].unique())}."
    publish("topics", "Topics, with the preset general", [polarities, found, subjects])


if __name__ == "__main__":
    launch(main)
