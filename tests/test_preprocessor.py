import functools

import keras
import numpy as np
import pytest
import tensorflow as tf
from hypothesis import given
from hypothesis import strategies as st

from sentiment_zoo.data.same_text import fold
from sentiment_zoo.data.texts import MAX_CHARACTERS
from sentiment_zoo.text import Corpus, TextOptions
from sentiment_zoo.text.chunks import TEXTS_SPEC, as_tensor, map_chunks
from sentiment_zoo.text.dictionary import PARTS_OF_SPEECH
from sentiment_zoo.text.padding import BLOCK_POSITIONS, padded_blocks
from sentiment_zoo.text.preprocessor import CHARACTER_FEATURES, WORD_FEATURES

CORPUS = Corpus(["房间很干净", "房间不干净"])


@functools.cache
def everything():
    layer = CORPUS.preprocessor(WORD_FEATURES + CHARACTER_FEATURES)
    return tf.function(lambda texts: layer(texts), [TEXTS_SPEC], autograph=False)


def feature(name, text):
    return everything()(as_tensor([text]))[name][0].numpy().tolist()[:-1]


def tokens(text):
    return [token.decode() for token in feature("tokens", text)]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("服務態度很差", "服务态度很差"),
        ("ＯＫ！", "ok!"),
        ("\ufeff 很 \t 好\r\n", "很 好"),
        ("看 http://t.cn/A1?x=2 不错", "看 HTTPS://example.com 不错"),
        ("回复@张三:不错", "回复＠li_si：不错"),
        ("不错 @张三", "不错 @李四"),
    ],
)
def test_spellings_that_read_the_same(one, other):
    assert tokens(one) == tokens(other)
    assert feature("code_points", one) == feature("code_points", other)


def test_an_emoticon_is_one_token_and_any_other_bracketed_phrase_is_words():
    assert tokens("难过[泪][质量很差]") == ["难过", "[泪]", "[", "质量", "很差", "]"]


@pytest.mark.parametrize(
    "text",
    [
        "味道不错//@小王:难吃死了//@小李:同意",
        "回复@张三：味道不错",
        '<p>味道不错</p><br/>&nbsp;<img src="a.png">',
        "味道不错 ...展开全文c",
        "味道不错 O网页链接",
    ],
)
def test_only_the_writers_own_words_are_read(text):
    assert tokens(text) == ["味道", "不错"]


def test_one_texts_repost_does_not_reach_the_next_text():
    features = everything()(as_tensor(["好//@甲:差", "差"]))
    assert features["code_points"].to_list() == [[ord("好"), 10], [ord("差"), 10]]


@pytest.mark.parametrize(
    "text",
    [
        "@客服态度很差",
        " @客服态度很差 ",
        "收到了@客服态度很差",
        "@客服态度很差 再见",
        "@客服态度很差,再也不来",
        "http://t.cn/x态度很差",
    ],
)
def test_a_mention_or_link_does_not_swallow_the_review(text):
    assert "很差" in tokens(text)


@given(st.text("服務态度很差ＯＫab1[泪] \n😀，", max_size=30))
def test_offsets_point_into_the_original_text(text):
    assert [fold(text[start:end]) for start, end in feature("offsets", text)] == tokens(text)


@given(st.lists(st.text("很差@a[]: \n\x01\x02w.", max_size=12), max_size=6))
def test_no_text_affects_its_neighbours(texts):
    together = everything()(as_tensor(texts))
    for name in ("tokens", "characters"):
        assert [row[:-1] for row in together[name].to_list()] == [
            feature(name, text) for text in texts
        ]


def test_per_word_features():
    text = "房间非常不干净，喜欢"
    assert tokens(text) == ["房间", "非常", "不", "干净", ",", "喜欢"]
    parts = [PARTS_OF_SPEECH[part] for part in feature("parts_of_speech", text)]
    assert parts == ["noun", "adverb", "adverb", "adjective", "other", "verb"]
    assert np.sign(feature("lexicon", text)).T.tolist() == [
        [0, 0, 0, 1, 0, 1],
        [0, 1, 0, 0, 0, 0],
        [0, 0, 1, 0, 0, 0],
        [0, 0, 0, 0, 1, 0],
    ]
    assert [word_id == 1 for word_id in feature("words", text)] == [0, 1, 0, 0, 1, 1]


def test_han_only_takes_the_features_before_stripping():
    corpus = Corpus(["不，OK 好 2 吃"], TextOptions(han_only=True))
    assert [token.decode() for token in corpus.rows("tokens")[0]] == ["不", "好", "吃", "\n"]
    assert corpus.rows("lexicon")[0][:2, 3].tolist() == [1, 0]


def test_user_words_are_normalised_like_the_texts():
    corpus = Corpus(["這是iPhone殼子"], TextOptions(user_words=("IPHONE殼子",)))
    assert "iphone壳子" in corpus.words


def test_only_the_features_asked_for_are_computed():
    layer = CORPUS.preprocessor(["characters"])
    graph = tf.function(layer.call, autograph=False).get_concrete_function(TEXTS_SPEC).graph
    assert layer.tables.dictionary is None
    assert not [op for op in graph.get_operations() if "While" in op.type]


def test_the_layer_is_saved_inside_a_keras_model(tmp_path):
    texts = keras.Input((), dtype="string")
    model = keras.Model(texts, CORPUS.preprocessor(["words"])(texts))
    model.save(tmp_path / "model.keras")
    batch = as_tensor(["房间不干净", "好"])
    reloaded = keras.models.load_model(tmp_path / "model.keras")
    assert reloaded(batch)["words"].to_list() == model(batch)["words"].to_list()


@pytest.mark.parametrize(
    "text", [b"a" * (MAX_CHARACTERS + 1), b"\x80" * (5 * MAX_CHARACTERS)], ids=["ascii", "invalid"]
)
def test_the_graph_refuses_a_text_past_the_limit(text):
    with pytest.raises(tf.errors.InvalidArgumentError, match="longer than the limit of 200,000"):
        everything()(tf.constant([text]))


@given(st.lists(st.integers(1, 300), min_size=1, max_size=255))
def test_a_long_text_does_not_pad_the_short_ones(lengths):
    lengths = [*lengths, 100_000]
    ids = tf.RaggedTensor.from_row_lengths(
        np.ones(sum(lengths), "int32"), np.array(lengths, "int32")
    )
    blocks = [block["words"] for block in padded_blocks({"words": ids})]
    assert sum(np.count_nonzero(block) for block in blocks) == sum(lengths)
    assert sum(np.size(block) for block in blocks) < sum(lengths) + 3 * BLOCK_POSITIONS


@given(st.lists(st.sampled_from([0, 7, 9_000, 200_000]), max_size=12))
def test_chunks_hold_every_text_in_order(lengths):
    texts = ["好" * length for length in lengths]
    chunks = map_chunks(list, texts)
    assert [text for chunk in chunks for text in chunk] == texts
    assert all(chunks) or chunks == [[]]
    assert max(sum(map(len, chunk[:-1])) for chunk in chunks) <= 150_000
