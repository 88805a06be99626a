"""The sentiment of each mention of a topic, from the words around it."""

import bisect
import itertools
import re
from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
import pyarrow as pa

from sentiment_zoo.files.cells import as_column
from sentiment_zoo.files.names import PREDICTED_LABEL, PROBABILITY_PREFIX
from sentiment_zoo.inference.mentions import (
    Mention,
    Topics,
    as_word_lists,
    find_mentions,
    standing_alone,
)
from sentiment_zoo.inference.notes import notes_on
from sentiment_zoo.inference.topic_discovery import discover_topics
from sentiment_zoo.models.scorer import Scorer
from sentiment_zoo.text.own_words import own_words

# A clause ends after its punctuation, at a space between Chinese words, or before a "but".
_CLAUSE_END = re.compile(
    r"(?:[,。!?;~…]|\.(?!\d)|(?<=[^ -~]) +(?=[^ -~]))[,。!?;~…. ]*"
    r"|(?<![不非])(?=但是|但|不过|可是|只是|然而|可惜|\bbut\b)"
)
_REACH = 30  # characters on each side of a mention, for texts with no punctuation
# Of the logits of the mention's clause; of that with the next clause; and of both its neighbours.
_VIEW_WEIGHTS = np.array([0.6, 0.25, 0.15])


def topic_table(scorer: Scorer, texts: Sequence[str], topics: Topics | None) -> pd.DataFrame:
    """Find and score every mention. `attrs["topics"]` holds each topic's words."""
    notes = notes_on(as_column(texts, pa.string()))
    readable = ["" if note else text for text, note in zip(own_words(texts), notes, strict=True)]
    word_lists = as_word_lists(discover_topics(readable) if topics is None else topics)
    mentions = find_mentions(readable, word_lists)
    if topics is None:
        mentions = standing_alone(mentions, readable)

    logits = np.einsum("mvc,v->mc", view_logits(scorer, readable, mentions), _VIEW_WEIGHTS)
    probabilities = scorer.link(logits).numpy()
    table = pd.DataFrame(mentions, columns=Mention._fields).astype(
        {"row": int, "topic": str, "start": int, "end": int}
    )
    table[PREDICTED_LABEL] = list(scorer.labels.decode(probabilities))
    names = [PROBABILITY_PREFIX + name for name in scorer.labels.names]
    table = pd.concat([table, pd.DataFrame(probabilities, columns=names)], axis=1)
    table.attrs["topics"] = {
        topic: list(dict.fromkeys(words)) for topic, words in word_lists.items()
    }
    return table


def view_logits(scorer: Scorer, texts: Sequence[str], mentions: Sequence[Mention]) -> np.ndarray:
    """Score each stretch around each mention: `(mentions, views, classes)`."""
    views = [
        view
        for row, in_text in itertools.groupby(mentions, key=lambda mention: mention.row)
        for view in _views(texts[row], list(in_text))
    ]
    ranks, distinct = pd.factorize(np.array(views, object))
    logits = scorer.logits(distinct.tolist())[ranks]
    return logits.reshape(len(mentions), len(_VIEW_WEIGHTS), logits.shape[1])


def _views(text: str, mentions: Sequence[Mention]) -> Iterator[str]:
    bounds = _clause_bounds(text)
    for mention in mentions:
        for first, last in _spans(bounds, mention.start, mention.end):
            yield text[first:last].strip(" ,")


def _clause_bounds(text: str) -> list[int]:
    return sorted({0, len(text), *(found.end() for found in _CLAUSE_END.finditer(text))})


def _spans(bounds: list[int], start: int, end: int) -> list[tuple[int, int]]:
    first, last = bisect.bisect_right(bounds, start) - 1, bisect.bisect_left(bounds, end)
    before, after = max(first - 1, 0), min(last + 1, len(bounds) - 1)
    return [
        (max(bounds[left], start - _REACH), min(bounds[right], end + _REACH))
        for left, right in [(first, last), (first, after), (before, after)]
    ]
