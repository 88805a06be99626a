"""The usual names of classes."""

import re

from sentiment_zoo.files.label_spelling import label_key

POLARITIES = ("negative", "neutral", "positive")

_NAMES = {
    "negative": "neg negative bad 负 负面 负向 负例 消极 差评 贬义 負 負面 負向 消極 差評",
    "neutral": "neu neutral 中 中性 中立 中评 一般 中評",
    "positive": "pos positive good 正 正面 正向 正例 积极 好评 褒义 積極 好評",
}
_POLARITY_OF = {name: polarity for polarity, names in _NAMES.items() for name in names.split()}
_EMOTIONS = frozenset(
    "happy happiness joy like love sad sadness angry anger fear disgust surprise none "
    "喜悦 高兴 开心 愤怒 生气 悲伤 伤心 恐惧 厌恶 惊讶".split()
)
# fastText's prefix, and what a class's file is called after: 正向语料, or neg_reviews.
_WRAPPING = re.compile(r"^__label__|[\s_-]*(语料|評論|评论|评价|样本|文本|情感|情绪|reviews?)$")


def named_polarity(label: str) -> str | None:
    """The polarity that a word such as 好评 or `__label__neg` names, if any."""
    return _POLARITY_OF.get(_WRAPPING.sub("", str(label_key(label))))


def is_class_name(label: str) -> bool:
    """Whether a word names a polarity or an emotion."""
    return named_polarity(label) is not None or label_key(label) in _EMOTIONS
