"""jieba's dictionary and hidden Markov model, and a user's additions, as plain arrays."""

import functools
import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from sentiment_zoo.data.text_files import read_text_file
from sentiment_zoo.errors import InputError

FIRST_HAN, LAST_HAN = 0x4E00, 0x9FD5
MAX_WORD_LENGTH = 64

# Sorted, because jieba breaks ties in favour of the later letter.
HMM_STATES = "BEMS"

PARTS_OF_SPEECH = ("other", "noun", "verb", "adjective", "adverb")
_PART_BY_TAG_INITIAL = {"n": 1, "v": 2, "a": 3, "d": 4}


@dataclass(frozen=True, eq=False)
class Dictionary:
    """A trie with one entry per node in each of its arrays (node 0 is the root), and the HMM."""

    parents: np.ndarray
    codes: np.ndarray
    frequencies: np.ndarray  # 0 for a mere prefix
    parts_of_speech: np.ndarray
    banned_nodes: np.ndarray  # words given frequency 0, which the HMM must not form either
    total_frequency: np.ndarray
    hmm_starts: np.ndarray  # log-probabilities: [state]
    hmm_transitions: np.ndarray  # [from, to]
    hmm_emissions: np.ndarray  # [Han character, state]


def read_user_dictionary(path: str | Path | None) -> tuple[str, ...]:
    """The lines of a file in jieba's format: a word, then optionally a frequency and a tag."""
    if path is None:
        return ()
    return tuple(filter(None, map(str.strip, read_text_file(Path(path)).splitlines())))


@functools.lru_cache(maxsize=2)
def build_dictionary(user_lines: tuple[str, ...] = ()) -> Dictionary:
    jieba = _import_jieba()
    tokenizer = jieba.Tokenizer()
    # Not `initialize`, which goes through a cache file shared by every user of the machine.
    tokenizer.FREQ, tokenizer.total = tokenizer.gen_pfdict(tokenizer.get_dict_file())
    tokenizer.initialized = True
    with tokenizer.get_dict_file() as file:
        fields = file.read().decode().split()
    tags = dict(zip(fields[0::3], fields[2::3], strict=True))
    banned = _add_user_words(tokenizer, user_lines)
    tags |= tokenizer.user_word_tag_tab

    prefixes = ["", *sorted(tokenizer.FREQ)]
    nodes = {prefix: node for node, prefix in enumerate(prefixes)}
    parts = np.zeros(len(prefixes), np.int8)
    parts[[nodes[word] for word in tags]] = [
        _PART_BY_TAG_INITIAL.get(tag[0], 0) for tag in tags.values()
    ]
    hmm = jieba.finalseg
    return Dictionary(
        parents=np.array([nodes[prefix[:-1]] for prefix in prefixes], np.int32),
        codes=np.array([0, *(ord(prefix[-1]) for prefix in prefixes[1:])], np.int32),
        frequencies=np.array([0, *map(tokenizer.FREQ.get, prefixes[1:])], np.float64),
        parts_of_speech=parts,
        banned_nodes=np.array([nodes[word] for word in banned], np.int32),
        total_frequency=np.array(tokenizer.total, np.float64),
        hmm_starts=np.array([hmm.start_P[state] for state in HMM_STATES]),
        hmm_transitions=np.array(
            [[hmm.trans_P[a].get(b, hmm.MIN_FLOAT) for b in HMM_STATES] for a in HMM_STATES]
        ),
        hmm_emissions=np.array(
            [
                [hmm.emit_P[state].get(chr(code), hmm.MIN_FLOAT) for state in HMM_STATES]
                for code in range(FIRST_HAN, LAST_HAN + 1)
            ]
        ),
    )


def _add_user_words(tokenizer: Any, lines: Iterable[str]) -> list[str]:
    """Add the words as `load_userdict` would, and return those that were given frequency 0."""
    banned = []
    for line in lines:
        # jieba would take a tab for part of the word, which then never matches.
        word, frequency, tag = _import_jieba().re_userdict.match(" ".join(line.split())).groups()
        if len(word) > MAX_WORD_LENGTH:
            raise InputError(
                f"The user dictionary's entry {word[:20]!r}... has {len(word)} characters; "
                f"the limit is {MAX_WORD_LENGTH}. Each line holds one word."
            )
        if frequency and int(frequency) == 0:
            # `add_word(word, 0)` would also ban the word in the caller's own jieba.
            tokenizer.add_word(word, 1)
            tokenizer.FREQ[word] = 0
            tokenizer.total -= 1
            banned.append(word)
        else:
            tokenizer.add_word(word, frequency, tag and tag.strip())
    return banned


@functools.cache
def _import_jieba() -> ModuleType:
    """Late, because a loaded model has no need of it; quietly, because its source is old."""
    with warnings.catch_warnings(action="ignore"):
        import jieba
    return jieba
