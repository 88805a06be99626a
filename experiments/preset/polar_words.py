"""The words that the teacher finds a polarity in, and the subjects that they are said of."""

import re
from collections import Counter, defaultdict
from typing import NamedTuple

import numpy as np

from sentiment_zoo.text import Corpus
from sentiment_zoo.text.dictionary import PARTS_OF_SPEECH

from .lessons import Lesson

_MIN_USES = 2
_MIN_LEANING = {"adjective": 0.5, "verb": 0.75, "noun": 0.75, "other": 0.8, "adverb": 1}

_HAN = "[\u4e00-\u9fff]"
_DEGREE = "(?:很|非常|太|挺|特别|比较|有点|十分)"
_GRADED = re.compile(rf"({_HAN}{{0,8}}?){_DEGREE}((?![多有]){_HAN}{{1,3}}?)[了的啊]?\W*")
# The last few are adverbs that the dictionary tags otherwise.
_MODIFIER = re.compile(
    "[不没无非未但却虽是很太挺就也还都的了吧哦啦呢呀]|完全|根本|直接|[竟居]然|明明|反正|难道"
)


class PolarWords(NamedTuple):
    """Each word has its number of uses, with the sign of its polarity."""

    qualities: dict[str, int]
    things: dict[str, int]
    subjects: list[str]


def polar_words(words: Lesson, clauses: Lesson) -> PolarWords:
    """Find them in the teacher's labels of single words, and of clauses such as 房间很干净."""
    leanings = dict(zip(words.texts, words.leanings.tolist(), strict=True))
    corpus = Corpus(clauses.texts)
    features = corpus.features(["tokens", "parts_of_speech"])
    tokens, parts = (feature.values.numpy().tolist() for feature in features.values())

    found = PolarWords({}, {}, [""])
    for (token, part), uses in Counter(zip(tokens, parts, strict=True)).items():
        word, part_name = token.decode(), PARTS_OF_SPEECH[part]
        leaning = leanings.get(word, 0)
        if uses >= _MIN_USES and abs(leaning) > _MIN_LEANING[part_name] and _is_plain(word):
            kind = found.things if part_name == "noun" else found.qualities
            kind[word] = int(np.copysign(uses, leaning))

    # What follows 很 is a quality, however the dictionary cuts or tags it.
    graded = defaultdict(list)
    subjects = Counter[str]()
    for clause, leaning in zip(clauses.texts, clauses.leanings, strict=True):
        match = _GRADED.fullmatch(clause)
        if match and _is_plain(match[2]) and not _MODIFIER.search(match[1]):
            graded[match[2]].append(leaning)
            subjects[match[1]] += 1
    for word, seen in graded.items():
        if len(seen) >= _MIN_USES and abs(np.mean(seen)) > _MIN_LEANING["adjective"]:
            uses = 10 * len(seen) + abs(found.qualities.get(word, 0))
            found.qualities[word] = int(np.copysign(uses, np.mean(seen)))
    found.subjects.extend(subjects)
    return found


def _is_plain(word: str) -> bool:
    return bool(re.fullmatch(f"{_HAN}+", word)) and not _MODIFIER.search(word)
