import gzip
from threading import Event

import numpy as np
import pytest
from gensim.models import KeyedVectors
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import ortho_group

from sentiment_zoo.embeddings import Word2VecSettings, WordVectors
from sentiment_zoo.embeddings.scene import EVEN_GIGABYTES, blend, skip_gram_weight
from sentiment_zoo.embeddings.vector_files import read_vectors
from sentiment_zoo.embeddings.word2vec import train_word2vec
from sentiment_zoo.errors import InputError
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


@pytest.mark.parametrize("name", ["a.txt", "a.bin", "a.txt.gz", "a.bin.gz", "headerless.txt"])
def test_each_format_that_gensim_writes_is_read(tmp_path, name):
    written = KeyedVectors(5)
    written.add_vectors(
        ["\u3000", "服務", "服务", "好"], np.random.default_rng(0).normal(size=(4, 5))
    )
    written.save_word2vec_format(tmp_path / name, binary="bin" in name, write_header=name[0] == "a")
    vectors, broken = read_vectors(tmp_path / name, {"服务", "好", "差"})
    assert (list(vectors), broken) == (["服务", "好"], 0)
    np.testing.assert_allclose(list(vectors.values()), written[["服務", "好"]], atol=1e-6)


def test_broken_entries_are_skipped_and_counted(tmp_path):
    lines = "4 2\r\n好 1 2 \r\n差 1\r\n贵 nan 1\r\n".encode() + b"\xe5\xa5 1 2\r\n"
    (tmp_path / "a").write_bytes(lines)
    vectors, broken = read_vectors(tmp_path / "a", {"好", "差", "贵"})
    assert (list(vectors), broken) == (["好"], 3)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"300 635970\n", "635,970 dimensions"),
        (gzip.compress("1 2\n好 1 2\n".encode())[:-9], "cut short"),
        ("2 2\n好 ".encode() + b"\0" * 8 + b"x \0", "cut short"),
        (b"1 2\nother 1 2\n", "none of the training texts"),
    ],
    ids=range(4),
)
def test_a_bad_vector_file_is_explained(tmp_path, content, message):
    (tmp_path / "a").write_bytes(content)
    with pytest.raises(InputError, match=message):
        read_vectors(tmp_path / "a", {"好"})


@given(st.lists(st.sampled_from([b"2 2\n", b"a ", b"1 ", b"\n", b"\xff", b"\0" * 4, b"\x1f\x8b"])))
def test_any_bytes_give_whole_vectors_or_a_message(tmp_path_factory, pieces):
    path = tmp_path_factory.getbasetemp() / "fuzzed.vec"
    path.write_bytes(b"".join(pieces))
    try:
        found = read_vectors(path, {"a"}).vectors["a"]
    except InputError:
        return
    assert np.isfinite(found).all()


def test_pretrained_vectors_shape_the_table_and_coverage_is_printed(tmp_path, caplog):
    caplog.set_level("INFO", "sentiment_zoo")
    (tmp_path / "a").write_text("满意 1 0 0\n喜欢 1 0.1 0\n失望 -1 0 0\n后悔 -1 0 0.1\n", "utf-8")
    corpus = Corpus(["满意 失望", "喜欢 后悔 房间"])
    table = WordVectors(corpus, 0, tmp_path / "a").get(SMALL).table
    glad, fond, let_down, room = (
        table[FIRST_ID + corpus.words.index(word)] for word in ("满意", "喜欢", "失望", "房间")
    )
    assert glad @ fond > 0.5 > -0.5 > glad @ let_down
    assert room.any()
    assert "covers 4 of 6 words" in caplog.text
