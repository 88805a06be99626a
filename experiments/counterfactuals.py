"""Made-up training sentences that teach negation, degree and contrast.

Reviews seldom negate a word, so a model learns most words in one form only. Here the words and
their polarities are mined from labelled rows, and a small grammar supplies the other forms.
"""

import random
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from sentiment_zoo.data import Dataset
from sentiment_zoo.text.lexicon import seed_lexicon
from sentiment_zoo.text.normalization import fold

_MIN_USES, _MIN_AGREEMENT = 5, 0.85
_MAX_CLAUSE = 14

# Each frame multiplies its word's polarity: a negative factor reverses it.
_QUALITY_FRAMES = {
    0.98: "非常{} 特别{} 太{}了 超级{} 极其{} {}极了 十分{} 相当{} 真是太{}了 {}得不得了 {}死了",
    0.9: "很{} 真{} 挺{}的 蛮{}的 真的很{} 确实{} 不得不说很{}",
    0.75: "{} 比较{} 还算{} 有点{} 有些{} 稍微有点{} 还是{}的",
    0.8: "不是不{} 并非不{} 不能说不{} 没有不{}的 不会不{} 不可能不{} 不可谓不{} 没有理由不{} "
    "没觉得不{} 无不{} 没人说不{} 很难不{} 没有一个不{}的 没什么不{}的 从来没有不{}过 "
    "没有一样不{} 没有一次不{} 没有一处不{} 没有不说{}的 怎能不{} 不能不说{} 不得不{}",
    -0.8: "不{} 不太{} 不是很{} 不怎么{} 不算{} 并不{} 谈不上{} 算不上{} 说不上{} 没那么{} "
    "没有想象中{} 不觉得{} 没觉得{} 不会{} 从来没{}过 并没有很{} 称不上{} "
    "没有让人{} 没让我{} 再也不会{} 再怎么也不{} 不见得{} 没有一样{}的 没有传说中那么{}",
    -0.95: "一点也不{} 一点都不{} 根本不{} 完全不{} 丝毫不{} 毫不{} 真的不{}",
}
_POSSESSION_FRAMES = {
    0.85: "有{} 确实有{} 还有{} 有很多{}",
    0.75: "不是没有{} 并非没有{} 不能说没有{} 不无{} 并非毫无{} 没少{} 不可能没有{}",
    -0.85: "没有{} 没什么{} 没有任何{} 毫无{} 一点{}都没有 完全没{} 从来没有{} 没发现{} 没啥{} "
    "从没有过{} 没出现过{} 不会有{}",
}
_CONTRASTS = (
    "{}，但是{} {}，但{} {}，可是{} {}，不过{} {}，然而{} {}但是{} 虽然{}，但是{} 虽然{}，但{} "
    "虽说{}，可{} 尽管{}，不过{} 本来以为{}，结果{} 以为{}，没想到{} 都说{}，其实{} "
    "{}，却{} {}，可{} 别看{}，{} 一开始{}，后来{} 就算{}，还是{}"
).split()
_CONTRAST_STRENGTH = 0.8

_HAN = "[\u4e00-\u9fff]"
_DEGREE = "(?:很|非常|太|挺|特别|比较|有点|十分)"
_QUALITY = re.compile(f"({_HAN}{{0,5}}?){_DEGREE}((?![多有]){_HAN}{{1,3}}?)[了的啊]?")
_POSSESSION = re.compile(f"({_HAN}{{0,4}}?)(?:很有|有)((?![点些]){_HAN}{{2}})")
_MODIFIER = re.compile("[不没无非未但却虽是很太挺就也还都的了吧哦啦呢呀]")


class Phrase(NamedTuple):
    text: str
    polarity: float  # from -1 to 1


class _Words:
    """The words that fill one slot, with the subjects that they were said of."""

    def __init__(self, clauses: list[Phrase], pattern: re.Pattern[str]) -> None:
        uses = defaultdict(list)
        for clause in clauses:
            if (found := pattern.fullmatch(clause.text)) and not re.search("[不没]", found[1]):
                uses[found[2]].append(Phrase(found[1], clause.polarity))
        self.signs: dict[str, float] = {}
        self.subjects: dict[str, list[str]] = defaultdict(lambda: [""])
        for word, seen in uses.items():
            mean = sum(subject.polarity for subject in seen) / len(seen)
            self.subjects[word] += [one.text for one in seen if not _MODIFIER.search(one.text)]
            clear = len(seen) >= _MIN_USES and abs(mean) >= 2 * _MIN_AGREEMENT - 1
            if clear and not _MODIFIER.search(word):
                self.signs[word] = 1 if mean > 0 else -1

    def phrase(self, frames: dict[float, str], chance: random.Random) -> Phrase:
        """Of either polarity equally often, so that no frame has one of its own."""
        sign = chance.choice([-1, 1])
        word = chance.choice([word for word, own in self.signs.items() if own == sign])
        factor = chance.choice(list(frames))
        frame = chance.choice(frames[factor].split())
        subject = chance.choice(self.subjects[word])
        return Phrase(subject + frame.format(word), sign * factor)


def counterfactuals(rows: Dataset, count: int) -> dict[str, float]:
    """Up to `count` sentences, each with its chance of being positive. Labels are 0 and 1."""
    clauses = list(_clauses(rows))
    qualities, possessions = _Words(clauses, _QUALITY), _Words(clauses, _POSSESSION)
    qualities.signs |= {
        word: sign
        for word, sign in seed_lexicon().polarity.items()
        if len(qualities.subjects.get(word, ())) > 2 and not _MODIFIER.search(word)
    }
    short_rows = [
        Phrase(text.strip("。！!.~ "), 2 * label - 1)
        for text, label in zip(rows.texts, rows.labels, strict=True)
        if len(text) <= _MAX_CLAUSE
    ]
    chance = random.Random(0)

    def simple() -> Phrase:
        if chance.random() < 0.2 and len(set(possessions.signs.values())) == 2:
            return possessions.phrase(_POSSESSION_FRAMES, chance)
        return qualities.phrase(_QUALITY_FRAMES, chance)

    def clause() -> Phrase:
        return chance.choice(short_rows) if short_rows and chance.random() < 0.4 else simple()

    def sentence() -> Phrase:
        if chance.random() < 0.6:
            return simple()
        first, last = clause(), clause()
        if first.polarity * last.polarity > 0:
            return Phrase(f"{first.text}，{last.text}", last.polarity)
        text = chance.choice(_CONTRASTS).format(first.text, last.text)
        return Phrase(text, last.polarity * _CONTRAST_STRENGTH)

    return {text: (1 + polarity) / 2 for text, polarity in (sentence() for _ in range(count))}


def _clauses(rows: Dataset) -> Iterator[Phrase]:
    """Each takes its row's polarity."""
    for text, label in zip(rows.texts, rows.labels, strict=True):
        for clause in re.findall(r"\w+", fold(text)):
            if len(clause) <= _MAX_CLAUSE:
                yield Phrase(clause, 2 * label - 1)
