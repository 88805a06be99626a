"""What each text says of each topic, and each topic's figures."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from sentiment_zoo.data.labels import LabelSet
from sentiment_zoo.data.same_text import fold, text_key
from sentiment_zoo.files.names import PROBABILITY_PREFIX
from sentiment_zoo.files.people import masked
from sentiment_zoo.mood.parts import Division, joined
from sentiment_zoo.text.normalization import LINK
from sentiment_zoo.text.own_words import own_words

_QUOTED_REACH = 40  # characters on each side of a mention
_FEWEST_LEFT_OVER = 3


@dataclass(frozen=True)
class Topic:
    """One topic. A text that mentions it several times counts once, by its mean probabilities."""

    name: str
    words: list[str]
    rows: np.ndarray  # the texts that mention it
    probabilities: np.ndarray  # of each of those
    chosen: np.ndarray

    @classmethod
    def all_in(cls, mentions: pd.DataFrame, labels: LabelSet) -> list[Self]:
        columns = [PROBABILITY_PREFIX + name for name in labels.names]
        word_lists = mentions.attrs["topics"]
        topics = []
        for name, own in mentions.groupby("topic", sort=False):
            means = own.groupby("row")[columns].mean()
            rows, probabilities = means.index.to_numpy(), means.to_numpy()
            chosen = labels.choose(probabilities)
            topics.append(cls(name, word_lists[name], rows, probabilities, chosen))
        return topics

    def common_words(self, texts: Sequence[str], min_size: int) -> list[str]:
        """Return those of its words that enough texts use. A rare one may point to a person."""
        folded = [fold(texts[row]) for row in self.rows]
        return [
            word for word in self.words if sum(fold(word) in text for text in folded) >= min_size
        ]

    def marks(self, classes: np.ndarray, texts: int) -> np.ndarray:
        """Mark, among all the texts, those that put this topic in one of these classes."""
        return np.isin(np.arange(texts), self.rows[self.chosen[:, classes].any(axis=1)])

    def trend(self, periods: Division, names: Sequence[str], min_size: int) -> list[dict[str, Any]]:
        """Return its shares over time. Periods in which few texts mention it are joined."""
        parts = periods.parts[self.rows]
        if 0 < (parts < 0).sum() < _FEWEST_LEFT_OVER:  # The total would give these away.
            parts = np.where(parts < 0, parts.max(), parts)
        spans = joined(np.bincount(parts[parts >= 0], minlength=len(periods.names)), min_size)
        trend = []
        for span in spans if len(spans) > 1 else []:
            chosen = self.chosen[np.isin(parts, span)]
            if 0 < np.isin(periods.parts, span).sum() - len(chosen) < _FEWEST_LEFT_OVER:
                return []  # The periods' own figures, less these, would give a text away.
            shares = dict(zip(names, chosen.mean(axis=0).tolist(), strict=True))
            first, last = periods.names[span[0]], periods.names[span[-1]]
            trend.append({"from": first, "to": last, "texts": len(chosen), "shares": shares})
        return trend

    def examples(self, texts: Sequence[str], classes: np.ndarray, count: int) -> list[str]:
        """Quote the clearest different texts that put this topic in one of these classes."""
        matching = np.flatnonzero(self.chosen[:, classes].any(axis=1))
        clearest = matching[np.argsort(-self.probabilities[matching][:, classes].sum(axis=1))]
        quotes: dict[str, str] = {}
        for row in self.rows[clearest]:
            if len(quotes) >= count:
                break
            quote = self._excerpt(texts[row])
            quotes.setdefault(text_key(quote), quote)
        return list(quotes.values())

    def _excerpt(self, text: str) -> str:
        """Quote the writer's own words. Masking comes first: a cut could leave half a number."""
        [readable] = own_words([text])
        # What ends a text and is blank to the model is a repost or a trailer.
        text = masked(text[: len(readable.rstrip(" @" + chr(LINK)))]).strip()
        places = (fold(text).find(fold(word)) for word in self.words)
        at = next((place for place in places if place >= 0), 0)
        start, end = max(at - _QUOTED_REACH, 0), at + _QUOTED_REACH
        return f"{'…' if start else ''}{text[start:end]}{'…' if end < len(text) else ''}"


def showable(topics: list[Topic], wholes: list[np.ndarray], min_size: int) -> list[Topic]:
    """Keep the topics of enough texts that differ by more than a text or two from all else shown.

    `wholes` are the rows of each other part of the report.
    """
    shown: list[Topic] = []
    for topic in sorted(topics, key=lambda topic: -len(topic.rows)):
        others = [*wholes, *(one.rows for one in shown)]
        alike = (rows for rows in others if abs(len(rows) - len(topic.rows)) < _FEWEST_LEFT_OVER)
        gives_away = any(
            0 < len(np.setxor1d(rows, topic.rows)) < _FEWEST_LEFT_OVER for rows in alike
        )
        if len(topic.rows) >= min_size and not gives_away:
            shown.append(topic)
    return shown
