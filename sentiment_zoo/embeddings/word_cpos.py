"""Word-CPOS: a second word2vec, whose tokens pair a word with its part of speech's share."""

from typing import NamedTuple

import numpy as np

from sentiment_zoo.embeddings.scene import rotate_onto
from sentiment_zoo.layers import WordCPOSEmbedding
from sentiment_zoo.text import Corpus
from sentiment_zoo.text.padding import longest_first, padded_blocks

# A rarer pair would get a poor vector, and falls back to its word's.
_MIN_PAIR_COUNT = 5


class PairVectors(NamedTuple):
    bins: int
    keys: np.ndarray  # sorted, as `WordCPOSEmbedding.keys_of` gives them
    offsets: np.ndarray  # each pair's vector less its word's


class PairCorpus:
    """A corpus respelled in pairs. Their ids follow the word ids, which rare pairs keep."""

    def __init__(self, corpus: Corpus, bins: int) -> None:
        features = corpus.features(["words", "parts_of_speech"])
        keys_by_length = [
            keys[keys > bins]  # Padding, as word 0, has the lowest keys.
            for block in padded_blocks(features)
            for keys in WordCPOSEmbedding.keys_of(
                block["words"], block["parts_of_speech"], bins
            ).numpy()
        ]
        keys, counts = np.unique(np.concatenate(keys_by_length), return_counts=True)
        self._keys = keys[counts >= min(_MIN_PAIR_COUNT, counts.max())]
        self._bins = bins
        self._first_id = corpus.word_id_count
        self.id_count = self._first_id + len(self._keys)
        self.texts = [self._ids(keys_by_length[at]) for at in np.argsort(longest_first(features))]

    def _ids(self, keys: np.ndarray) -> np.ndarray:
        slots = np.searchsorted(self._keys, keys).clip(max=len(self._keys) - 1)
        return np.where(self._keys[slots] == keys, self._first_id + slots, keys // (self._bins + 1))

    def relative_to(self, word_vectors: np.ndarray, trained: np.ndarray) -> PairVectors:
        """Vectors trained on `texts`, turned into the space of the word vectors."""
        own_words = word_vectors[self._keys // (self._bins + 1)]
        turned = rotate_onto(trained[self._first_id :], own_words)
        return PairVectors(self._bins, self._keys, turned - own_words)
