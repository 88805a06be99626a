"""jieba's default mode, in stock TensorFlow ops."""

import functools
import itertools
import string
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import tensorflow as tf

from sentiment_zoo.data.texts import as_texts
from sentiment_zoo.text.chunks import map_chunks
from sentiment_zoo.text.dictionary import (
    FIRST_HAN,
    LAST_HAN,
    Dictionary,
    build_dictionary,
    read_user_dictionary,
)
from sentiment_zoo.text.flat import (
    SPACE,
    after,
    before,
    find_matches,
    positions_of,
    positions_within,
    put,
    spans_from,
)
from sentiment_zoo.text.hmm import UnknownWordModel
from sentiment_zoo.text.runs import Runs
from sentiment_zoo.text.trie import Matches, Trie

# Words are made of Han characters and these. Any other character is a token by itself.
_IS_LATIN = np.array(
    [chr(code) in string.ascii_letters + "0123456789+#&._%-" for code in range(128)]
)
_LATIN_WORD = r"[a-zA-Z0-9]+(?:\.[0-9]+)?%?"


class Segmenter(tf.Module):
    """Cuts a flat array of code points into words. Its last code must not be part of a word."""

    def __init__(self, dictionary: Dictionary) -> None:
        super().__init__()
        self._trie = Trie(dictionary)
        self._unknown_words = UnknownWordModel(dictionary)
        self._banned_nodes = tf.constant(np.sort(dictionary.banned_nodes))

    def __call__(self, codes: tf.Tensor) -> tuple[tf.Tensor, Matches]:
        """Where each token begins, and the dictionary's matches."""
        han = (codes >= FIRST_HAN) & (codes <= LAST_HAN)
        in_block = han | tf.gather(_IS_LATIN, tf.minimum(codes, len(_IS_LATIN) - 1))
        matches = self._trie.match(tf.where(in_block, codes, 0))
        begins, lengths = self._trie.best_route(matches, Runs(~(in_block & before(in_block))))

        unknown = self._unknown_stretches(begins & in_block & (lengths == 1), matches)
        begins = self._cut_han(codes, unknown & han, begins)
        begins = self._cut_latin(codes, unknown & ~han, begins)
        if self._banned_nodes.shape[0]:
            begins = self._split_banned_words(matches, unknown & han, begins)
        return begins & ~((codes == ord("\n")) & before(codes == ord("\r"))), matches

    def _unknown_stretches(self, single: tf.Tensor, matches: Matches) -> tf.Tensor:
        """Neighbouring characters that the route left single, unless together they are a word."""
        starts = positions_of(single & ~before(single))
        ends = positions_of(single & ~after(single)) + 1
        known = (ends - starts == 1) | self._trie.is_word(matches.nodes_of_spans(starts, ends))
        unknown = positions_within(starts, tf.where(known, starts, ends))
        return put(tf.zeros_like(single), unknown, True)

    def _cut_han(self, codes: tf.Tensor, chosen: tf.Tensor, begins: tf.Tensor) -> tf.Tensor:
        positions = positions_of(chosen)
        run_begins = tf.gather(~before(chosen), positions)
        found = self._unknown_words.word_begins(tf.gather(codes, positions), run_begins)
        return put(begins, positions, found)

    def _cut_latin(self, codes: tf.Tensor, chosen: tf.Tensor, begins: tf.Tensor) -> tf.Tensor:
        """Each word or number is a token, and so is each stretch of signs between them."""
        positions = positions_of(chosen | before(chosen))  # with a space after each stretch
        stretches = tf.gather(tf.where(chosen, codes, SPACE), positions)
        edges = tf.concat(find_matches(stretches, _LATIN_WORD), 0)
        return put(begins & ~(chosen & before(chosen)), tf.gather(positions, edges), True)

    def _split_banned_words(
        self, matches: Matches, guessed: tf.Tensor, begins: tf.Tensor
    ) -> tf.Tensor:
        starts, ends = spans_from(begins)
        words = matches.nodes_of_spans(starts, ends)
        first, last = (
            tf.searchsorted(self._banned_nodes, words, side) for side in ("left", "right")
        )
        banned = (last > first) & tf.gather(guessed, starts)
        return put(begins, positions_within(starts, tf.where(banned, ends, starts)), True)


def segment(texts: Any, user_dictionary: str | Path | None = None) -> list[list[str]]:
    """Cut each text into words, exactly as `jieba.lcut` does. Nothing is normalised.

    Args:
        texts: A list, array or column of strings. A bare string is one text.
        user_dictionary: A file in jieba's format.

    >>> segment(["服务态度很差", "iPhone15真香"])
    [['服务态度', '很差'], ['iPhone15', '真香']]
    """
    find_begins = _compiled_segmenter(read_user_dictionary(user_dictionary))

    def segment_chunk(chunk: Sequence[str]) -> list[list[str]]:
        joined = " ".join(chunk) + " "
        codes = np.frombuffer(joined.encode("utf-32-le", "surrogatepass"), "<i4")
        starts = np.flatnonzero(find_begins(codes))
        words = [joined[start:end] for start, end in itertools.pairwise(starts.tolist())]
        bounds = np.searchsorted(starts, np.cumsum([0, *(len(text) + 1 for text in chunk)]))
        return [words[first : last - 1] for first, last in itertools.pairwise(bounds.tolist())]

    return list(itertools.chain.from_iterable(map_chunks(segment_chunk, as_texts(texts))))


@functools.lru_cache(maxsize=2)
def _compiled_segmenter(user_lines: tuple[str, ...]) -> Callable[[np.ndarray], tf.Tensor]:
    segmenter = Segmenter(build_dictionary(user_lines))
    return tf.function(
        lambda codes: segmenter(codes)[0], [tf.TensorSpec([None], tf.int32)], autograph=False
    )
