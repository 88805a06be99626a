"""Every kind of vector for one corpus, each trained once however many models ask for it."""

import logging
import time
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Event
from typing import NamedTuple

import numpy as np

from sentiment_zoo.embeddings import priors
from sentiment_zoo.embeddings.scene import blend
from sentiment_zoo.embeddings.vector_files import read_vectors
from sentiment_zoo.embeddings.word2vec import Word2VecSettings, train_word2vec
from sentiment_zoo.embeddings.word_cpos import PairCorpus, PairVectors
from sentiment_zoo.text import Corpus

logger = logging.getLogger(__name__)


class Vectors(NamedTuple):
    table: np.ndarray  # a row per word id
    pairs: PairVectors | None


class _Run(NamedTuple):
    settings: Word2VecSettings
    skip_gram: bool = True
    feature: str = "words"
    cpos_bins: int | None = None


class WordVectors:
    """`pretrained` is a word2vec file, whose vectors are joined with the corpus's own."""

    def __init__(self, corpus: Corpus, seed: int, pretrained: Path | None = None) -> None:
        self.pretrained = pretrained
        self._corpus = corpus
        self._seed = seed
        self._trained: dict[_Run, np.ndarray] = {}
        self._pair_corpora: dict[int, PairCorpus] = {}
        self._found: Mapping[str, np.ndarray] = {}
        self.seconds = 0.0  # spent in word2vec so far

    def get(
        self, settings: Word2VecSettings, scene_factor: bool = False, cpos_bins: int | None = None
    ) -> Vectors:
        """Skip-gram vectors; blended with CBOW, and with Word-CPOS pairs, if asked."""
        skip_gram, cbow = _Run(settings), _Run(settings, skip_gram=False)
        cpos = _Run(settings, cpos_bins=cpos_bins)
        if cpos_bins and cpos_bins not in self._pair_corpora:
            self._pair_corpora[cpos_bins] = PairCorpus(self._corpus, cpos_bins)
        self._train({skip_gram, cpos, cbow} if scene_factor else {skip_gram, cpos})

        table = self._trained[skip_gram]
        if scene_factor:
            size = sum(len(text.encode(errors="replace")) for text in self._corpus.texts)
            table = blend(self._trained[cbow], table, gigabytes=size / 1e9)
        table = self._with_pretrained(table, "words", self._corpus.words)
        if not cpos_bins:
            return Vectors(table, None)
        return Vectors(table, self._pair_corpora[cpos_bins].relative_to(table, self._trained[cpos]))

    def of_characters(self, settings: Word2VecSettings) -> np.ndarray:
        run = _Run(settings, feature="characters")
        self._train({run})
        return self._with_pretrained(self._trained[run], "characters", self._corpus.characters)

    def _with_pretrained(self, own: np.ndarray, feature: str, tokens: Sequence[str]) -> np.ndarray:
        if not self._found:
            return own
        ids = self._corpus.features([feature])[feature].values
        own_share = priors.trust(np.bincount(ids, minlength=len(own)))
        return priors.fill_in(priors.as_table(self._found, tokens, own.shape[1]), own, own_share)

    def _read_pretrained(self, path: Path) -> None:
        words = self._corpus.words
        self._found, broken = read_vectors(path, {*words, *self._corpus.characters})
        covered = sum(word in self._found for word in words)
        logger.info(
            f"{path} covers {covered:,} of {len(words):,} words ({covered / len(words):.0%})."
        )
        if broken:
            logger.info(f"Broken entries skipped: {broken:,}.")

    def _train(self, runs: set[_Run]) -> None:
        """Side by side, because each run is held to one thread to be repeatable."""
        if self.pretrained and not self._found:
            self._read_pretrained(self.pretrained)  # first, so that a bad file fails early
        missing = {run: self._sentences(run) for run in runs - self._trained.keys()}

        def train(run: _Run) -> np.ndarray:
            return train_word2vec(*missing[run], run.settings, run.skip_gram, self._seed, abandoned)

        abandoned = Event()
        started = time.perf_counter()
        with ThreadPoolExecutor() as pool:
            try:
                self._trained |= zip(missing, pool.map(train, missing), strict=True)
            finally:
                abandoned.set()
        self.seconds += time.perf_counter() - started

    def _sentences(self, run: _Run) -> tuple[list[np.ndarray], int]:
        """The run's texts as ids, and the number of ids."""
        corpus = self._corpus
        if run.cpos_bins:
            pairs = self._pair_corpora[run.cpos_bins]
            return pairs.texts, pairs.id_count
        count = corpus.word_id_count if run.feature == "words" else corpus.character_id_count
        return corpus.rows(run.feature), count
