"""The public corpora that only the presets use, with their labels as the presets' three classes."""

import json
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from xml.etree import ElementTree

import numpy as np
import pandas as pd

from sentiment_zoo.data import Dataset
from sentiment_zoo.data.downloads import fetch, fetch_folder

NEGATIVE, NEUTRAL, POSITIVE = CLASSES = "negative", "neutral", "positive"
BINARY = {0: NEGATIVE, 1: POSITIVE}
SIGNS = {-1: NEGATIVE, 0: NEUTRAL, 1: POSITIVE}
# Surprise has no polarity of its own, so its rows are left out.
EMOTIONS = {
    **dict.fromkeys(["anger", "angry", "disgust", "fear", "sad", "sadness"], NEGATIVE),
    **dict.fromkeys(["neutral", "none"], NEUTRAL),
    **dict.fromkeys(["happiness", "happy", "like"], POSITIVE),
}


def nlpcc2014_sentences() -> list[list[tuple[str, str | None]]]:
    """Return each post's sentences, with their classes."""
    return [
        [(one.text or "", EMOTIONS.get(one.get("emotion-1-type", "none").lower())) for one in post]
        for path in fetch_folder("nlpcc2014_emotion")
        for post in ElementTree.parse(path).getroot()
    ]


def jd_clauses() -> Dataset:
    classes = {"0": NEUTRAL, "1": POSITIVE, "2": NEGATIVE}
    rows = _tab_separated("jd_clauses/manually_labeled_data_sentiment.txt")
    return rows_of((row[-1], classes.get(row[0])) for row in rows)


def finfe() -> Dataset:
    rows = json.loads(fetch("finfe/train_list.json").read_bytes())
    return rows_of((text, CLASSES[label]) for text, label in rows)


def ocemotion() -> Dataset:
    rows = _tab_separated("ocemotion/train.csv") + _tab_separated("ocemotion/dev.csv")
    return rows_of((row[1], EMOTIONS.get(row[-1])) for row in rows if len(row) == 3)


def taptap() -> Dataset:
    table = table_of("taptap/taptap_review.csv")
    return rows_of(zip(table["review"], table["sentiment"].map(BINARY), strict=True))


def dimabsa_training() -> Dataset:
    """Return the sentences whose aspects are all of one polarity."""
    files = (fetch(f"dimabsa2024/TrainingSet{number}.json") for number in (1, 2))
    return _unanimous(
        (record["Sentence"], SIGNS[(valence > 5.5) - (valence < 4.5)])
        for file in files
        for record in json.loads(file.read_bytes())
        for valence in (float(intensity.split("#")[0]) for intensity in record["Intensity"])
    )


def dimabsa_evaluation_texts() -> list[str]:
    lines = lines_of("dimabsa2024/Validation.txt")[1:] + lines_of("dimabsa2024/Testing.txt")[1:]
    return [line.partition(", ")[2] for line in lines]


def cosmetics() -> Dataset:
    """Return the reviews whose opinions are all of one polarity."""
    opinions = table_of("zhijiang_cosmetics/Train_labels.csv")
    joined = opinions.merge(table_of("zhijiang_cosmetics/Train_reviews.csv"), on="id")
    classes = joined["Polarities"].map({"负面": NEGATIVE, "中性": NEUTRAL, "正面": POSITIVE})
    return _polar(_unanimous(zip(joined["Reviews"], classes, strict=True)))


def diaasq() -> Dataset:
    """Return the remarks on phones whose opinions are all of one polarity."""

    def opinions() -> Iterator[tuple[str, str]]:
        classes = {"neg": NEGATIVE, "pos": POSITIVE}
        for path in fetch_folder("diaasq"):
            for thread in json.loads(path.read_bytes()):
                for start, _, _, polarity in thread["opinions"]:
                    remark = thread["sentences"][thread["sentence_ids"][start]]
                    yield without_added_spaces(remark), classes.get(polarity, NEUTRAL)

    return _polar(_unanimous(opinions()))


def douban_film() -> Dataset:
    table = table_of("douban_film/contents.csv")
    classes = {"1": NEGATIVE, "2": NEGATIVE, "5": POSITIVE}
    return rows_of(zip(table["content"], map(classes.get, table["score"].astype(str)), strict=True))


def finance_news() -> Dataset:
    table = table_of("finance_news/test_data.csv").drop_duplicates("标题")
    return rows_of(zip(table["标题"], table["正负面"].map(BINARY), strict=True))


def mpdd() -> Dataset:
    with zipfile.ZipFile(fetch("mpdd/mpdd.zip")) as archive:
        dialogues = json.loads(archive.read("mpdd/dialogue.json")).values()
    turns = (turn for dialogue in dialogues for turn in dialogue)
    return rows_of((turn["utterance"], EMOTIONS.get(turn["emotion"])) for turn in turns)


def bdci2018_car() -> Dataset:
    """Return the posts whose aspects are all of one polarity."""
    table = table_of("bdci2018_car/train_2.csv")
    return _unanimous(zip(table["content"], table["sentiment_value"].map(SIGNS), strict=True))


def travel_and_dining_texts() -> list[str]:
    names = (f"cote/{path.name}" for path in fetch_folder("cote"))
    return [json.loads(line)["s"] for name in names for line in lines_of(name)]


def spoken_lines() -> list[str]:
    scripts = (lines_of(f"subtitles/{path.name}") for path in fetch_folder("subtitles"))
    subtitles = [line[2:] for lines in scripts for line in lines if line.startswith("M ")]
    dramas = (table_of(f"cped/{path.name}")["Utterance"] for path in fetch_folder("cped"))
    return subtitles + [line for drama in dramas for line in drama]


def titles() -> list[str]:
    news = _tab_separated("tnews/train.csv") + _tab_separated("tnews/dev.csv")
    headlines = _tab_separated("nlpcc2017_headlines/test.char")
    return [row[1] for row in news if row[1:]] + [row[-1].replace(" ", "") for row in headlines]


def rows_of(pairs: Iterable[tuple[str, str | None]]) -> Dataset:
    """Keep the pairs that have both a text and a class."""
    kept = [(text.strip(), label) for text, label in pairs if text.strip() and label in CLASSES]
    return Dataset([text for text, _ in kept], [label for _, label in kept])


def _unanimous(opinions: Iterable[tuple[str, str]]) -> Dataset:
    classes = defaultdict(set)
    for text, label in opinions:
        classes[text].add(label)
    return rows_of((text, labels.pop()) for text, labels in classes.items() if len(labels) == 1)


def _polar(rows: Dataset) -> Dataset:
    return rows.where(np.array(rows.labels) != NEUTRAL)


def without_added_spaces(text: str) -> str:
    return re.sub("(?<![A-Za-z]) | (?![A-Za-z])", "", text)


def table_of(name: str) -> pd.DataFrame:
    return pd.read_csv(fetch(name), keep_default_na=False)


def lines_of(name: str) -> list[str]:
    return [line for line in fetch(name).read_text("utf-8").split("\n") if line]


def _tab_separated(name: str) -> list[list[str]]:
    return [line.split("\t") for line in lines_of(name)]
