"""gensim's word2vec over integer tokens."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from threading import Event

import numpy as np

# gensim silently ignores whatever follows this many words of a sentence.
_MAX_SENTENCE = 10_000

# A large corpus needs fewer passes than a small one.
_ENOUGH_WORDS_READ = 20_000_000
_MIN_EPOCHS = 2


@dataclass(frozen=True)
class Word2VecSettings:
    """The defaults are the dual-channel paper's."""

    width: int = 100
    window: int = 10
    epochs: int = 10  # fewer on a corpus of over two million words


class _Sentences:
    """Lists of Python integers take ten times the memory of arrays, so they are made per pass."""

    def __init__(self, texts: Sequence[np.ndarray], abandoned: Event) -> None:
        self._texts = texts
        self._abandoned = abandoned

    def __iter__(self) -> Iterator[list[int]]:
        for text in self._texts:
            if self._abandoned.is_set():
                return
            for start in range(0, len(text), _MAX_SENTENCE):
                yield text[start : start + _MAX_SENTENCE].tolist()


def train_word2vec(
    texts: Sequence[np.ndarray],
    id_count: int,
    settings: Word2VecSettings,
    skip_gram: bool,
    seed: int,
    abandoned: Event,
) -> np.ndarray:
    """A vector per id, centred and scaled to a mean length of 1; zeros for an id never seen.

    Setting `abandoned` ends the run early, which Ctrl-C cannot do in another thread.
    """
    from gensim.models import Word2Vec  # takes a second, and prediction never needs it

    enough_epochs = max(_ENOUGH_WORDS_READ // sum(map(len, texts)), _MIN_EPOCHS)
    trained = Word2Vec(
        _Sentences(texts, abandoned),
        vector_size=settings.width,
        window=settings.window,
        epochs=min(settings.epochs, enough_epochs),
        sg=skip_gram,
        min_count=1,
        seed=seed,
        workers=1,  # With more, one seed no longer gives one result.
    ).wv
    centred = trained.vectors - trained.vectors.mean(axis=0)
    vectors = np.zeros((id_count, settings.width), np.float32)
    vectors[trained.index_to_key] = centred / (np.linalg.norm(centred, axis=1).mean() or 1)
    return vectors
