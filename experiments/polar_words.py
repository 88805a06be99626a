"""The words that carry a polarity in labelled rows, and the subjects that they are said of."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from sentiment_zoo.data import Dataset
from sentiment_zoo.text import Corpus
from sentiment_zoo.text.dictionary import PARTS_OF_SPEECH
from sentiment_zoo.text.normalization import fold

MAX_CLAUSE = 14

_MIN_USES = 3
# A lexicon's verdict counts as this many uses. So does the doubt about a word that it lacks.
_PRIOR_USES = 4
# How far from neutral a word's uses must be. Nouns and verbs often lean only through their topic.
_MIN_LEANING = {"adjective": 0.3, "verb": 0.5, "noun": 0.6, "other": 0.6, "adverb": 1}
_MIN_LISTED_LEANING = 0.35

_HAN = "[\u4e00-\u9fff]"
_DEGREE = "(?:很|非常|太|挺|特别|比较|有点|十分)"
_GRADED = re.compile(f"({_HAN}{{0,8}}?){_DEGREE}((?![多有]){_HAN}{{1,3}}?)[了的啊]?")
_NEGATOR = re.compile("(?<![忍差得])不(?![错过仅但愧管论少断得])|没(?!想)|[无未]$|无法|毫无|并非")
# The last few are adverbs that the dictionary tags otherwise.
_MODIFIER = re.compile(
    "[不没无非未但却虽是很太挺就也还都的了吧哦啦呢呀]|完全|根本|直接|[竟居]然|明明|反正|难道"
)


class PolarWords(NamedTuple):
    """Each word has its number of uses, with the sign of its polarity."""

    qualities: dict[str, int]
    things: dict[str, int]
    subjects: list[str]


def polar_words(rows: Dataset, lexicon: Mapping[str, float]) -> PolarWords:
    """Labels are 0 and 1. Each clause is taken to have its row's polarity."""
    clauses = [
        (clause, 2 * label - 1)
        for text, label in zip(rows.texts, rows.labels, strict=True)
        for clause in re.findall(r"\w+", fold(text))
        if len(clause) <= MAX_CLAUSE
    ]
    uses = defaultdict(list)
    for word, part, polarity in _uses(clauses):
        if re.fullmatch(f"{_HAN}+", word) and not _MODIFIER.search(word):
            uses[word, part].append(polarity)

    found = PolarWords({}, {}, [""])
    for (word, part), polarities in uses.items():
        listed = lexicon.get(word, 0)
        leaning = (sum(polarities) + _PRIOR_USES * listed) / (len(polarities) + _PRIOR_USES)
        needed = min(_MIN_LEANING[part], _MIN_LISTED_LEANING if leaning * listed > 0 else 1)
        if len(polarities) >= _MIN_USES and abs(leaning) >= needed:
            kind = found.things if part == "noun" else found.qualities
            kind[word] = len(polarities) * (1 if leaning > 0 else -1)

    openings = (graded[1] for clause, _ in clauses if (graded := _GRADED.fullmatch(clause)))
    found.subjects.extend(
        one for one in dict.fromkeys(openings) if one and not _MODIFIER.search(one)
    )
    return found


def _uses(clauses: list[tuple[str, int]]) -> Iterator[tuple[str, str, int]]:
    """Each word, its part of speech, and the polarity that it would have if not negated."""
    corpus = Corpus([clause for clause, _ in clauses])
    tagged = zip(clauses, corpus.rows("tokens"), corpus.rows("parts_of_speech"), strict=True)
    for (clause, polarity), tokens, parts in tagged:
        # What follows 很 is a quality, however the dictionary cuts or tags it.
        if (graded := _GRADED.fullmatch(clause)) and not _NEGATOR.search(graded[1]):
            yield graded[2], "adjective", polarity
            continue
        for word, part in zip(map(bytes.decode, tokens), parts, strict=True):
            if _NEGATOR.search(word):
                polarity = -polarity
            yield word, PARTS_OF_SPEECH[part], polarity
