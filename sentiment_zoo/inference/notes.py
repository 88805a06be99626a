"""Texts that should get a note in place of a label."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from sentiment_zoo.text.normalization import LINK
from sentiment_zoo.text.own_words import own_words
from sentiment_zoo.text.patterns import named_patterns

EMPTY, STOCK, NOT_CHINESE = "empty text", "stock text", "not Chinese"

# What a platform writes in a person's place.
_NO_REVIEW = (
    r"(?:\d+天内)?[此该本]?(?:用户|买家|客户|顾客|评价方|您)(?:没有|暂未|并未|未|没)(?:及时|按时)?"
    "(?:填写|做出|作出|发表|进行|留下)?(?:任何|文字)?(?:评价|评论|点评|内容)+"
)
_BY_DEFAULT = "(?:超时未评价?.?)?(?:系统)?(?:默认|自动)(?:给出)?(?:好评|评论|评价|五星)+"
_OTHER_STOCK = (
    "暂无(?:评价|评论|内容)?|无|空|跳过|[该此]?(?:评论|内容|微博)?已被?(?:删除|隐藏|折叠)|"
    "[转轉][发發](?:微博)?|repost|分享(?:图片|视频)|图片(?:评论)?|视频|表情|"
    "[该此]用户觉得.{0,12}给出?了?[1-5一二三四五]星(?:好评|评价)?"
)
_MARKS = r"[\pP\pZ\pC~～+=^|]*"
_STOCK_TEXT = (
    f"(?i)^{_MARKS}(?:{_NO_REVIEW}(?:{_MARKS}{_BY_DEFAULT})?|{_BY_DEFAULT}|{_OTHER_STOCK}){_MARKS}$"
)
# Cleaning is slow, and a text that opens with ordinary Chinese has something left after it.
_OPENS_PLAINLY = r"^[^\P{Han}回展网转轉]"
_BORROWED_WORDS = r"\b(?:yyds|ok|okk|nb|nice|good|perfect|bad|orz|emo|h+|w+|(?:ha)+)\b"
_JAPANESE = r"\p{Hiragana}{2}.*\p{Hiragana}"


def notes_on(texts: pa.Array, only_chinese: bool = False) -> np.ndarray:
    """Say of each text why it has no polarity.

    Args:
        texts: Strings, which may be null.
        only_chinese: Whether the model reads no other language, as with the presets.

    Returns:
        `EMPTY` where the writer said nothing (a bare mention, link or repost too), `STOCK` for a
        platform's placeholder, `NOT_CHINESE`, and otherwise an empty string.
    """
    texts = texts.fill_null("")
    notes = np.full(len(texts), "", object)
    doubtful = np.flatnonzero(~_matches(texts, _OPENS_PLAINLY))
    words = _words_of(texts.take(doubtful))
    if only_chinese:
        notes[_matches(texts, _JAPANESE)] = NOT_CHINESE
        unsigned = pc.replace_substring_regex(words, named_patterns().emoticon, " ")
        unborrowed = pc.replace_substring_regex(unsigned, _BORROWED_WORDS, " ")
        notes[doubtful[_matches(unborrowed, r"\pL") & ~_matches(unborrowed, r"\p{Han}")]] = (
            NOT_CHINESE
        )
    notes[doubtful[_matches(words, f"^{_MARKS}$")]] = EMPTY
    notes[_matches(texts, _STOCK_TEXT)] = STOCK
    notes[doubtful[_matches(words, _STOCK_TEXT)]] = STOCK
    return notes


def _words_of(texts: pa.Array) -> pa.Array:
    """Return the writers' own words, less the signs of links and mentions."""
    closed = pa.array([f"{text}\n" for text in own_words(texts.to_pylist())], pa.string())
    return pc.replace_substring_regex(closed, f"{named_patterns().mention}|@|{chr(LINK)}", " ")


def _matches(texts: pa.Array, pattern: str) -> np.ndarray:
    return pc.match_substring_regex(texts, pattern).to_numpy(zero_copy_only=False)
