"""BERT's tokeniser, in stock TensorFlow ops."""

import functools
import string
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import tensorflow as tf

from sentiment_zoo.data.same_text import CODE_POINTS
from sentiment_zoo.text.chunks import as_tensor
from sentiment_zoo.text.flat import before, positions_of, to_strings
from sentiment_zoo.text.lookup import hash_table
from sentiment_zoo.text.normalization import Normalized

SPECIAL_PIECES = ("[PAD]", "[UNK]", "[CLS]", "[SEP]")

# A character is left out, parts two words, is a word by itself, or joins its neighbours.
_DROPPED, _BLANK, _ALONE, _JOINED = range(4)
_HAN_RANGES = [
    (0x3400, 0x4DBF),
    (0x4E00, 0x9FFF),
    (0xF900, 0xFAFF),
    (0x20000, 0x2A6DF),
    (0x2A700, 0x2CEAF),
    (0x2F800, 0x2FA1F),
]
_MAX_WORD_LENGTH = 100  # BERT reads a longer word as unknown.
_MAX_DECOMPOSED = 3  # A Hangul syllable has up to three letters.


@dataclass(frozen=True)
class PieceVocabulary:
    """A checkpoint's tokens, in the order of their ids. `[PAD]` comes first."""

    tokens: Sequence[str]
    strips_accents: bool


class PieceCutter(tf.Module):
    """Cuts normalised texts into the ids of their longest known pieces, from the left."""

    def __init__(self, vocabulary: PieceVocabulary) -> None:
        super().__init__()
        ids = {token: index for index, token in enumerate(vocabulary.tokens)}
        _, self._unknown, self._opening, self._closing = (ids[name] for name in SPECIAL_PIECES)
        self._longest = max(map(len, ids))
        self._ids = hash_table(as_tensor(list(ids)), np.array(list(ids.values())), default=-1)
        self._kinds = tf.constant(_character_kinds())
        self._unaccented = tf.constant(_unaccented()) if vocabulary.strips_accents else None

    def __call__(self, text: Normalized) -> tf.RaggedTensor:
        words, origins = self._words(text.codes)
        distinct, ranks = tf.unique(words)
        by_word = tf.gather(self._pieces(distinct), ranks)
        splits = tf.gather(by_word.row_splits, tf.searchsorted(origins, text.row_splits))
        by_text = tf.RaggedTensor.from_row_splits(by_word.values, splits, validate=False)
        edge = tf.ones([tf.size(splits) - 1, 1], tf.int32)
        framed = tf.concat([edge * self._opening, by_text, edge * self._closing], axis=1)
        return framed.with_row_splits_dtype(tf.int32)

    def _words(self, codes: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        """Return the words as strings, and the position at which each starts."""
        origins = tf.range(tf.size(codes))
        if self._unaccented is not None:
            codes = tf.reshape(tf.gather(self._unaccented, codes), [-1])
            origins = tf.repeat(origins, _MAX_DECOMPOSED)
        kept = positions_of(tf.gather(self._kinds, codes) != _DROPPED)
        codes, origins = tf.gather(codes, kept), tf.gather(origins, kept)

        kinds = tf.gather(self._kinds, codes)
        starts = positions_of(~((kinds == _JOINED) & before(kinds == _JOINED)))
        words = to_strings(codes, tf.concat([starts, [tf.size(codes)]], 0))
        visible = positions_of(tf.gather(kinds, starts) != _BLANK)
        return tf.gather(words, visible), tf.gather(origins, tf.gather(starts, visible))

    def _pieces(self, words: tf.Tensor) -> tf.RaggedTensor:
        """Take one piece off every unfinished word at a time."""
        count, lengths = tf.size(words), tf.strings.length(words, unit="UTF8_CHAR")

        def take_piece(
            read: tf.Tensor, owners: tf.Tensor, ids: tf.Tensor
        ) -> tuple[tf.Tensor, tf.Tensor, tf.Tensor]:
            going = positions_of(read < lengths)
            unread = tf.gather(lengths - read, going)
            size, id_ = self._longest_piece(tf.gather(words, going), tf.gather(read, going), unread)
            read = tf.tensor_scatter_nd_add(read, going[:, None], tf.where(id_ < 0, unread, size))
            return read, tf.concat([owners, going], 0), tf.concat([ids, id_], 0)

        overlong = positions_of(lengths > _MAX_WORD_LENGTH)
        _, owners, ids = tf.while_loop(
            lambda read, *_: tf.reduce_any(read < lengths),
            take_piece,
            (tf.where(lengths > _MAX_WORD_LENGTH, lengths, 0), overlong, -tf.ones_like(overlong)),
            shape_invariants=(tf.TensorShape([None]),) * 3,
        )
        # A word with any part that has no piece is unknown as a whole.
        is_unknown = tf.math.unsorted_segment_min(ids, owners, count) < 0
        kept = positions_of((ids < 0) | ~tf.gather(is_unknown, owners))
        owners, ids = (
            tf.gather(owners, kept),
            tf.gather(tf.where(ids < 0, self._unknown, ids), kept),
        )
        order = tf.math.top_k(-owners, tf.size(owners)).indices  # Ties keep their order.
        return tf.RaggedTensor.from_value_rowids(
            tf.gather(ids, order), tf.gather(owners, order), count, validate=False
        )

    def _longest_piece(
        self, words: tf.Tensor, starts: tf.Tensor, unread: tf.Tensor
    ) -> tuple[tf.Tensor, tf.Tensor]:
        """Return the size and id of the longest piece at each start; the id is -1 for none."""
        sizes = tf.ragged.range(1, tf.minimum(unread, self._longest) + 1, row_splits_dtype=tf.int32)
        owners = sizes.value_rowids()
        offsets = tf.gather(starts, owners)
        parts = tf.strings.substr(tf.gather(words, owners), offsets, sizes.values, unit="UTF8_CHAR")
        ids = self._ids.lookup(tf.where(offsets > 0, "##", "") + parts)
        best = tf.math.segment_max(tf.where(ids < 0, 1, sizes.values), owners)
        return best, tf.gather(ids, sizes.row_starts() + best - 1)


@functools.cache
def _character_kinds() -> np.ndarray:
    def kind_of(character: str) -> int:
        category = unicodedata.category(character)
        if character in " \n":
            return _BLANK
        if category in ("Cc", "Cf", "Co", "Cs") or character == "\ufffd":
            return _DROPPED
        return _ALONE if category[0] == "P" or character in string.punctuation else _JOINED

    kinds = np.array([kind_of(chr(code)) for code in range(CODE_POINTS)], np.int8)
    for first, last in _HAN_RANGES:
        kinds[first : last + 1] = _ALONE
    return kinds


@functools.cache
def _unaccented() -> np.ndarray:
    """Return each character's letters without their marks, filled with zeros."""
    table = np.zeros((CODE_POINTS, _MAX_DECOMPOSED), np.int32)
    for code, row in enumerate(table):
        parts = unicodedata.normalize("NFD", chr(code))
        letters = [ord(part) for part in parts if unicodedata.category(part) != "Mn"]
        row[: len(letters)] = letters
    return table
