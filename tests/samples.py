"""Made-up reviews, and running code in a new process."""

import os
import random
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]

THINGS = "房间 服务 早餐 屏幕 物流 味道 包装 位置".split()
FILLERS = ["昨天刚到", "和朋友一起去的", "第二次买了", "用了一个星期", "周末"]
VERDICTS = {
    "positive": "满意 不错 干净 喜欢".split(),
    "negative": "失望 糟糕 后悔 垃圾".split(),
    "neutral": "一般 普通 凑合".split(),
}


def reviews(count, classes=("negative", "positive"), seed=0):
    """Texts and labels. One word in each text gives its class away."""
    chance = random.Random(seed)
    labels = [classes[row % len(classes)] for row in range(count)]
    texts = [
        "，".join(chance.sample(FILLERS, chance.randint(1, 3)))
        + f"，{chance.choice(THINGS)}，{chance.choice(VERDICTS[label])}。"
        for label in labels
    ]
    return texts, labels


def run_python(*arguments, **environment):
    return subprocess.run(
        [sys.executable, *map(str, arguments)],
        capture_output=True,
        encoding="utf-8",
        cwd=ROOT,
        env=os.environ | environment,
    )


def start_python(*arguments, **environment):
    return subprocess.Popen(
        [sys.executable, *map(str, arguments)],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        cwd=ROOT,
        env=os.environ | environment,
    )
