"""Keeping copies and near copies of evaluation rows out of extra training text."""

import re
from collections.abc import Iterable, Iterator

from sentiment_zoo.data.same_text import fold

RUN = 12
# Shorter texts that differ by a character, such as 好吃 and 不好吃, are different texts.
_MIN_EDITED = 8


class Protected:
    """`text in protected` if, apart from script, case and punctuation, it equals one of these
    texts, shares a run of 12 characters with one, or is a character away from one."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._marks = {hash(mark) for text in texts for mark in _marks(text)}

    def __contains__(self, text: str) -> bool:
        return not self._marks.isdisjoint(map(hash, _marks(text)))


def _marks(text: str) -> Iterator[str]:
    letters = re.sub(r"[\W_]", "", fold(text)) or text
    yield letters
    yield from (letters[start : start + RUN] for start in range(len(letters) - RUN + 1))
    if _MIN_EDITED <= len(letters) < 2 * RUN:  # In a longer text, one edit leaves a run whole.
        yield from (letters[:at] + letters[at + 1 :] for at in range(len(letters)))
