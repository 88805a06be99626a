"""What a set of labels means: negative, neutral and positive, or steps on a scale."""

import re
import unicodedata
from collections.abc import Iterable
from decimal import Decimal
from typing import Any

from sentiment_zoo.files.class_names import POLARITIES, named_polarity
from sentiment_zoo.files.label_spelling import label_key

_STARS = re.compile(r"star[ _]?([1-5])|([1-5一二三四五]) ?(?:星|stars?)")
_POLARITY_OF_STARS = {1: "negative", 2: "negative", 3: "neutral", 4: "positive", 5: "positive"}


def polarities_of(labels: Iterable[Any]) -> dict[str, str]:
    """Find the polarity of each label that has one.

    A word speaks for itself, and a number only with the others: 0 is negative beside 1, and
    neutral between -1 and 1. Whole numbers from 1 that reach 5 are stars. Other numbers, such as
    0, 1 and 2, mean different things in different files, and are not guessed at.

    Args:
        labels: All the labels of one file or model, with or without repeats.

    Returns:
        The polarities, by each label as a string.
    """
    spellings = set(map(str, labels))
    numbers = {one: value for one in spellings if (value := _number(one)) is not None}
    values = set(numbers.values())
    meanings: dict[Any, str] = {}
    if 0 in values and values <= {0, 1}:  # Alone, 1 may be positive or one star.
        meanings = {0: "negative", 1: "positive"}
    elif -1 in values and values <= {-1, 0, 1}:
        meanings = dict(zip((-1, 0, 1), POLARITIES, strict=True))
    elif values <= _POLARITY_OF_STARS.keys() and 5 in values:
        meanings = _POLARITY_OF_STARS
    found = {
        one: named_polarity(one)
        or meanings.get(numbers.get(one))
        or _POLARITY_OF_STARS.get(_stars(one))
        for one in spellings
    }
    return {one: polarity for one, polarity in found.items() if polarity}


def scale_of(classes: Iterable[Any]) -> list[float] | None:
    """Each class's place, if three or more are ordered: as numbers, as stars or by polarity."""
    names = list(map(str, classes))
    steps: dict[str | None, int] = {polarity: step for step, polarity in enumerate(POLARITIES)}
    for places in (
        [_number(name) for name in names],
        [_stars(name) or None for name in names],
        [steps.get(named_polarity(name)) for name in names],
    ):
        known = [float(place) for place in places if place is not None]
        if len(set(known)) == len(names) > 2:
            return known
    return None


def _unwrapped(label: str) -> str | Decimal:
    return label_key(label.strip().removeprefix("__label__"))


def _number(label: str) -> float | None:
    key = _unwrapped(label)
    return float(key) if isinstance(key, Decimal) else None


def _stars(label: str) -> int:
    """The stars in a label such as 五星 or star5, or else 0."""
    found = _STARS.fullmatch(str(_unwrapped(label)))
    return int(unicodedata.numeric(found[1] or found[2])) if found else 0
