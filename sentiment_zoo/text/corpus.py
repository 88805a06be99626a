"""What is learned from the training texts before any model is: vocabularies and a lexicon."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

import numpy as np

from sentiment_zoo.data.same_text import translation_of
from sentiment_zoo.text.dictionary import Dictionary, build_dictionary, with_user_words
from sentiment_zoo.text.lexicon import Lexicon, seed_lexicon
from sentiment_zoo.text.lexicon_growth import grow
from sentiment_zoo.text.preprocessor import WORD_FEATURES, Features, TextPreprocessor
from sentiment_zoo.text.tables import FIRST_ID, TextTables
from sentiment_zoo.text.tally import Tally
from sentiment_zoo.text.word_pieces import PieceVocabulary

MAX_WORDS = 100_000

# Below this many tokens, even a word seen once is a useful share of the evidence.
_TINY_CORPUS = 20_000


@dataclass(frozen=True)
class TextOptions:
    """A user's say in how texts are read."""

    user_words: tuple[str, ...] = ()  # the lines of a user dictionary
    lexicon: Lexicon = field(default_factory=Lexicon)  # added to the built-in one
    han_only: bool = False
    max_words: int = MAX_WORDS


class Corpus:
    """The training texts, labelled or not, and never a validation or test row.

    Each table and feature is computed when first read, and only once.
    """

    def __init__(self, texts: Sequence[str], options: TextOptions | None = None) -> None:
        self.texts = texts
        self._options = options or TextOptions()
        self._inherited = TextTables()
        self._tallies: dict[str, Tally] = {}
        self._features: Features = {}

    def extending(self, tables: TextTables) -> Self:
        """Return the same texts, read with a trained model's script table and dictionary.

        Its words and characters keep their ids. The patterns are today's.
        """
        extended = type(self)(self.texts, self._options)
        extended._inherited = tables
        return extended

    def preprocessor(
        self, features: Sequence[str], pieces: PieceVocabulary | None = None
    ) -> TextPreprocessor:
        reads_words = any(name in WORD_FEATURES for name in features)
        tables = TextTables(
            self._inherited.folding,
            dictionary=self._dictionary if reads_words else None,
            words=self.words if "words" in features else (),
            characters=self.characters if "characters" in features else "",
            lexicon=self.lexicon if "lexicon" in features else None,
            pieces=pieces,
        )
        return TextPreprocessor(features, tables, self._options.han_only)

    def features(self, names: Sequence[str], pieces: PieceVocabulary | None = None) -> Features:
        missing = {name for name in names if name not in self._features}
        if "words" in missing:
            self._features["words"] = self._tally("tokens").ids(map(str.encode, self.words))
        if "characters" in missing:
            self._features["characters"] = self._tally("code_points").ids(map(ord, self.characters))
        if others := sorted(missing - self._features.keys()):
            self._features |= self.preprocessor(others, pieces).encode(self.texts)
        features = {name: self._features[name] for name in names}
        self._features.pop("pieces", None)  # The next model may have another checkpoint's.
        return features

    def rows(self, name: str) -> list[np.ndarray]:
        """One feature, as an array per text."""
        feature = self.features([name])[name]
        values, splits = feature.values.numpy(), feature.row_splits.numpy()
        return [values[start:end] for start, end in itertools.pairwise(splits)]

    @cached_property
    def words(self) -> tuple[str, ...]:
        """The vocabulary: any inherited words, and then the rest, most frequent first."""
        tally = self._tally("tokens")
        min_count = 1 if tally.counts.sum() < _TINY_CORPUS else 2
        own = (token.decode() for token in tally.commonest(min_count))
        room = max(self._options.max_words, len(self._inherited.words))
        return tuple(dict.fromkeys([*self._inherited.words, *own]))[:room]

    @cached_property
    def characters(self) -> str:
        own = map(chr, self._tally("code_points").commonest(min_count=1))
        return "".join(dict.fromkeys([*self._inherited.characters, *own]))

    @property
    def word_id_count(self) -> int:
        return FIRST_ID + len(self.words)

    @property
    def character_id_count(self) -> int:
        return FIRST_ID + len(self.characters)

    @cached_property
    def lexicon(self) -> Lexicon:
        given = (self._inherited.lexicon or seed_lexicon()) | self._options.lexicon
        return grow(given, self.words, self.rows("words"))

    @cached_property
    def _dictionary(self) -> Dictionary:
        translation = translation_of(self._inherited.folding)
        user_words = tuple(line.translate(translation) for line in self._options.user_words)
        if self._inherited.dictionary:
            return with_user_words(self._inherited.dictionary, user_words)
        return build_dictionary(user_words)

    def _tally(self, name: str) -> Tally:
        if name not in self._tallies:
            self._tallies[name] = Tally.of(self.preprocessor([name]), self.texts)
        return self._tallies[name]
