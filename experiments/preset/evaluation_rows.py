"""The rows that the presets are scored on, and that no teacher or student may read."""

import functools

import numpy as np

from sentiment_zoo.data import Dataset, load_corpus

from .. import behaviour_suite, protocols
from . import corpora
from .overlap import Protected

_CAR_ROWS_PER_CLASS = 500


@functools.cache
def unseen_panel() -> dict[str, Dataset]:
    """Return five corpora that are only ever reported."""
    cars = corpora.bdci2018_car()
    by_class = (cars.where(np.array(cars.labels) == name) for name in corpora.CLASSES)
    return {
        "chnsenticorp": protocols.relabelled(load_corpus("chnsenticorp").test, corpora.BINARY),
        "douban_film": corpora.douban_film(),
        "finance_news": corpora.finance_news(),
        "mpdd": corpora.mpdd(),
        "bdci2018_car": sum((one.sample(_CAR_ROWS_PER_CLASS) for one in by_class), Dataset([], [])),
    }


@functools.cache
def left_out_domains() -> dict[str, Dataset]:
    """Return the domains on which the recipe's choices are made."""
    courses = load_corpus("mooc_yang2024").pooled()
    classes = {name: name for name in corpora.CLASSES} | {"no emotion": corpora.NEUTRAL}
    return {
        "courses": protocols.relabelled(courses, classes),
        "cosmetics": corpora.cosmetics(),
        "phones": corpora.diaasq(),
    }


@functools.cache
def protected() -> Protected:
    """Return those rows, the behaviour suite, and every benchmark's validation and test rows."""
    evaluated = [*unseen_panel().values(), *left_out_domains().values(), corpora.bdci2018_car()]
    evaluated += [load_corpus("chnsenticorp").pooled(), load_corpus("weibo2018").test]
    evaluated.append(protocols.table4(protocols.table4_stand_in(), "").test)
    for name in protocols.BENCHMARKS:
        protocol = protocols.benchmark(name)
        evaluated += filter(None, [protocol.validation, protocol.test])
    texts = [text for rows in evaluated for text in rows.texts]
    return Protected([*texts, *behaviour_suite.TEXTS, *corpora.dimabsa_evaluation_texts()])
