"""LSCNN-style augmentation: an altered copy of each training text, with the same label."""

from collections.abc import Sequence

import numpy as np

from sentiment_zoo.data.texts import MAX_CHARACTERS
from sentiment_zoo.text import Corpus
from sentiment_zoo.text.tables import FIRST_ID

_REPLACED_SHARE = 0.15
_CANDIDATES = 5_000  # Only frequent words have vectors good enough to find a synonym by.
_PHRASE_ENDS = frozenset(",、;")
_SENTENCE_ENDS = frozenset("。!?")


class Augmenter:
    """Alters texts at the level of words, phrases or sentences."""

    def __init__(self, corpus: Corpus, vectors: np.ndarray, seed: int) -> None:
        self._corpus = corpus
        self._synonyms = _synonyms(corpus, vectors)
        self._random = np.random.default_rng(seed)

    def copies(self) -> list[str]:
        """One copy of each text of the corpus, altered at a level drawn at random."""
        levels = (self.replace_words, self.drop_phrase, self.shuffle_sentences)
        texts = ([token.decode() for token in row[:-1]] for row in self._corpus.rows("tokens"))
        # Spaces keep the words apart when the copy is segmented again.
        copies = (" ".join(levels[self._random.integers(len(levels))](words)) for words in texts)
        return [copy[:MAX_CHARACTERS] for copy in copies]

    def replace_words(self, words: Sequence[str]) -> list[str]:
        replaced = self._random.random(len(words)) < _REPLACED_SHARE
        return [
            self._synonyms.get(word, word) if replace else word
            for word, replace in zip(words, replaced, strict=True)
        ]

    def drop_phrase(self, words: Sequence[str]) -> list[str]:
        """Leave out one phrase, unless it may be most of what the text says."""
        phrases = _split_after(words, _PHRASE_ENDS | _SENTENCE_ENDS)
        if len(phrases) > 2:
            del phrases[self._random.integers(len(phrases))]
        return [word for phrase in phrases for word in phrase]

    def shuffle_sentences(self, words: Sequence[str]) -> list[str]:
        sentences = _split_after(words, _SENTENCE_ENDS)
        return [word for at in self._random.permutation(len(sentences)) for word in sentences[at]]


def _split_after(words: Sequence[str], marks: frozenset[str]) -> list[list[str]]:
    pieces: list[list[str]] = [[]]
    for word in words:
        pieces[-1].append(word)
        if word in marks:
            pieces.append([])
    return [piece for piece in pieces if piece]


def _synonyms(corpus: Corpus, vectors: np.ndarray) -> dict[str, str]:
    """Each word's nearest neighbour of the same polarity: word2vec puts antonyms close too."""
    lexicon = corpus.lexicon
    ids = [
        index
        for index, word in enumerate(corpus.words[:_CANDIDATES])
        if word.isalpha() and word not in lexicon.negation
    ]
    words = [corpus.words[index] for index in ids]
    directions = vectors[FIRST_ID:][ids]
    directions /= np.linalg.norm(directions, axis=1, keepdims=True) + 1e-9
    similarity = directions @ directions.T
    signs = np.sign([lexicon.polarity.get(word, 0) for word in words])
    similarity[signs[:, None] != signs] = -3
    np.fill_diagonal(similarity, -2)  # With no neighbour, a word stands for itself.
    return {word: words[row.argmax()] for word, row in zip(words, similarity, strict=True)}
