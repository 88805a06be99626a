"""What a column's cells say about its contents."""

import itertools
import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence

from sentiment_zoo.files.class_names import is_class_name

_CELLS_READ, _CHARACTERS_READ = 100, 300

# A number, date, id or link: ASCII with a digit and no phrase, and at most a few units.
_CODE = re.compile(r"(?=.*\d)(?!.*[a-z] [a-z])[ -~年月日时分秒万星]+|https?://\S+")
_NOT_WORDS = re.compile(r"https?://[!-~]+|^[\[{]\s*[\"'{].*")  # links, and nested values
_WORD = re.compile(r"[\u4e00-\u9fff]|[a-z]+\b(?<![\d_][a-z])")
# Names, titles and places lack the punctuation and the small words that make a sentence.
_CLAUSE_END = re.compile(r"[\u4e00-\u9fff] ?[，。！？,!?…]|[a-z] [a-z]+ ?[,.!?](\s|$)")
_SMALL_WORD = re.compile(
    r"[了很也不是就都太好还還没沒挺真差吗呢吧啊呀哈我你这這]|(^|\s)(the|is|was|it|i|not|very|and)\s"
)
_TO_A_CUSTOMER = re.compile("您|尊敬的|^亲[，,爱亲~～]|(感谢|谢谢|欢迎).{0,6}(支持|光临|惠顾|反馈)")


def filled(cells: Iterable[str]) -> list[str]:
    return [cell.strip() for cell in cells if cell.strip()]


def is_code(cell: str) -> bool:
    return _CODE.fullmatch(cell[:_CHARACTERS_READ].strip()) is not None


def is_code_or_class(cell: str) -> bool:
    return is_code(cell) or is_class_name(cell)


def are_codes_or_classes(cells: Sequence[str]) -> bool:
    """Whether some cells are filled, and nearly all of those hold no free text."""
    cells = filled(cells)[:_CELLS_READ]
    return sum(map(is_code_or_class, cells)) > 0.8 * len(cells)


def repeat(cells: Sequence[str]) -> bool:
    return 0 < 2 * len(set(cells)) <= len(cells)


def has_grammar(cell: str) -> bool:
    return bool(_CLAUSE_END.search(cell) or _SMALL_WORD.search(cell))


def are_sentences(cells: Sequence[str]) -> bool:
    return not are_codes_or_classes(cells) and _grammar(_different_texts(cells)) > 0.35


def language_score(cells: Sequence[str]) -> float:
    """How much varied natural language the filled cells hold."""
    counts = Counter(filled(cells))
    for stock_phrase, count in counts.most_common(1):
        if count > 1:  # such as "no review written", or the one post under discussion
            del counts[stock_phrase]
    texts = _different_texts(counts)
    pairs = {pair for text in texts for pair in itertools.pairwise(_WORD.findall(text))}
    # The root stops length alone from deciding. The tenth stops a few stray remarks from it.
    richness = math.sqrt(len(pairs) / max(len(texts), 1))
    variety = len(counts) / (counts.total() + len(cells) / 10 + 1)
    return richness * variety * _grammar(texts)


def _grammar(texts: Sequence[str]) -> float:
    """From 0 to 1, how far these read as people's sentences. A shop's replies do not count."""
    own = [text for text in texts if not _TO_A_CUSTOMER.search(text)]
    marks = (
        1 if _CLAUSE_END.search(text) else 0.5 * bool(_SMALL_WORD.search(text)) for text in own
    )
    return sum(marks) / max(len(texts), 1)


def _different_texts(cells: Iterable[str]) -> list[str]:
    different = list(dict.fromkeys(filled(cells)))[:_CELLS_READ]
    return [_NOT_WORDS.sub("", cell[:_CHARACTERS_READ].lower()) for cell in different]
