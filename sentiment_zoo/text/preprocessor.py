"""The one text path: training, prediction and the export all run this layer."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import keras
import numpy as np
import tensorflow as tf

from sentiment_zoo.data.same_text import CODE_POINTS
from sentiment_zoo.text.chunks import as_tensor, map_graph, trace
from sentiment_zoo.text.flat import (
    END,
    SPACE,
    after,
    before,
    positions_of,
    put,
    spans_from,
    to_strings,
)
from sentiment_zoo.text.lexicon import PUNCTUATION, LexiconLookup
from sentiment_zoo.text.lookup import hash_table
from sentiment_zoo.text.normalization import Normalized, normalize
from sentiment_zoo.text.segmenter import Segmenter
from sentiment_zoo.text.tables import FIRST_ID, UNKNOWN_ID, TextTables
from sentiment_zoo.text.word_pieces import PieceCutter

Features = dict[str, tf.RaggedTensor]

WORD_FEATURES = ("tokens", "words", "parts_of_speech", "lexicon", "offsets")
CHARACTER_FEATURES = ("code_points", "characters")

# The shape and type of one entry.
FEATURE_SPECS: dict[str, tuple[tuple[int, ...], str]] = {
    **dict.fromkeys(WORD_FEATURES + CHARACTER_FEATURES, ((), "int32")),
    "pieces": ((), "int32"),
    "tokens": ((), "string"),
    "lexicon": ((4,), "float32"),
    "offsets": ((2,), "int32"),
}


@keras.saving.register_keras_serializable(package="sentiment_zoo")
class TextPreprocessor(keras.layers.Layer):
    """Normalises and segments raw strings, and computes the features that were asked for.

    Every text ends with a token `"\\n"`, so no sequence is empty. Spaces are not words.

    Args:
        features: The outputs to compute. With an entry per word:
            `"tokens"` (strings), `"words"` (ids; 1 is unknown), `"parts_of_speech"` (indices
            into `PARTS_OF_SPEECH`), `"lexicon"` (polarity, degree, negation, punctuation) and
            `"offsets"` (start and end in the original text, in characters).
            With an entry per character: `"code_points"` and `"characters"` (ids).
            With an entry per WordPiece token, between `[CLS]` and `[SEP]`: `"pieces"` (ids).
        tables: What to look things up in; `Corpus.preprocessor` supplies them.
        han_only: Drop the words that have no Han character, such as punctuation and Latin
            words. A dropped punctuation mark leaves its flag on the word before it.

    Input shape: `(texts,)`, UTF-8 strings.

    Output: a dictionary of ragged tensors, `(texts, None, ...)`.
    """

    def __init__(
        self,
        features: Sequence[str],
        tables: TextTables | None = None,
        han_only: bool = False,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        known = list(FEATURE_SPECS)
        if not features or not set(features) <= set(known):
            raise ValueError(f"Expected `features` to be some of {known}. Received: {features}")
        self.features = tuple(features)
        self.han_only = han_only
        self.built = True
        if tables is not None:
            self._use(tables)

    def _use(self, tables: TextTables) -> None:
        self.tables = tables
        self._folding = tf.constant(tables.folding)
        if tables.dictionary:
            self._segmenter = Segmenter(tables.dictionary)
            self._parts_of_speech = tf.constant(tables.dictionary.parts_of_speech)
        if "words" in self.features:
            ids = np.arange(len(tables.words)) + FIRST_ID
            self._word_ids = hash_table(as_tensor(tables.words), ids, UNKNOWN_ID)
        if "characters" in self.features:
            ids = np.full(CODE_POINTS, UNKNOWN_ID, np.int32)
            ids[list(map(ord, tables.characters))] = np.arange(len(tables.characters)) + FIRST_ID
            self._character_ids = tf.constant(ids)
        if tables.lexicon:
            self._lexicon = LexiconLookup(tables.lexicon)
        if tables.pieces:
            self._cut_pieces = PieceCutter(tables.pieces)

    def call(self, texts: tf.Tensor) -> Features:
        with tf.device("CPU"):
            text = normalize(texts, self._folding, self.tables.patterns)
            pieces = {"pieces": self._cut_pieces(text)} if "pieces" in self.features else {}
            return self._word_features(text) | self._character_features(text) | pieces

    def _word_features(self, text: Normalized) -> Features:
        wanted = [name for name in self.features if name in WORD_FEATURES]
        if not wanted:
            return {}
        begins, matches = self._segmenter(text.codes)
        starts, ends = spans_from(put(begins, text.inside_emoticons, False))
        bounds = tf.concat([starts, [tf.size(text.codes)]], 0)
        visible = positions_of(tf.gather(text.codes, starts) != SPACE)
        tokens = tf.gather(to_strings(text.codes, bounds), visible)
        starts, ends = tf.gather(starts, visible), tf.gather(ends, visible)

        def parts_of_speech() -> tf.Tensor:
            parts = tf.gather(self._parts_of_speech, matches.nodes_of_spans(starts, ends))
            return tf.cast(parts, tf.int32)

        def offsets() -> tf.Tensor:
            origins = tf.gather(text.row_splits, _rows_of(starts, text))
            return tf.stack([starts - origins, ends - origins], axis=1)

        compute = {
            "tokens": lambda: tokens,
            "words": lambda: self._word_ids.lookup(tokens),
            "parts_of_speech": parts_of_speech,
            "lexicon": lambda: self._lexicon(tokens),
            "offsets": offsets,
        }
        values = {name: compute[name]() for name in wanted}
        if self.han_only:
            values, starts = _keep_han_words(values, starts, tokens)
        return _by_text(values, starts, text)

    def _character_features(self, text: Normalized) -> Features:
        wanted = [name for name in self.features if name in CHARACTER_FEATURES]
        if not wanted:
            return {}
        # Of each gap inside a text one space is kept, and none at either end.
        space = text.codes == SPACE
        gap_starts = positions_of(space & ~before(space))
        gap_ends = positions_of(space & ~after(space)) + 1
        follows_text = tf.gather(before(text.codes != END), gap_starts)
        inner = follows_text & (tf.gather(text.codes, gap_ends) != END)
        kept = positions_of(put(~space, gap_starts, inner))
        codes = tf.gather(text.codes, kept)
        compute = {
            "code_points": lambda: codes,
            "characters": lambda: tf.gather(self._character_ids, codes),
        }
        return _by_text({name: compute[name]() for name in wanted}, kept, text)

    def encode(self, texts: Sequence[str]) -> Features:
        """The features of any number of Python strings."""
        chunks = map_graph(trace(self.call), texts)
        return {name: tf.concat([chunk[name] for chunk in chunks], 0) for name in self.features}

    def compute_output_spec(self, texts: keras.KerasTensor) -> dict[str, keras.KerasTensor]:
        return {
            name: keras.KerasTensor((texts.shape[0], None, *shape), dtype, ragged=True)
            for name, (shape, dtype) in FEATURE_SPECS.items()
            if name in self.features
        }

    def get_config(self) -> dict[str, Any]:
        return super().get_config() | {"features": self.features, "han_only": self.han_only}

    def save_assets(self, dir_path: str | Path) -> None:
        self.tables.write(Path(dir_path, "tables.npz"))

    def load_assets(self, dir_path: str | Path) -> None:
        self._use(TextTables.read(Path(dir_path, "tables.npz")))


def _keep_han_words(
    values: dict[str, tf.Tensor], starts: tf.Tensor, tokens: tf.Tensor
) -> tuple[dict[str, tf.Tensor], tf.Tensor]:
    is_end = tokens == chr(END)
    kept = positions_of(is_end | tf.strings.regex_full_match(tokens, r".*\p{Han}.*"))
    if "lexicon" in values:
        entries, punctuation = tf.split(values["lexicon"], [PUNCTUATION, 1], axis=1)
        followed = after(punctuation[:, 0] > 0) | is_end
        values = values | {
            "lexicon": tf.concat([entries, tf.cast(followed, tf.float32)[:, None]], 1)
        }
    return {name: tf.gather(flat, kept) for name, flat in values.items()}, tf.gather(starts, kept)


def _rows_of(positions: tf.Tensor, text: Normalized) -> tf.Tensor:
    return tf.searchsorted(text.row_splits[1:], positions, side="right")


def _by_text(values: dict[str, tf.Tensor], positions: tf.Tensor, text: Normalized) -> Features:
    splits = tf.searchsorted(positions, text.row_splits)
    return {
        name: tf.RaggedTensor.from_row_splits(flat, splits, validate=False)
        for name, flat in values.items()
    }
