"""What the preset learns from, and the rows of each domain that it is scored on."""

import functools
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from sentiment_zoo.atomic import replacing_file
from sentiment_zoo.data import Dataset, load_corpus
from sentiment_zoo.data.corpora import load_eprstmt
from sentiment_zoo.data.writing import write_soft_labels
from sentiment_zoo.studies import Entry, Protocol
from sentiment_zoo.text import TextOptions
from sentiment_zoo.text.lexicon import seed_lexicon
from sentiment_zoo.text.lexicon_files import read_lexicon

from . import behaviour_suite, protocols
from .counterfactuals import counterfactuals
from .overlap import Protected

# Trained further, it learns its rows by heart, and makes a worse start for fine-tuning.
RECIPE = Entry("fusion_cnn", None, {"word_dropout": 0.25, "dropout": 0.2}, 3e-3, start_from=None)
EPOCHS = 4

_MAX_WORDS = 30_000
_MADE_UP_PER_ROW = 2
_CHARACTERS_FROM = "google-bert/bert-base-chinese"


@functools.cache
def domains() -> dict[str, Protocol]:
    """Each domain's usable training rows, and its test rows. Labels are 0 and 1."""
    posts, emotions = protocols.benchmark("weibo2018"), protocols.benchmark("smp2020_ewect")
    courses = load_corpus("mooc_yang2024")
    verdicts = {"negative": 0, "positive": 1}
    parts = {
        "shopping": _train_and_test("online_shopping_10_cats"),
        "food": _train_and_test("waimai_10k"),
        "books": _train_and_test("douban_book_review"),
        "Weibo": [
            posts.train + protocols.relabelled(emotions.train, protocols.POLAR_EMOTIONS),
            posts.test + protocols.relabelled(emotions.test, protocols.POLAR_EMOTIONS),
        ],
        "courses": [protocols.relabelled(part, verdicts) for part in (courses.train, courses.test)],
    }
    return {
        name: Protocol(name, train.where([text not in protected() for text in train.texts]), test)
        for name, (train, test) in parts.items()
    }


def _train_and_test(name: str) -> list[Dataset]:
    protocol = protocols.benchmark(name)
    return [protocol.train, protocol.test]


@functools.cache
def protected() -> Protected:
    """All of ChnSentiCorp, the behaviour suite, and every other validation and test row."""
    evaluated = [load_corpus("chnsenticorp").pooled(), load_corpus("weibo2018").test]
    evaluated.append(protocols.table4(protocols.table4_stand_in(), "").test)
    for name in [*protocols.BENCHMARKS, "online_shopping_10_cats", "mooc_yang2024"]:
        protocol = protocols.benchmark(name)
        evaluated += filter(None, [protocol.validation, protocol.test])
    return Protected([*behaviour_suite.TEXTS, *(text for rows in evaluated for text in rows.texts)])


def labelled(without: str | None = None) -> Dataset:
    parts = (domain.train for name, domain in domains().items() if name != without)
    return sum(parts, Dataset([], []))


def unlabelled() -> list[str]:
    """Shopping reviews, and the posts whose emotion is neither positive nor negative."""
    posts = load_corpus("smp2020_ewect").train
    neutral = posts.where([label not in protocols.POLAR_EMOTIONS for label in posts.labels])
    return [text for text in load_eprstmt() + neutral.texts if text not in protected()]


def extras(rows: Dataset, folder: Path, classes: Sequence[object]) -> dict[str, Any]:
    """The recipe's arguments for `TrainingSet.prepare`. `classes` are negative, then positive."""
    lexicon = read_lexicon("ntusd") | seed_lexicon()
    made = counterfactuals(rows, _MADE_UP_PER_ROW * len(rows), lexicon.polarity)
    texts = [text for text in made if text not in protected()]
    path = folder / "counterfactuals.jsonl"
    write_soft_labels(path, texts, classes, np.array([[1 - made[one], made[one]] for one in texts]))
    return {
        "teacher": path,
        "word_vectors": _character_vectors(folder),
        "text_options": TextOptions(max_words=_MAX_WORDS),
    }


def _character_vectors(folder: Path) -> Path:
    """BERT's table of characters and emoji, as a binary word2vec file."""
    path = folder / "bert-characters.bin"
    if path.is_file():
        return path
    from huggingface_hub import hf_hub_download
    from safetensors import safe_open

    tokens = Path(hf_hub_download(_CHARACTERS_FROM, "vocab.txt")).read_text("utf-8").split("\n")
    with safe_open(hf_hub_download(_CHARACTERS_FROM, "model.safetensors"), "numpy") as weights:
        table = weights.get_tensor("bert.embeddings.word_embeddings.weight").astype("<f4")
    entries = [
        token.encode() + b" " + (vector / np.linalg.norm(vector)).tobytes()
        for token, vector in zip(tokens, table, strict=False)
        if len(token) == 1 and token.strip()
    ]
    with replacing_file(path) as draft:
        draft.write_bytes(b"\n".join([f"{len(entries)} {table.shape[1]}".encode(), *entries]))
    return path
