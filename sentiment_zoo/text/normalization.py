"""Normalisation that keeps every character in its place, so that offsets need no mapping."""

import functools
import unicodedata
from typing import NamedTuple

import numpy as np
import opencc
import tensorflow as tf

from sentiment_zoo.data.texts import MAX_CHARACTERS
from sentiment_zoo.text.flat import END, SPACE, find_matches, positions_of, positions_within, put

# Past the last plane of Han characters lie only tags and private use: all are read as spaces.
CODE_POINTS = 0x32400
LINK = ord("🔗")

_NAME = r"[a-z0-9_\x{4e00}-\x{9fff}-]"
_URL = r"(?:https?://|www\.)[a-z0-9._~:/?#@&=%+$*-]+"
_MENTION = rf"@(?:{_NAME}{{1,15}}|[a-z0-9_-]{{1,30}})[ :\n]"
_EMOTICON = rf"\[{_NAME}{{1,8}}\]"
_IS_TELLTALE = np.array([chr(code) in "/w@[" for code in range(128)])  # Each pattern has one.


class Normalized(NamedTuple):
    codes: tf.Tensor  # every text's code points, each text closed by `END`
    row_splits: tf.Tensor  # where each text starts in `codes`, and where the last one ends
    inside_emoticons: tf.Tensor  # positions at which no token may begin


@functools.cache
def character_folding() -> np.ndarray:
    """What each code point is read as: half width, lower case, simplified; blanks as a space."""
    characters = [_fold(chr(code)) for code in range(CODE_POINTS)]
    han = [code for code, folded in enumerate(characters) if unicodedata.category(folded) == "Lo"]
    # One a line, so that no phrase rule sees a neighbour.
    simplified = opencc.OpenCC("t2s").convert("\n".join(characters[code] for code in han))
    for code, character in zip(han, simplified.split("\n"), strict=True):
        characters[code] = character
    return np.array([*map(ord, characters[:-1]), SPACE], np.int32)


def _fold(character: str) -> str:
    variation_selector = "\ufe00" <= character <= "\ufe0f"
    if variation_selector or unicodedata.category(character) in {
        "Cc",
        "Cf",
        "Cs",
        "Zs",
        "Zl",
        "Zp",
    }:
        return " "
    folded = unicodedata.normalize("NFKC", character).lower()
    return folded if len(folded) == 1 else character


@functools.cache
def _folding_table() -> dict[int, int]:
    folding = character_folding()
    changed = np.flatnonzero(folding != np.arange(CODE_POINTS))
    return dict(zip(changed.tolist(), folding[changed].tolist(), strict=True))


def fold(text: str) -> str:
    """A dictionary or lexicon entry, spelled as it will be in normalised text."""
    return text.translate(_folding_table())


def spelling(text: str) -> str:
    """What two texts share if they differ only in script, width, case or spaces."""
    return "".join(fold(text).split())


def normalize(texts: tf.Tensor, folding: tf.Tensor) -> Normalized:
    """Decode and fold a batch of strings, and shrink each URL and @mention to one sign."""
    with tf.control_dependencies([_assert_within_limit(texts)]):
        row_splits, codes = tf.raw_ops.UnicodeDecode(
            input=texts + chr(END), input_encoding="UTF-8", errors="replace", Tsplits=tf.int32
        )
    codes = tf.gather(folding, tf.minimum(codes, CODE_POINTS - 1))
    codes = put(codes, row_splits[1:] - 1, END)

    # Patterns are slow to search for, so only the texts that could hold one are searched.
    telltale = tf.gather(_IS_TELLTALE, tf.minimum(codes, len(_IS_TELLTALE) - 1))
    rows, _ = tf.unique(tf.searchsorted(row_splits[1:], positions_of(telltale), side="right"))
    splits, searched = tf.raw_ops.RaggedRange(
        starts=tf.gather(row_splits, rows),
        limits=tf.gather(row_splits, rows + 1),
        deltas=1,
        Tsplits=tf.int32,
    )
    shrunk = _shrink_patterns(tf.gather(codes, searched), splits)
    inside_emoticons = tf.gather(searched, shrunk.inside_emoticons)
    return Normalized(put(codes, searched, shrunk.codes), row_splits, inside_emoticons)


def _shrink_patterns(codes: tf.Tensor, row_splits: tf.Tensor) -> Normalized:
    starts, ends = find_matches(codes, f"{_URL}|{_MENTION}|{_EMOTICON}")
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
