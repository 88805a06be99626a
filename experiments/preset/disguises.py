"""Made-up texts that teach what carries no verdict: emoticons, names, and stock phrases."""

import random
import re

import numpy as np

from sentiment_zoo.data import load_corpus
from sentiment_zoo.text.patterns import named_patterns

from .lessons import Lesson

_EMOJI = "😂🙂😊😅🙃😄😭👍🌹🤔🐶😏❤😡🙄"
_MOST_IRONIC = (
    "[doge] [微笑] [二哈] [允悲] [笑cry] [捂脸] [旺柴] [嘻嘻] [哈哈] [鼓掌] 🙂 😊".split()
)
_STOCK_TEXTS = (
    "此用户没有填写评价 此用户没有填写评论! 此用户未填写评价内容 "
    "此用户未及时填写评价内容,系统默认好评! "
    "该用户未及时评价,系统默认好评 评价方未及时做出评价,系统默认好评! 您没有填写内容,默认好评 "
    "系统默认好评 系统默认评论 默认好评 用户未点评,系统默认好评 买家未填写评价 暂无评价 暂无评论 "
    "该评论已删除 转发微博 分享图片 分享视频 repost (空) (跳过) [图片] 图片评论 无 暂无"
).split()
_SURE = 0.8
_FOREIGN_TEXTS = 3_000


def disguised(texts: Lesson, count: int) -> Lesson:
    """Return plain verdicts beside emoticons or names, or in brackets, with the same labels."""
    chooser = random.Random(0)
    emoticons = [f"[{name}]" for name in re.findall(r"\w+", named_patterns().emoticon)] + [*_EMOJI]

    def emoticon() -> str:
        return chooser.choice(chooser.choice([emoticons, _MOST_IRONIC])) * chooser.choice(
            [1, 1, 1, 2, 3]
        )

    def disguise(text: str) -> str:
        bare = text.rstrip("。!")
        forms = [bare + emoticon(), text + emoticon(), emoticon() + text, f"@a {text}", f"[{bare}]"]
        return chooser.choices([*forms, f"@客服{bare}", f"{bare}。"], [8, 2, 1, 1, 1, 1, 2])[0]

    rows = chooser.choices(np.flatnonzero(np.abs(texts.leanings) > _SURE).tolist(), k=count)
    return Lesson([disguise(texts.texts[row]) for row in rows], texts.targets[rows])


def saying_nothing(words: Lesson, count: int) -> Lesson:
    """Return empty texts, bare mentions, numbers, stock texts and English, all as neutral."""
    chooser = random.Random(0)

    def name() -> str:
        return "@" + "".join(chooser.choices(words.texts, k=chooser.randint(1, 2)))

    def text() -> str:
        stock = chooser.choice(_STOCK_TEXTS).rstrip(chooser.choice(["", "!"]))
        number = str(chooser.randrange(10 ** chooser.randint(1, 12)))
        marks = chooser.choice(["", "。", ".", "-", "/", "http://a", "@a @b ", "@a "])
        return chooser.choices(
            [stock + chooser.choice(["", "。"]), name(), number, marks], [4, 3, 1, 2]
        )[0]

    foreign = load_corpus("sst2").train.sample(_FOREIGN_TEXTS).texts
    openings = [" ".join(one.split()[: chooser.randint(3, 20)]) for one in foreign]
    texts = [text() for _ in range(count)] + openings
    return Lesson(texts, np.tile([0.01, 0.98, 0.01], (len(texts), 1)))
