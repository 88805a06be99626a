"""What is learned from the training texts before any model is: vocabularies and a lexicon."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import tensorflow as tf

from sentiment_zoo.text.dictionary import build_dictionary
from sentiment_zoo.text.lexicon import Lexicon, seed_lexicon
from sentiment_zoo.text.lexicon_growth import grow
from sentiment_zoo.text.normalization import character_folding, fold
from sentiment_zoo.text.preprocessor import WORD_FEATURES, Features, TextPreprocessor
from sentiment_zoo.text.tables import FIRST_ID, TextTables

MAX_WORDS = 100_000

# Below this many tokens, even a word seen once is a useful share of the evidence.
_TINY_CORPUS = 20_000


@dataclass(frozen=True)
class TextOptions:
    """A user's say in how texts are read."""

    user_words: tuple[str, ...] = ()  # the lines of a user dictionary
    lexicon: Lexicon = field(default_factory=Lexicon)  # added to the built-in one
    han_only: bool = False


class Corpus:
    """The training texts, and never a validation or test row.

    Each table and feature is computed when first read, and only once.
    """

    def __init__(self, texts: Sequence[str], options: TextOptions | None = None) -> None:
        self.texts = texts
        self._options = options or TextOptions()
        self._features: Features = {}

    def preprocessor(self, features: Sequence[str]) -> TextPreprocessor:
        reads_words = any(name in WORD_FEATURES for name in features)
        user_words = tuple(map(fold, self._options.user_words))
        tables = TextTables(
            character_folding(),
            dictionary=build_dictionary(user_words) if reads_words else None,
            words=self.words if "words" in features else (),
            characters=self.characters if "characters" in features else "",
            lexicon=self.lexicon if "lexicon" in features else None,
        )
        return TextPreprocessor(features, tables, self._options.han_only)

    def features(self, names: Sequence[str]) -> Features:
        if missing := [name for name in names if name not in self._features]:
            self._features |= self.preprocessor(missing).encode(self.texts)
        return {name: self._features[name] for name in names}

    def rows(self, name: str) -> list[np.ndarray]:
        """One feature, as an array per text."""
        feature = self.features([name])[name]
        values, splits = feature.values.numpy(), feature.row_splits.numpy()
        return [values[start:end] for start, end in itertools.pairwise(splits)]

    @cached_property
    def words(self) -> tuple[str, ...]:
        """The vocabulary, most frequent first."""
        tokens, counts = self._count("tokens")
        min_count = 1 if counts.sum() < _TINY_CORPUS else 2
        return tuple(token.decode() for token in tokens[counts >= min_count][:MAX_WORDS])

    @cached_property
    def characters(self) -> str:
        return "".join(map(chr, self._count("code_points")[0]))

    @property
    def word_id_count(self) -> int:
        return FIRST_ID + len(self.words)

    @property
    def character_id_count(self) -> int:
        return FIRST_ID + len(self.characters)

    @cached_property
    def lexicon(self) -> Lexicon:
        return grow(seed_lexicon() | self._options.lexicon, self.words, self.rows("words"))

    def _count(self, name: str) -> tuple[np.ndarray, np.ndarray]:
        values = self.preprocessor([name]).encode(self.texts)[name].values
        distinct, _, counts = tf.unique_with_counts(values)
        order = np.argsort(-counts.numpy(), kind="stable")
        return distinct.numpy()[order], counts.numpy()[order]
