"""jieba's dictionary and hidden Markov model, and a user's additions, as plain arrays."""

import functools
import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from sentiment_zoo.errors import InputError
from sentiment_zoo.files.text_files import read_text_file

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
    """Return the installed jieba's dictionary, with a user's words."""
    return with_user_words(_jiebas_dictionary(), user_lines)


def with_user_words(dictionary: Dictionary, user_lines: Sequence[str]) -> Dictionary:
    """Add words to a dictionary, which may be a saved model's."""
    if not user_lines:
        return dictionary
    prefixes = spell_out(dictionary)
    tokenizer = _import_jieba().Tokenizer()
    tokenizer.FREQ = dict(zip(prefixes[1:], dictionary.frequencies[1:].tolist(), strict=True))
    tokenizer.total, tokenizer.initialized = dictionary.total_frequency.item(), True
    banned = _add_user_words(tokenizer, user_lines)
    banned += [prefixes[node] for node in dictionary.banned_nodes]
    parts = dict(zip(prefixes, dictionary.parts_of_speech.tolist(), strict=True))
    parts |= _parts_of(tokenizer.user_word_tag_tab)
    return replace(dictionary, **_trie(tokenizer.FREQ, tokenizer.total, parts, banned))


def spell_out(dictionary: Dictionary) -> list[str]:
    """Return the word, or the opening of words, that each node spells."""
    prefixes = [""]
    for parent, code in zip(dictionary.parents[1:], dictionary.codes[1:].tolist(), strict=True):
        prefixes.append(prefixes[parent] + chr(code))
    return prefixes


@functools.cache
def _jiebas_dictionary() -> Dictionary:
    jieba = _import_jieba()
    tokenizer = jieba.Tokenizer()
    # Not `initialize`, which goes through a cache file shared by every user of the machine.
    frequencies, total = tokenizer.gen_pfdict(tokenizer.get_dict_file())
    parts = _parts_of(_jiebas_tags())
    hmm = jieba.finalseg
    return Dictionary(
        **_trie(frequencies, total, parts, banned=[]),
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


@functools.cache
def personal_names() -> frozenset[str]:
    """Return the words that jieba's dictionary tags as people's names."""
    return frozenset(word for word, tag in _jiebas_tags().items() if tag.startswith("nr"))


def _jiebas_tags() -> dict[str, str]:
    with _import_jieba().Tokenizer().get_dict_file() as file:
        fields = file.read().decode().split()
    return dict(zip(fields[0::3], fields[2::3], strict=True))


def _parts_of(tags: Mapping[str, str]) -> dict[str, int]:
    return {word: _PART_BY_TAG_INITIAL.get(tag[0], 0) for word, tag in tags.items()}


def _trie(
    frequencies: Mapping[str, float], total: float, parts: Mapping[str, int], banned: Sequence[str]
) -> dict[str, np.ndarray]:
    """Lay words out as `Dictionary`'s arrays. `frequencies` must hold every prefix of a word."""
    prefixes = ["", *sorted(frequencies)]
    nodes = {prefix: node for node, prefix in enumerate(prefixes)}
    return {
        "parents": np.array([nodes[prefix[:-1]] for prefix in prefixes], np.int32),
        "codes": np.array([0, *(ord(prefix[-1]) for prefix in prefixes[1:])], np.int32),
        "frequencies": np.array([frequencies.get(prefix, 0) for prefix in prefixes], np.float64),
        "parts_of_speech": np.array([parts.get(prefix, 0) for prefix in prefixes], np.int8),
        "banned_nodes": np.array([nodes[word] for word in banned], np.int32),
        "total_frequency": np.array(total, np.float64),
    }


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
