"""Growing a lexicon from training texts. Their labels are not used."""

import unicodedata
from collections.abc import Sequence

import numpy as np
from scipy import sparse

from sentiment_zoo.text.lexicon import Lexicon
from sentiment_zoo.text.tables import FIRST_ID

_MIN_TEXTS = 5
_MIN_ORIENTATION = 1.0  # bits
_FULL_ORIENTATION = 4.0  # at which a grown word counts as much as a seed
_SMOOTHING = 3.0  # pulls the words seen beside few seeds towards neutral


def grow(seeds: Lexicon, words: Sequence[str], texts: Sequence[np.ndarray]) -> Lexicon:
    """`seeds`, with polarities for more of the vocabulary `words`. `texts` hold word ids."""
    known = Lexicon(_compounds(seeds, words)) | seeds
    return Lexicon(_associates(known, words, texts)) | known


def _can_carry_emotion(token: str) -> bool:
    """Words, emoticons and emoji; not numbers or punctuation."""
    return any(
        character.isalpha() or unicodedata.category(character) == "So" for character in token
    )


def _compounds(seeds: Lexicon, words: Sequence[str]) -> dict[str, float]:
    """Words that the segmenter leaves joined to their modifier, such as 很差 and 不贵."""
    signs = dict.fromkeys(seeds.degree, 1.0) | dict.fromkeys(seeds.negation, -1.0)
    return {
        word: signs[word[:cut]] * seeds.polarity[word[cut:]]
        for word in words
        for cut in range(1, min(len(word), 4))
        if word[:cut] in signs and word[cut:] in seeds.polarity
    }


def _associates(
    seeds: Lexicon, words: Sequence[str], texts: Sequence[np.ndarray]
) -> dict[str, float]:
    """Semantic orientation: PMI with the positive seeds, less PMI with the negative ones."""
    ids = np.concatenate(texts)
    rows = np.repeat(np.arange(len(texts)), [len(text) for text in texts])
    spellings = [""] * FIRST_ID + list(words)
    signs = np.sign([seeds.polarity.get(word, 0.0) for word in spellings])[ids]
    # A seed within two words after a negation speaks for the other side.
    negation = np.isin(spellings, seeds.negation)[ids]
    for distance in (1, 2):
        signs[distance:][negation[:-distance] & (rows[distance:] == rows[:-distance])] *= -1

    holds = sparse.csr_array((np.ones(len(ids)), (rows, ids)), (len(texts), len(spellings))).sign()
    seed_counts = np.stack([np.bincount(rows, signs == side) for side in (1, -1)], axis=1)
    # Each text has one vote, shared among its seeds, or long texts would drown the rest.
    together = holds.T @ (seed_counts / np.maximum(seed_counts.sum(axis=1, keepdims=True), 1))
    if not together.sum(axis=0).all():
        return {}
    prior = together.sum(axis=0) / together.sum()
    pmi = np.log2(together / prior + 2 * _SMOOTHING)
    orientation = pmi[:, 0] - pmi[:, 1]
    clear = (holds.sum(axis=0) >= _MIN_TEXTS) & (np.abs(orientation) >= _MIN_ORIENTATION)
    return {
        spellings[index]: round(float(np.clip(orientation[index] / _FULL_ORIENTATION, -1, 1)), 2)
        for index in np.flatnonzero(clear)
        if _can_carry_emotion(spellings[index])
    }
