from threading import Event

import numpy as np
import pytest
from scipy.stats import ortho_group

from sentiment_zoo.embeddings import Word2VecSettings, WordVectors
from sentiment_zoo.embeddings.scene import EVEN_GIGABYTES, blend, skip_gram_weight
from sentiment_zoo.embeddings.word2vec import train_word2vec
from sentiment_zoo.text import Corpus
from sentiment_zoo.text.tables import FIRST_ID

SMALL = Word2VecSettings(width=8, window=2, epochs=5)


def test_the_scene_factor_favours_cbow_on_a_small_corpus():
    assert skip_gram_weight(EVEN_GIGABYTES / 10) < 0.1 < 0.9 < skip_gram_weight(EVEN_GIGABYTES * 10)


def test_blending_first_aligns_the_two_spaces():
    skip_gram = np.random.default_rng(0).normal(size=(50, 8))
    cbow = 3 * skip_gram @ ortho_group.rvs(8, random_state=0)
    np.testing.assert_allclose(blend(cbow, skip_gram, EVEN_GIGABYTES), 2 * skip_gram, atol=1e-9)


def test_word2vec_reads_the_end_of_a_very_long_text():
    chance = np.random.default_rng(0)
    text = np.concatenate([chance.integers(first, first + 500, 15_000) for first in (0, 500, 1000)])
    vectors = train_word2vec([text], 1500, SMALL, skip_gram=True, seed=0, abandoned=Event())
    late = vectors[500:1000].mean(axis=0), vectors[1000:].mean(axis=0)
    assert np.linalg.norm(late[0] - late[1]) > 1


def test_only_frequent_pairs_get_their_own_vector():
    corpus = Corpus(["房间 干净 整洁"] * 30 + ["房间 酒店 早餐"] * 30 + ["房间"])
    table, pairs = WordVectors(corpus, seed=0).get(SMALL, cpos_bins=4)
    room = FIRST_ID + corpus.words.index("房间")
    # With the end mark, nouns are one quarter, three quarters, or (only once) half of a text.
    assert [key % 5 for key in pairs.keys if key // 5 == room] == [1, 3]
    assert pairs.offsets.shape == (len(pairs.keys), table.shape[1])
    assert np.linalg.norm(pairs.offsets, axis=1).min() != pytest.approx(0)
