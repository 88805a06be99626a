"""Have the teacher label each taught text that it has not labelled yet."""

import random
from pathlib import Path

import sentiment_zoo as sz
from sentiment_zoo.console import say

from ..launch import OUT, QUICK, launch
from .taught_texts import taught_texts
from .teacher import trained_teacher
from .teacher_outputs import PATH, TeacherOutputs

_TEXTS_BETWEEN_SAVES = 20_000
_QUICK_TEXTS = 500


def main() -> None:
    path = Path(OUT.value, PATH.name) if QUICK.value else PATH
    outputs = TeacherOutputs.read(path)
    by_kind = taught_texts()
    texts = [text for kind in by_kind.values() for text in kind]
    missing = [text for text, done in zip(texts, outputs.covers(texts), strict=True) if not done]
    # Words come first, for the grammar. After that, a run that stops early has some of every kind.
    random.Random(0).shuffle(missing)
    missing.sort(key=set(by_kind["words"]).__contains__, reverse=True)
    if QUICK.value:
        missing = missing[:_QUICK_TEXTS]

    teacher = sz.load(trained_teacher())
    for start in range(0, len(missing), _TEXTS_BETWEEN_SAVES):
        part = missing[start : start + _TEXTS_BETWEEN_SAVES]
        outputs = outputs.including(part, teacher.predict_proba(part))
        outputs.write(path)
        say(f"Labelled {start + len(part):,} of {len(missing):,} texts.")
    print(f"{path} holds the teacher's outputs for {len(outputs.keys):,} texts.")


if __name__ == "__main__":
    launch(main)
