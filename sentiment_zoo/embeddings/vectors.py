"""Every kind of vector for one corpus, each trained once however many models ask for it."""

import time
from concurrent.futures import ThreadPoolExecutor
from threading import Event
from typing import NamedTuple

import numpy as np

from sentiment_zoo.embeddings.scene import blend
from sentiment_zoo.embeddings.word2vec import Word2VecSettings, train_word2vec
from sentiment_zoo.embeddings.word_cpos import PairCorpus, PairVectors
from sentiment_zoo.text import Corpus


class Vectors(NamedTuple):
    table: np.ndarray  # a row per word id
    pairs: PairVectors | None


class _Run(NamedTuple):
    settings: Word2VecSettings
    skip_gram: bool
    cpos_bins: int | None = None


class WordVectors:
    def __init__(self, corpus: Corpus, seed: int) -> None:
        self._corpus = corpus
        self._seed = seed
        self._trained: dict[_Run, np.ndarray] = {}
        self.seconds = 0.0  # spent in word2vec so far

    def get(
        self, settings: Word2VecSettings, scene_factor: bool = False, cpos_bins: int | None = None
    ) -> Vectors:
        """Skip-gram vectors; blended with CBOW, and with Word-CPOS pairs, if asked."""
        skip_gram, cbow = _Run(settings, True), _Run(settings, False)
        cpos = _Run(settings, True, cpos_bins)
        words = (self._corpus.rows("words"), self._corpus.word_id_count)
        pair_corpus = PairCorpus(self._corpus, cpos_bins) if cpos_bins else None
        runs = {skip_gram: words} | ({cbow: words} if scene_factor else {})
        if pair_corpus:
            runs[cpos] = (pair_corpus.texts, pair_corpus.id_count)
        self._train(runs)

        table = self._trained[skip_gram]
        if scene_factor:
            size = sum(len(text.encode(errors="replace")) for text in self._corpus.texts)
            table = blend(self._trained[cbow], table, gigabytes=size / 1e9)
        pairs = pair_corpus.relative_to(table, self._trained[cpos]) if pair_corpus else None
        return Vectors(table, pairs)

    def _train(self, runs: dict[_Run, tuple[list[np.ndarray], int]]) -> None:
        """Side by side, because each run is held to one thread to be repeatable."""

        def train(run: _Run) -> np.ndarray:
            return train_word2vec(*runs[run], run.settings, run.skip_gram, self._seed, abandoned)

        abandoned = Event()
        started = time.perf_counter()
        missing = [run for run in runs if run not in self._trained]
        with ThreadPoolExecutor() as pool:
            try:
                self._trained |= zip(missing, pool.map(train, missing), strict=True)
            finally:
                abandoned.set()
        self.seconds += time.perf_counter() - started
