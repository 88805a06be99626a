"""The rows on which each experiment trains and tests."""

import re
from dataclasses import replace

import numpy as np

import sentiment_zoo as sz
from sentiment_zoo.data import Dataset, load_corpus
from sentiment_zoo.studies import Protocol
from sentiment_zoo.text.lexicon import seed_lexicon

TABLE3_ROWS = 12_000
TABLE4_ROWS, TABLE4_TRAINING_ROWS = 16_268, 12_000

_EMOTICON = re.compile(r"\[\w{1,8}\]")


def random_split(data: Dataset, name: str, test_share: float) -> Protocol:
    """The papers split rows, not texts, so a repeated text may fall on both sides."""
    train, test = data.split(test_share, seed=0, keep_repeats_together=False)
    return Protocol(f"{name}, split {1 - test_share:.0%} to {test_share:.0%}", train, test)


def sample(data: Dataset, rows: int) -> Dataset:
    return data.where(np.random.default_rng(0).permutation(len(data)) < rows)


def table3(data: Dataset | None = None, name: str = "ChnSentiCorp") -> Protocol:
    return random_split(data or load_corpus("chnsenticorp").pooled(), name, test_share=0.4)


def table4(data: Dataset, name: str) -> Protocol:
    return random_split(data, name, test_share=1 - TABLE4_TRAINING_ROWS / TABLE4_ROWS)


def table4_stand_in() -> Dataset:
    """SMP2020's happy posts against its angry, sad and fearful ones."""
    posts = load_corpus("smp2020_ewect").pooled()
    posts = posts.where(np.isin(posts.labels, ["happy", "angry", "sad", "fear"]))
    polar = Dataset(posts.texts, [int(label == "happy") for label in posts.labels])
    return sample(polar, TABLE4_ROWS)


def standard_split() -> Protocol:
    corpus = load_corpus("chnsenticorp")
    return Protocol("ChnSentiCorp's standard split", corpus.train, corpus.test, corpus.validation)


def weibo() -> Protocol:
    protocol = random_split(load_corpus("weibo2018").pooled(), "weibo2018", test_share=0.2)
    texts, negations = protocol.test.texts, set(seed_lexicon().negation)
    has_negation = np.array([not negations.isdisjoint(words) for words in sz.segment(texts)])
    return replace(
        protocol,
        subsets={"negated_positives": has_negation & (np.array(protocol.test.labels) == 1)},
        rewrites={"no_emoticons": [_EMOTICON.sub("", text) for text in texts]},
    )


def for_tuning(protocol: Protocol, *others: Protocol) -> Protocol:
    """A split of the training rows alone, less any text that one of these protocols tests on."""
    tested = {text for one in (protocol, *others) for text in one.test.texts}
    rows = protocol.train.where([text not in tested for text in protocol.train.texts])
    train, validation = rows.split(0.25, seed=0)
    return Protocol(protocol.description, train, test=validation, validation=validation)
