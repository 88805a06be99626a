"""Made-up training sentences that teach negation, degree, contrast and rhetorical questions.

Reviews seldom negate a word, so a model learns most words in one form only. Here a small grammar
supplies the other forms.
"""

import itertools
import random
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from .lessons import Lesson
from .polar_words import PolarWords

# Each frame multiplies its word's polarity: a negative factor reverses it.
_GRADED = {
    0.98: "非常{} 特别{} 太{}了 超级{} 极其{} {}极了 十分{} 相当{} 真是太{}了 {}得不得了 {}死了",
    0.9: "很{} 真{} 挺{}的 蛮{}的 真的很{} 确实{} 不得不说很{} 让人{} 总是{}",
    0.75: "{} 比较{} 还算{} 有点{} 有些{} 稍微有点{} 还是{}的 觉得{} 会{}",
}
_NEGATED = {
    -0.85: "不{} 不{} 不{} 也不{} 都不{} 从不{} 没{} 没有{} 不会{} 并不{} 不够{} 不再{}",
    -0.8: "不太{} 不是很{} 不怎么{} 不算{} 谈不上{} 算不上{} 说不上{} 没那么{} 没有想象中{} "
    "不觉得{} 没觉得{} 从来没{}过 从来不{} 并没有很{} 称不上{} 没有让人{} 没让我{} 不会让人觉得{} "
    "再也不会{} 再怎么也不{} 不见得{} 没有一样{}的 没有传说中那么{}",
    -0.95: "一点也不{} 一点都不{} 根本不{} 完全不{} 丝毫不{} 毫不{} 真的不{} 一点也没{} 很不{}",
}
_NEGATED_TWICE = {
    0.8: "不是不{} 并不是不{} 并非不{} 不能说不{} 没有不{}的 不会不{} 不可能不{} 不可谓不{} "
    "没有理由不{} 没觉得不{} 无不{} 无一不{} 没人说不{} 很难不{} 很难不让人{} 没法不{} "
    "没有一个不{}的 没什么不{}的 从来没有不{}过 没有一样不{} 没有一次不{} 没有一处不{} "
    "没有不说{}的 怎能不{} 谁能不{} 不能不{} 不能不说{} 不得不{} 让人不得不{}"
}
_ASKED = {
    0.8: "难道不{}吗 还不够{}吗 还有比这更{}的吗 怎么会这么{} 还能再{}一点吗 谁说不{} 这还不{}?",
    -0.75: "这也叫{}? 哪里{}了 {}在哪里? 也好意思说{}? {}个屁 说好的{}呢? 这能叫{}吗 {}个鬼",
}
# Model-labelled. Most of it is younger than the corpora and than BERT's own reading.
_SLANG = {
    1: "yyds 绝绝子 真香 种草 封神 宝藏 爱了爱了 杠杠的 666 奥利给 牛批 nb 绝美 哇塞 巴适 安利 "
    "圈粉 良心 神器 真不戳 赞爆 好评如潮 惊艳到了 太顶了 稳得很 nice good perfect",
    -1: "踩雷 避雷 智商税 拉胯 辣鸡 大冤种 脚趾抠地 整无语了 无语子 拔草 摆烂 离谱 离大谱 弃坑 "
    "恰烂钱 吃相难看 一生黑 粉转黑 雷品 退钱 槽点满满 辣眼睛 糟心 心态崩了 栓q 大无语 bad",
}
_HAD = {0.85: "有{} 确实有{} 还有{} 有很多{} 有点{} 全是{}"}
_LACKED = {
    -0.85: "没有{} 没{} 无{} 没什么{} 没有任何{} 毫无{} 一点{}都没有 没有一点{} 完全没有{} "
    "从来没有{} 没发现{} 没啥{} 从没有过{} 没出现过{} 不会有{} 没有丝毫{}"
}
_NOT_LACKED = {0.75: "不是没有{} 并非没有{} 不能说没有{} 不无{} 并非毫无{} 没少{} 不可能没有{}"}
_FORM_SHARES = 0.33, 0.42, 0.17, 0.08  # plain, negated, negated twice, and asked
_CONTRASTS = (
    "{}，但是{} {}，但{} {}，可是{} {}，不过{} {}，然而{} {}但是{} 虽然{}，但是{} 虽然{}，但{} "
    "虽说{}，可{} 尽管{}，不过{} 本来以为{}，结果{} 以为{}，没想到{} 都说{}，其实{} "
    "{}，却{} {}，可{} 别看{}，{} 一开始{}，后来{} 就算{}，还是{}"
).split()
_CONTRAST_STRENGTH = 0.8
_LONGEST_CLAUSE = 14
_SURE, _SURELY_NEUTRAL = 0.85, 0.75
_NEUTRAL_SHARE_OF_DOUBT = 0.6


