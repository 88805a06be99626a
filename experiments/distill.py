"""Teach fusion_cnn with `bert`, on ChnSentiCorp's standard split."""

import random
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

from sentiment_zoo.console import say
from sentiment_zoo.data import Dataset, load_corpus
from sentiment_zoo.files.writing import write_soft_labels
from sentiment_zoo.studies import Entry, Protocol
from sentiment_zoo.studies.markup import Grid

from . import bert, fusion
from .launch import OUT, QUICK, launch, publish
from .preset.overlap import Protected

_CROPS, _OTHER_REVIEWS = 8_000, 1_500
_TEMPERATURE = 3  # BERT is sure even of clauses that say nothing.
_QUICK_TEXTS = 100
_MAX_CLAUSES = 5


def crops(texts: list[str], count: int) -> list[str]:
    """Runs of clauses. On these, the teacher shows which parts of a review carry its verdict."""
    chooser = random.Random(0)

    def crop(text: str) -> str:
        clauses = re.findall(r"[^，。！？,.!?]+[，。！？,.!?]*", text) or [text]
        start = chooser.randrange(len(clauses))
        return "".join(clauses[start : start + chooser.randint(1, _MAX_CLAUSES)])

    return list(dict.fromkeys(map(crop, chooser.choices(texts, k=count))))


def similar_reviews(protocol: Protocol, count: int) -> list[str]:
    """The shopping reviews that are most like the training rows, and no copy of any row."""
    protected = Protected(load_corpus("chnsenticorp").pooled().texts)
    texts = load_corpus("online_shopping_10_cats").train.texts
    texts = [text for text in dict.fromkeys(texts) if text not in protected]
    vectorizer = TfidfVectorizer(analyzer="char", ngram_range=(2, 2), min_df=3)
    centre = np.asarray(vectorizer.fit_transform(protocol.train.texts).mean(axis=0)).ravel()
    return [texts[row] for row in np.argsort(-(vectorizer.transform(texts) @ centre))[:count]]


def main() -> None:
    protocol, folder = bert.standard_split(), Path(OUT.value)
    counts = (_QUICK_TEXTS, _QUICK_TEXTS) if QUICK.value else (_CROPS, _OTHER_REVIEWS)
    teacher = bert.fine_tuned(protocol)

    texts = crops(protocol.train.texts, counts[0]) + similar_reviews(protocol, counts[1])
    path = folder / f"bert-at-{_TEMPERATURE}-{Dataset(texts, []).sha256()[:12]}.jsonl"
    if not path.is_file():
        say(f"BERT is labelling {len(texts):,} texts.")
        softened = teacher.predict_proba(texts) ** (1 / _TEMPERATURE)
        write_soft_labels(path, texts, teacher.classes_, softened / softened.sum(1, keepdims=True))

    taught = replace(protocol, extras={"teacher": path})
    student = Entry("fusion_cnn, distilled", "fusion_cnn")
    rows = fusion.table_rows(taught, [student])
    note = f"The teacher, which `make bert` scores, labelled {len(texts):,} texts."
    publish("distill", "Distillation from BERT", [Grid(fusion.COLUMNS, rows), note])


if __name__ == "__main__":
    launch(main)
