"""Finding what a set of texts talks about: the words that their writers pass judgement on."""

import functools
import re
import tomllib
from collections.abc import Sequence
from importlib import resources

import numpy as np
import pandas as pd

from sentiment_zoo.files.people import may_be_a_full_name
from sentiment_zoo.text import Corpus
from sentiment_zoo.text.dictionary import PARTS_OF_SPEECH, personal_names
from sentiment_zoo.text.lexicon import seed_lexicon

MAX_TOPICS = 20

_MAX_CHARACTERS_READ = 2_000_000
_CANDIDATES = 300
_MIN_TEXTS = 2
# What follows a word that is being judged, as in 物流很快 and 屏幕不清楚.
_JUDGEMENT = re.compile("很|太|挺|真|超|不|还|也|都|非常|特别|比较|有点|一般|可以|好|差|给力")
_DEGREE = re.compile("(很|太|挺|非常|特别|比较|有点|十分|超级|最|更|不)$")
# A verb, or a word that the dictionary cannot place, needs more evidence than a noun does.
_MIN_JUDGED_SHARE = {"noun": 0.12, "verb": 0.25, "other": 0.35}
_MAX_GRADED_SHARE = 0.1  # What itself follows 很 is a verdict.
_NAME = re.compile("[\u4e00-\u9fff]{2,6}|[a-z]{3,}")
_FUNCTION_CHARACTERS = re.compile(
    "[不没很太挺真的了吗吧呢啊我你他她它这那哪么就都也还又再是有一两几好差烂]|.得$"
)


def discover_topics(texts: Sequence[str], count: int = MAX_TOPICS) -> dict[str, list[str]]:
    """Return the topics that are judged most, each under its commonest word, with its words."""
    words = _word_statistics(_sample(texts))
    words = words[_may_be_topics(words)].nlargest(_CANDIDATES, "judged")
    groups: dict[str, list[str]] = {}
    for word in words.sort_values("texts", ascending=False, kind="stable").index:
        groups.setdefault(_family_of(word, words.index), []).append(word)
    ranked = sorted(groups.items(), key=lambda group: -words["judged"][group[1]].sum())
    return {
        next((word for word in found if len(word) > 1), family): _with_synonyms(family, found)
        for family, found in ranked[:count]
    }


def _sample(texts: Sequence[str]) -> list[str]:
    distinct = list(dict.fromkeys(texts))
    order = np.random.default_rng(0).permutation(len(distinct))
    before = np.cumsum([0, *(len(distinct[row]) for row in order)])[:-1]
    return [distinct[row] for row in order[before < _MAX_CHARACTERS_READ]]


def _word_statistics(texts: list[str]) -> pd.DataFrame:
    """Count each word's texts and uses, and the uses in which it is judged or graded."""
    features = Corpus([]).preprocessor(["tokens", "parts_of_speech"]).encode(texts)
    ids, spellings = pd.factorize(features["tokens"].values.numpy())
    words = np.array([spelling.decode() for spelling in spellings], object)
    parts = features["parts_of_speech"].values.numpy()

    polarity = seed_lexicon().polarity
    judges = np.array([bool(_JUDGEMENT.match(word)) or word in polarity for word in words], bool)
    grades = np.array([bool(_DEGREE.fullmatch(word)) for word in words], bool)
    is_judged = judges[ids] | (parts == PARTS_OF_SPEECH.index("adjective"))
    uses = pd.DataFrame(
        {
            "word": ids,
            "row": features["tokens"].value_rowids().numpy(),
            "part": parts,
            "judged": np.roll(is_judged, -1),
            "graded": np.roll(grades[ids], 1),
        }
    )
    counts = uses.groupby("word").agg(
        texts=("row", "nunique"),
        uses=("row", "size"),
        judged=("judged", "sum"),
        graded=("graded", "sum"),
        part=("part", "first"),
    )
    return counts.set_axis(words[counts.index])


def _may_be_topics(words: pd.DataFrame) -> pd.Series:
    stop_words, synonyms = _word_lists()
    lexicon = seed_lexicon()
    barred = {*stop_words, *lexicon.polarity, *lexicon.degree, *lexicon.negation}
    least_judged = np.array([_MIN_JUDGED_SHARE.get(part, np.inf) for part in PARTS_OF_SPEECH])
    is_plain = [
        bool(_NAME.fullmatch(word)) and word not in barred and not _FUNCTION_CHARACTERS.search(word)
        for word in words.index
    ]
    # 方向盘 has the form of a name too, but the dictionary knows it for something else.
    is_person = np.array([may_be_a_full_name(word) for word in words.index], bool) & (
        words.index.isin(personal_names()) | (words["part"] == PARTS_OF_SPEECH.index("other"))
    )
    behaves_so = (words["judged"] >= least_judged[words["part"]] * words["uses"]) & (
        words["graded"] <= _MAX_GRADED_SHARE * words["uses"]
    )
    is_topic = (behaves_so & np.array(is_plain, bool) & ~is_person) | words.index.isin(synonyms)
    return is_topic & (words["texts"] >= _MIN_TEXTS)


def _family_of(word: str, candidates: pd.Index) -> str:
    """Name a word's group: its synonyms', or that of a shorter candidate at its start or end."""
    synonyms = _word_lists()[1]
    if word in synonyms:
        return synonyms[word][0]
    parts = (part for size in range(2, len(word)) for part in (word[:size], word[-size:]))
    shorter = next((part for part in parts if part in candidates and not word.isascii()), None)
    return _family_of(shorter, candidates) if shorter else word


def _with_synonyms(family: str, found: list[str]) -> list[str]:
    return list(dict.fromkeys([*found, *_word_lists()[1].get(family, ())]))


@functools.cache
def _word_lists() -> tuple[set[str], dict[str, list[str]]]:
    """Return the stop words, and the synonyms of each word that has any."""
    lists = tomllib.loads((resources.files(__package__) / "topic_words.toml").read_text("utf-8"))
    groups = [line.split() for line in lists["synonyms"]]
    return set(lists["stop_words"].split()), {word: group for group in groups for word in group}