class Phrase(NamedTuple):
    text: str
    polarity: float  # from -1 to 1


class _Slot:
    """Words of one kind, and the frames of each form that they fill."""

    def __init__(self, signed_uses: Mapping[str, int], *forms: Mapping[float, str]) -> None:
        self._forms = forms
        self._words = {}
        for sign in (-1, 1):
            # Common words come up more often, but far less so than in real text.
            weights = {word: (sign * n) ** 0.5 for word, n in signed_uses.items() if sign * n > 0}
            self._words[sign] = list(weights), list(itertools.accumulate(weights.values()))

    def phrase(self, chooser: random.Random) -> Phrase:
        """Of either polarity equally often, so that no frame has one of its own."""
        sign = chooser.choice([-1, 1])
        words, cumulative = self._words[sign]
        [word] = chooser.choices(words, cum_weights=cumulative)
        [frames] = chooser.choices(self._forms, _FORM_SHARES[: len(self._forms)])
        factor = chooser.choice(list(frames))
        return Phrase(chooser.choice(frames[factor].split()).format(word), sign * factor)


def made_up_sentences(words: PolarWords, clauses: Lesson, count: int) -> Lesson:
    """Make up sentences of these words, and of clauses that the teacher is sure of."""
    qualities = _Slot(words.qualities, _GRADED, _NEGATED, _NEGATED_TWICE, _ASKED)
    things = _Slot(words.things, _HAD, _LACKED, _NOT_LACKED)
    short = clauses.where(np.array([len(text) <= _LONGEST_CLAUSE for text in clauses.texts]))
    bare = [text.strip("。!.~…; ") for text in short.texts]
    verdicts = [
        Phrase(*pair) for pair in zip(bare, short.leanings, strict=True) if abs(pair[1]) > _SURE
    ]
    facts = [
        text for text, row in zip(bare, short.targets, strict=True) if row[1] > _SURELY_NEUTRAL
    ]
    chooser = random.Random(0)

    def slang() -> Phrase:
        sign = chooser.choice([-1, 1])
        opening = chooser.choice(["", "真的", "简直", "太", "就是", "有点"])
        return Phrase(
            opening + chooser.choice(_SLANG[sign].split()) + chooser.choice(["", "了"]), 0.9 * sign
        )

    def simple() -> Phrase:
        [make] = chooser.choices([qualities.phrase, things.phrase, lambda _: slang()], [84, 13, 3])
        text, polarity = make(chooser)
        # Any subject goes with any word, so that subjects carry no polarity.
        subject = chooser.choice(words.subjects) if chooser.random() < 0.8 else ""
        return Phrase(subject + text, polarity)

    def clause() -> Phrase:
        return chooser.choice(verdicts) if chooser.random() < 0.6 else simple()

    def after_a_fact() -> Phrase:
        text, polarity = clause()
        return Phrase(f"{chooser.choice(facts)}，{text}", polarity)

    def two_clauses() -> Phrase:
        first, last = clause(), clause()
        if first.polarity * last.polarity > 0:
            return Phrase(f"{first.text}，{last.text}", last.polarity)
        text = chooser.choice(_CONTRASTS).format(first.text, last.text)
        return Phrase(text, last.polarity * _CONTRAST_STRENGTH)

    sentences = dict(
        make()
        for make in chooser.choices([simple, two_clauses, after_a_fact], [70, 22, 8], k=count)
    )
    return Lesson(list(sentences), _targets(np.array(list(sentences.values()))))


def _targets(polarities: np.ndarray) -> np.ndarray:
    """Give a weaker polarity a lower probability, and most of the rest to neutral."""
    doubt = (1 - np.abs(polarities)) / 2
    neutral = _NEUTRAL_SHARE_OF_DOUBT * doubt
    if_positive = np.stack([doubt - neutral, neutral, 1 - doubt], axis=1)
    return np.where(polarities[:, None] > 0, if_positive, if_positive[:, ::-1])
