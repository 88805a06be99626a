"""Emotion words, degree adverbs and negations, and the per-token features made from them."""

import functools
import tomllib
from dataclasses import dataclass, field
from importlib import resources

import numpy as np
import tensorflow as tf

from sentiment_zoo.text.chunks import as_tensor
from sentiment_zoo.text.lookup import hash_table

# The columns of the "lexicon" feature.
POLARITY, DEGREE, NEGATION, PUNCTUATION = range(4)


@dataclass(frozen=True)
class Lexicon:
    """Words are spelled as in normalised text. `a | b` joins two lexicons, and `b` prevails."""

    polarity: dict[str, float] = field(default_factory=dict)  # from -1 to 1
    degree: dict[str, float] = field(default_factory=dict)  # multiplies the next emotion word
    negation: list[str] = field(default_factory=list)

    def __or__(self, other: "Lexicon") -> "Lexicon":
        negation = sorted({*self.negation, *other.negation})
        return Lexicon(self.polarity | other.polarity, self.degree | other.degree, negation)


@functools.cache
def seed_lexicon() -> Lexicon:
    """The project's own model-labelled lists."""
    lists = tomllib.loads((resources.files(__package__) / "seed_lexicon.toml").read_text("utf-8"))
    return Lexicon(
        polarity=dict.fromkeys(lists["positive"].split(), 1.0)
        | dict.fromkeys(lists["negative"].split(), -1.0),
        degree={
            word: level["strength"] for level in lists["degree"] for word in level["words"].split()
        },
        negation=lists["negation"].split(),
    )


class LexiconLookup(tf.Module):
    """Gives each token its polarity, the log of its degree, and negation and punctuation flags."""

    def __init__(self, lexicon: Lexicon) -> None:
        super().__init__()
        modifiers = {*lexicon.degree, *lexicon.negation}
        words = sorted({*lexicon.polarity, *modifiers})
        entries = [
            # A modifier has no polarity of its own, though some lexicons list 非常 as positive.
            (
                0.0 if word in modifiers else lexicon.polarity[word],
                np.log(lexicon.degree.get(word, 1.0)),
                word in lexicon.negation,
            )
            for word in words
        ]
        self._entries = tf.constant(np.array([(0, 0, 0), *entries], np.float32))
        self._rows = hash_table(as_tensor(words), np.arange(len(words)) + 1, default=0)

    def __call__(self, tokens: tf.Tensor) -> tf.Tensor:
        punctuation = tf.cast(tf.strings.regex_full_match(tokens, r"[\pP~\n]+"), tf.float32)
        entries = tf.gather(self._entries, self._rows.lookup(tokens))
        return tf.concat([entries, punctuation[:, None]], axis=1)
