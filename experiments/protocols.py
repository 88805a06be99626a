"""The rows on which each experiment trains and tests."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

import sentiment_zoo as sz
from sentiment_zoo.data import Dataset, Splits, load_corpus
from sentiment_zoo.data.same_text import text_key
from sentiment_zoo.studies import Protocol
from sentiment_zoo.text.lexicon import seed_lexicon

TABLE3_ROWS = 12_000
TABLE4_ROWS, TABLE4_TRAINING_ROWS = 16_268, 12_000
POLAR_EMOTIONS = {"happy": 1, "angry": 0, "sad": 0, "fear": 0}
BENCHMARKS = [
    "chnsenticorp",
    "weibo2018",
    "smp2020_ewect",
    "waimai_10k",
    "douban_book_review",
    "sst2",
]

_EMOTICON = re.compile(r"\[\w{1,8}\]")


def random_split(data: Dataset, name: str, test_share: float) -> Protocol:
    """The papers split rows, not texts, so a repeated text may fall on both sides."""
    train, test = data.split(test_share, seed=0, repeats_may_part=True)
    return Protocol(f"{name}, split {1 - test_share:.0%} to {test_share:.0%}", train, test)


def table3(data: Dataset | None = None, name: str = "ChnSentiCorp") -> Protocol:
    return random_split(data or load_corpus("chnsenticorp").pooled(), name, test_share=0.4)


def table4(data: Dataset, name: str) -> Protocol:
    return random_split(data, name, test_share=1 - TABLE4_TRAINING_ROWS / TABLE4_ROWS)


def table4_stand_in() -> Dataset:
    """SMP2020's happy posts against its angry, sad and fearful ones."""
    return relabelled(load_corpus("smp2020_ewect").pooled(), POLAR_EMOTIONS).sample(TABLE4_ROWS)


def relabelled(data: Dataset, new_labels: Mapping[Any, Any]) -> Dataset:
    """The rows whose label has a new one."""
    kept = data.where([label in new_labels for label in data.labels])
    return Dataset(kept.texts, [new_labels[label] for label in kept.labels])


def standard_split() -> Protocol:
    corpus = load_corpus("chnsenticorp")
    return Protocol("ChnSentiCorp's standard split", corpus.train, corpus.test, corpus.validation)


def splits(name: str) -> Protocol | Splits:
    """Return a corpus's own split. weibo2018's test file is too small, so it is split anew."""
    return _weibo_split() if name == "weibo2018" else load_corpus(name)


def benchmark(name: str) -> Protocol:
    """A corpus with fixed validation rows, so that the preset can be kept from them too."""
    corpus = splits(name)
    if corpus.validation:
        return Protocol(name, corpus.train, corpus.test, corpus.validation)
    train, validation = corpus.train.split(0.1, seed=0)
    return Protocol(name, train, corpus.test, validation)


def _weibo_split() -> Protocol:
    return random_split(load_corpus("weibo2018").pooled(), "weibo2018", test_share=0.2)


def weibo() -> Protocol:
    protocol = _weibo_split()
    texts, negations = protocol.test.texts, set(seed_lexicon().negation)
    has_negation = np.array([not negations.isdisjoint(words) for words in sz.segment(texts)])
    return replace(
        protocol,
        subsets={"negated_positives": has_negation & (np.array(protocol.test.labels) == 1)},
        rewrites={"no_emoticons": [_EMOTICON.sub("", text) for text in texts]},
    )


def for_tuning(protocol: Protocol, *others: Protocol) -> Protocol:
    """A split of the training rows alone, less any text that one of these protocols tests on."""
    tested = {text_key(text) for one in (protocol, *others) for text in one.test.texts}
    rows = protocol.train.where([text_key(text) not in tested for text in protocol.train.texts])
    train, validation = rows.split(0.25, seed=0)
    return Protocol(protocol.description, train, test=validation, validation=validation)
