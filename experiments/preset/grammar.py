"""Made-up training sentences that teach negation, degree and contrast.

Reviews seldom negate a word, so a model learns most words in one form only. Here a small grammar
supplies the other forms.
"""

import itertools
import random
from collections.abc import Mapping
from typing import NamedTuple

from sentiment_zoo.data import Dataset
from sentiment_zoo.errors import InputError

from .polar_words import MAX_CLAUSE, polar_words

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
_HAD = {0.85: "有{} 确实有{} 还有{} 有很多{} 有点{} 全是{}"}
_LACKED = {
    -0.85: "没有{} 没{} 无{} 没什么{} 没有任何{} 毫无{} 一点{}都没有 没有一点{} 完全没有{} "
    "从来没有{} 没发现{} 没啥{} 从没有过{} 没出现过{} 不会有{} 没有丝毫{}"
}
_NOT_LACKED = {0.75: "不是没有{} 并非没有{} 不能说没有{} 不无{} 并非毫无{} 没少{} 不可能没有{}"}
_FORM_SHARES = 0.35, 0.45, 0.2  # plain, negated, and negated twice
_CONTRASTS = (
    "{}，但是{} {}，但{} {}，可是{} {}，不过{} {}，然而{} {}但是{} 虽然{}，但是{} 虽然{}，但{} "
    "虽说{}，可{} 尽管{}，不过{} 本来以为{}，结果{} 以为{}，没想到{} 都说{}，其实{} "
    "{}，却{} {}，可{} 别看{}，{} 一开始{}，后来{} 就算{}，还是{}"
).split()
_CONTRAST_STRENGTH = 0.8


class Phrase(NamedTuple):
    text: str
    polarity: float  # from -1 to 1


class _Slot:
    """Words of one kind, and the plain, negated and twice negated frames that they fill."""

    def __init__(self, signed_uses: Mapping[str, int], *forms: Mapping[float, str]) -> None:
        self._forms = forms
        self._words = {}
        for sign in (-1, 1):
            # Common words come up more often, but far less so than in real text.
            weights = {word: (sign * n) ** 0.5 for word, n in signed_uses.items() if sign * n > 0}
            self._words[sign] = list(weights), list(itertools.accumulate(weights.values()))
        self.has_both_signs = all(words for words, _ in self._words.values())

    def phrase(self, chance: random.Random) -> Phrase:
        """Of either polarity equally often, so that no frame has one of its own."""
        sign = chance.choice([-1, 1])
        words, cumulative = self._words[sign]
        [word] = chance.choices(words, cum_weights=cumulative)
        [frames] = chance.choices(self._forms, _FORM_SHARES)
        factor = chance.choice(list(frames))
        return Phrase(chance.choice(frames[factor].split()).format(word), sign * factor)


def counterfactuals(rows: Dataset, count: int, lexicon: Mapping[str, float]) -> dict[str, float]:
    """Up to `count` sentences, each with its chance of being positive. Labels are 0 and 1."""
    found = polar_words(rows, lexicon)
    qualities = _Slot(found.qualities, _GRADED, _NEGATED, _NEGATED_TWICE)
    things = _Slot(found.things, _HAD, _LACKED, _NOT_LACKED)
    if not qualities.has_both_signs:
        raise InputError(f"{len(rows):,} rows are too few to find words of both polarities in.")
    short_rows = [
        Phrase(text.strip("。！!.~ "), 2 * label - 1)
        for text, label in zip(rows.texts, rows.labels, strict=True)
        if len(text) <= MAX_CLAUSE
    ]
    chance = random.Random(0)

    def simple() -> Phrase:
        slot = things if chance.random() < 0.15 and things.has_both_signs else qualities
        text, polarity = slot.phrase(chance)
        # Any subject goes with any word, so that subjects carry no polarity.
        return Phrase(chance.choice(found.subjects) * (chance.random() < 0.8) + text, polarity)

    def clause() -> Phrase:
        return chance.choice(short_rows) if short_rows and chance.random() < 0.4 else simple()

    def sentence() -> Phrase:
        if chance.random() < 0.7:
            return simple()
        first, last = clause(), clause()
        if first.polarity * last.polarity > 0:
            return Phrase(f"{first.text}，{last.text}", last.polarity)
        text = chance.choice(_CONTRASTS).format(first.text, last.text)
        return Phrase(text, last.polarity * _CONTRAST_STRENGTH)

    return {text: (1 + polarity) / 2 for text, polarity in (sentence() for _ in range(count))}
