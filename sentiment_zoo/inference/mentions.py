"""Where in some texts each topic's words stand."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from sentiment_zoo.data.same_text import fold
from sentiment_zoo.errors import InputError
from sentiment_zoo.text import segment

Topics = Mapping[str, Iterable[str]] | Iterable[str]

_SEGMENTED_REACH = 4


class Mention(NamedTuple):
    row: int
    topic: str
    start: int
    end: int


def as_word_lists(topics: Topics) -> dict[str, list[str]]:
    """Return each topic's words, its own name among them. A bare word is a topic by itself."""
    if not isinstance(topics, Mapping):
        topics = {word: [] for word in ([topics] if isinstance(topics, str) else topics)}
    lists = {
        topic: [topic, *(words if np.iterable(words) and not isinstance(words, str) else [words])]
        for topic, words in topics.items()
    }
    for word in (word for words in lists.values() for word in words):
        if not (isinstance(word, str) and fold(word).strip()):
            raise InputError(f"A topic's words must be strings that are not blank, not {word!r}.")
    return lists


def find_mentions(texts: Sequence[str], word_lists: Mapping[str, Sequence[str]]) -> list[Mention]:
    """Find every topic's words in normalised texts. One topic's mentions never overlap."""
    topics_by_word = defaultdict(list)
    for topic, words in word_lists.items():
        for word in dict.fromkeys(fold(word).strip() for word in words):
            topics_by_word[word].append(topic)
    if not topics_by_word:
        return []
    sizes_by_opening: dict[str, list[int]] = defaultdict(list)
    for word in sorted(topics_by_word, key=len, reverse=True):
        if len(word) not in sizes_by_opening[word[0]]:
            sizes_by_opening[word[0]].append(len(word))
    opening = re.compile(f"[{re.escape(''.join(sizes_by_opening))}]")

    def mentions_in(row: int, text: str) -> Iterator[Mention]:
        free_from: dict[str, int] = {}
        for found in opening.finditer(text):
            start = found.start()
            for end in (start + size for size in sizes_by_opening[found[0]]):
                for topic in topics_by_word.get(text[start:end], ()) if end <= len(text) else ():
                    if start >= free_from.get(topic, 0) and _is_whole_in_latin(text, start, end):
                        free_from[topic] = end
                        yield Mention(row, topic, start, end)

    return [mention for row, text in enumerate(texts) for mention in mentions_in(row, text)]


def standing_alone(mentions: list[Mention], texts: Sequence[str]) -> list[Mention]:
    """Drop each mention of one character that ends a longer word, as 量 is of 质量."""
    short = [index for index, mention in enumerate(mentions) if mention.end - mention.start == 1]
    # A few characters on each side are enough to segment by.
    lefts = [max(mentions[index].start - _SEGMENTED_REACH, 0) for index in short]
    nearby = [
        texts[mentions[index].row][left : mentions[index].end + _SEGMENTED_REACH]
        for index, left in zip(short, lefts, strict=True)
    ]
    dropped = {
        index
        for index, left, words in zip(short, lefts, segment(nearby) if short else [], strict=True)
        if mentions[index].start - left not in np.cumsum([0, *map(len, words)])
    }
    return [mention for index, mention in enumerate(mentions) if index not in dropped]


def _is_whole_in_latin(text: str, start: int, end: int) -> bool:
    edges = (text[max(start - 1, 0) : start + 1] if start else "", text[end - 1 : end + 1])
    return not any(len(edge) == 2 and edge.isascii() and edge.isalpha() for edge in edges)
