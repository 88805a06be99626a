"""Normalisation that keeps every character in its place, so that offsets need no mapping."""

from typing import NamedTuple

import numpy as np
import tensorflow as tf

from sentiment_zoo.data.same_text import CODE_POINTS
from sentiment_zoo.data.texts import MAX_CHARACTERS
from sentiment_zoo.text.flat import END, SPACE, find_matches, positions_of, positions_within, put
from sentiment_zoo.text.patterns import Patterns

LINK = ord("🔗")


class Normalized(NamedTuple):
    codes: tf.Tensor  # every text's code points, each text closed by `END`
    row_splits: tf.Tensor  # where each text starts in `codes`, and where the last one ends
    inside_emoticons: tf.Tensor  # positions at which no token may begin


def normalize(texts: tf.Tensor, folding: tf.Tensor, patterns: Patterns) -> Normalized:
    """Decode and fold a batch of strings, and apply the patterns to them."""
    with tf.control_dependencies([_assert_within_limit(texts)]):
        row_splits, codes = tf.raw_ops.UnicodeDecode(
            input=texts + chr(END), input_encoding="UTF-8", errors="replace", Tsplits=tf.int32
        )
    codes = tf.gather(folding, tf.minimum(codes, CODE_POINTS - 1))
    codes = put(codes, row_splits[1:] - 1, END)

    # Patterns are slow to search for, so only the texts that could hold one are searched.
    telltales = _positions_of_any(patterns.telltales, codes)
    rows, _ = tf.unique(tf.searchsorted(row_splits[1:], telltales, side="right"))
    splits, searched = tf.raw_ops.RaggedRange(
        starts=tf.gather(row_splits, rows),
        limits=tf.gather(row_splits, rows + 1),
        deltas=1,
        Tsplits=tf.int32,
    )
    own_words = _blank_ignored(tf.gather(codes, searched), patterns)
    shrunk = _shrink_signs(own_words, splits, patterns)
    inside_emoticons = tf.gather(searched, shrunk.inside_emoticons)
    return Normalized(put(codes, searched, shrunk.codes), row_splits, inside_emoticons)


def _positions_of_any(characters: str, codes: tf.Tensor) -> tf.Tensor:
    wanted = list(map(ord, characters))
    is_wanted = np.isin(np.arange(max(wanted) + 2), wanted)
    return positions_of(tf.gather(is_wanted, tf.minimum(codes, len(is_wanted) - 1)))


def _blank_ignored(codes: tf.Tensor, patterns: Patterns) -> tf.Tensor:
    if not patterns.ignored:
        return codes
    starts, ends = find_matches(codes, "(?m)" + "|".join(patterns.ignored))
    return put(codes, positions_within(starts, ends), SPACE)


def _shrink_signs(codes: tf.Tensor, row_splits: tf.Tensor, patterns: Patterns) -> Normalized:
    """Shrink each link and mention to one sign, and find the emoticons."""
    starts, ends = find_matches(codes, f"{patterns.link}|{patterns.mention}|{patterns.emoticon}")
    first = tf.gather(codes, starts)
    emoticon, mention = first == ord("["), first == ord("@")
    closes_text = tf.gather(codes, ends - 1) == END
    # "@客服态度很差" is a complaint, not a name: a mention is never a whole text.
    visible_before = tf.cumsum(tf.cast(codes > SPACE, tf.int32), exclusive=True)
    rows = tf.searchsorted(row_splits[1:], starts, side="right")
    in_text = tf.gather(visible_before, tf.gather(row_splits, rows + 1) - 1) - tf.gather(
        visible_before, tf.gather(row_splits, rows)
    )
    kept = emoticon | (mention & (in_text < ends - starts))

    rest = starts + 1
    blanked = positions_within(rest, tf.where(kept, rest, ends - tf.cast(closes_text, tf.int32)))
    codes = put(put(codes, blanked, SPACE), starts, tf.where(emoticon | mention, first, LINK))
    return Normalized(codes, row_splits, positions_within(rest, tf.where(emoticon, ends, rest)))


def _assert_within_limit(texts: tf.Tensor) -> tf.Operation:
    # Bytes count too, because invalid UTF-8 can hold any number of them and no character.
    long = tf.gather(texts, positions_of(tf.strings.length(texts) > MAX_CHARACTERS))
    lengths = tf.maximum(tf.strings.length(long, "UTF8_CHAR"), tf.strings.length(long) // 4)
    return tf.Assert(
        tf.reduce_all(lengths <= MAX_CHARACTERS),
        [f"A text is longer than the limit of {MAX_CHARACTERS:,} characters."],
    )
