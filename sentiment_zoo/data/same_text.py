"""When two texts are the same: if they differ only in script, width, case or spaces."""

import functools
import unicodedata

import numpy as np
import opencc

# Past the last plane of Han characters lie only tags and private use: all are read as spaces.
CODE_POINTS = 0x32400

_BLANK_CATEGORIES = {"Cc", "Cf", "Cs", "Zs", "Zl", "Zp"}


def text_key(text: str) -> str:
    """Return what all the spellings of one text share."""
    return "".join(fold(text).split())


def fold(text: str) -> str:
    """Spell a text in half width, lower case and simplified script, character by character."""
    return text.translate(_translation())


@functools.cache
def character_folding() -> np.ndarray:
    """Return the code point that each code point is read as. Every blank is read as a space."""
    characters = [_fold_character(chr(code)) for code in range(CODE_POINTS)]
    han = [code for code, folded in enumerate(characters) if unicodedata.category(folded) == "Lo"]
    # One a line, so that no phrase rule sees a neighbour.
    simplified = opencc.OpenCC("t2s").convert("\n".join(characters[code] for code in han))
    for code, character in zip(han, simplified.split("\n"), strict=True):
        characters[code] = character
    return np.array([*map(ord, characters[:-1]), ord(" ")], np.int32)


def translation_of(folding: np.ndarray) -> dict[int, int]:
    """Turn a folding into a table for `str.translate`."""
    changed = np.flatnonzero(folding != np.arange(len(folding)))
    return dict(zip(changed.tolist(), folding[changed].tolist(), strict=True))


@functools.cache
def _translation() -> dict[int, int]:
    return translation_of(character_folding())


def _fold_character(character: str) -> str:
    is_variation_selector = "\ufe00" <= character <= "\ufe0f"
    if is_variation_selector or unicodedata.category(character) in _BLANK_CATEGORIES:
        return " "
    folded = unicodedata.normalize("NFKC", character).lower()
    return folded if len(folded) == 1 else character
