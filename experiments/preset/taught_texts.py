"""The texts that the teacher labels."""

import functools
import random
import re
from collections import Counter
from collections.abc import Iterable, Iterator

from sentiment_zoo.data.corpora import load_eprstmt
from sentiment_zoo.data.same_text import fold
from sentiment_zoo.text.dictionary import PARTS_OF_SPEECH, build_dictionary, spell_out
from sentiment_zoo.text.lexicon import seed_lexicon
from sentiment_zoo.text.lexicon_files import read_lexicon

from . import corpora, sources
from .evaluation_rows import protected

_CLAUSE = re.compile(r"[^,。!?;~…\s]+[,。!?;~…\s]*")
_HAN = re.compile("[\u4e00-\u9fff]")
_LONGEST_RUN, _LONGEST_WHOLE = 26, 90

# A text is worth the teacher's time if this share of its character pairs is still unfamiliar.
_NEW_SHARE, _FAMILIAR_AFTER = 0.2, 12

COUNTS = {
    "words": 70_000,
    "clauses": 420_000,
    "runs of clauses": 90_000,
    "whole texts": 20_000,
    "spoken lines": 100_000,
    "titles": 30_000,
}


@functools.cache
def taught_texts() -> dict[str, list[str]]:
    """Return distinct, folded texts by their kind. None is a near copy of an evaluation row."""
    shuffler = random.Random(0)

    def shuffled(texts: Iterable[str]) -> list[str]:
        distinct = list(dict.fromkeys(fold(text).strip(" ,") for text in texts))
        shuffler.shuffle(distinct)
        return distinct

    opinions = shuffled(_opinions())
    by_clause = [_CLAUSE.findall(text) for text in opinions]
    runs = (_run_of(clauses, shuffler) for clauses in by_clause if len(clauses) > 1)
    candidates = {
        "words": words(),
        "clauses": shuffled(one for all_ in by_clause for one in all_ if len(one) <= _LONGEST_RUN),
        "runs of clauses": shuffled(run for run in runs if len(run) <= _LONGEST_RUN),
        "whole texts": [text for text in opinions if _LONGEST_RUN < len(text) <= _LONGEST_WHOLE],
        "spoken lines": shuffled(corpora.spoken_lines()),
        "titles": shuffled(corpora.titles()),
    }
    taken: set[str] = set()
    chosen = {}
    for kind, texts in candidates.items():
        unused = (text for text in texts if text not in taken and _HAN.search(text))
        worthwhile = (
            unused if kind in ("words", "runs of clauses", "whole texts") else _novel(unused)
        )
        allowed = (text for text in worthwhile if text not in protected())
        chosen[kind] = [text for text, _ in zip(allowed, range(COUNTS[kind]), strict=False)]
        taken.update(chosen[kind])
    return chosen


def words() -> list[str]:
    """Return the lexicons' words, and then the dictionary's commonest, with nouns set back."""
    dictionary = build_dictionary()
    is_noun = dictionary.parts_of_speech == PARTS_OF_SPEECH.index("noun")
    ranked = (-dictionary.frequencies / (1 + 9 * is_noun)).argsort(kind="stable")
    spellings = spell_out(dictionary)
    listed = sorted((read_lexicon("ntusd") | seed_lexicon()).polarity)
    common = [fold(spellings[node]) for node in ranked[: COUNTS["words"]]]
    return list(dict.fromkeys(listed + common))


def _opinions() -> list[str]:
    """Return whole reviews and posts, labelled or not."""
    labelled = (sources.parts(name) for name in sources.SOURCES)
    texts = [text for parts in labelled for text in parts.for_teacher.texts + parts.rest.texts]
    unlabelled = load_eprstmt() + corpora.travel_and_dining_texts()[::2]
    return texts + [text for text in unlabelled if text not in protected()]


def _run_of(clauses: list[str], shuffler: random.Random) -> str:
    start = shuffler.randrange(len(clauses) - 1)
    return "".join(clauses[start : start + shuffler.randint(2, 3)])


def _novel(texts: Iterable[str]) -> Iterator[str]:
    seen: Counter[str] = Counter()
    for text in texts:
        pairs = [text[start : start + 2] for start in range(len(text) - 1)]
        if sum(seen[pair] < _FAMILIAR_AFTER for pair in pairs) >= _NEW_SHARE * len(pairs):
            seen.update(pairs)
            yield text
