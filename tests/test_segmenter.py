import functools
import tempfile

import jieba
import pytest
from hypothesis import given
from hypothesis import strategies as st

import sentiment_zoo as sz
from sentiment_zoo.text.dictionary import build_dictionary

USER_DICTIONARY = "真香警告\n云原生 5 n\n态度很 90000\n好用 0\n杭研 0\nC4D 3\n"

PIECES = [
    *"服务态度 很差 南京市 长江大桥 研究生命 哈哈 哈 的 了 不 好 用".split(),
    *"杭研 大厦 真香 警告 云原生 態度 龘 鿕".split(),
    *"a B T恤 C++ c# AT&T C4D 1 23 4.5 . % - _ + 。 ， ! ５ é ё の 한 😀 𠀋".split(),
    *" \t\r\n\0\u3000",
]
mixed_scripts = st.lists(
    st.sampled_from(PIECES)
    | st.characters(min_codepoint=0x4E00, max_codepoint=0x9FFF)
    | st.characters(),
    max_size=40,
).map("".join)


@functools.cache
def oracle(user_dictionary=None):
    tokenizer = jieba.Tokenizer()
    with tempfile.TemporaryDirectory() as tokenizer.tmp_dir:
        tokenizer.initialize()
    if user_dictionary:
        tokenizer.load_userdict(str(user_dictionary))
    banned = set(jieba.finalseg.Force_Split_Words)  # jieba keeps these in a global

    def cut(text):
        jieba.finalseg.Force_Split_Words.update(banned)
        words = tokenizer.lcut(text)
        jieba.finalseg.Force_Split_Words.clear()
        return words

    jieba.finalseg.Force_Split_Words.clear()
    return cut


@pytest.fixture(scope="module")
def user_dictionary(tmp_path_factory):
    path = tmp_path_factory.mktemp("dictionary") / "words.txt"
    path.write_text(USER_DICTIONARY, "utf-8")
    return path


@given(st.lists(mixed_scripts, max_size=20))
def test_it_equals_jieba(texts):
    assert sz.segment(texts) == list(map(oracle(), texts))


@given(texts=st.lists(mixed_scripts, max_size=20))
def test_it_equals_jieba_with_a_user_dictionary(user_dictionary, texts):
    assert sz.segment(texts, user_dictionary) == list(map(oracle(user_dictionary), texts))


def test_a_user_dictionary_adds_and_bans_words_without_touching_jieba(user_dictionary):
    texts = ["真香警告", "他来到了网易杭研大厦"]
    plain, custom = sz.segment(texts), sz.segment(texts, user_dictionary)
    assert custom[0] == ["真香警告"] != plain[0]
    assert "杭研" in set(plain[1]) - set(custom[1])
    assert not jieba.finalseg.Force_Split_Words


def test_ties_and_numbers_fall_as_in_jieba():
    texts = ["哈" * count + tail for count in range(1, 30) for tail in ("", "笑死我了")]
    texts += ["1.2.3.4%", "1.2a.3", "v1.0%%..b", "龘" * 7, "半个\ud83d"]
    assert sz.segment(texts) == list(map(oracle(), texts))


def test_many_chunks_keep_their_order():
    texts = [f"第{number}条评论很不错" for number in range(12_000)]
    assert ["".join(words) for words in sz.segment(texts)] == texts


def test_jiebas_shared_cache_is_not_used(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    build_dictionary.__wrapped__()
    assert not list(tmp_path.iterdir())
