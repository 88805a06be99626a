"""Users' own lexicons: word lists as HowNet and NTUSD publish them, or DUTIR's table."""

import functools
import operator
import re
from collections.abc import Sequence
from pathlib import Path

from sentiment_zoo.data.downloads import fetch_folder
from sentiment_zoo.data.tables import read_table
from sentiment_zoo.data.texts import read_text_file
from sentiment_zoo.errors import InputError
from sentiment_zoo.text.lexicon import Lexicon
from sentiment_zoo.text.normalization import fold

LexiconSource = str | Path | Sequence[str | Path] | None

# What a word list holds is told by its file's name.
_ROLES = {
    "degree": "程度|degree",
    "negation": "否定|negation",
    "positive": "正面|积极|褒|(?<![a-z])pos(itive)?(?![a-z])",
    "negative": "负面|消极|贬|(?<![a-z])neg(ative)?(?![a-z])",
}
_TABLE_SUFFIXES = {".xlsx", ".xls", ".csv", ".tsv"}

# HowNet heads each level of its degree list with one of these English glosses.
_HOWNET_LEVELS = {
    "extreme": 2.0,
    "very": 1.5,
    "more": 1.2,
    "-ish": 0.8,
    "insufficiently": 0.5,
    "over": 1.8,
}
_HOWNET_TITLE = re.compile(r"[中英]文\S+词语\b")

_DUTIR_COLUMNS = ("词语", "强度", "极性")
_DUTIR_SIGNS = {"1": 1, "2": -1}  # 0 is neutral, and 3 is both.
_DUTIR_MAX_STRENGTH = 9


def read_lexicon(source: LexiconSource) -> Lexicon:
    """Read files, folders of them, or `"ntusd"`, which is downloaded."""
    sources = [source] if isinstance(source, str | Path) else source or []
    files = [file for item in sources for file in _files_of(item)]
    return functools.reduce(operator.or_, map(_read_file, files), Lexicon())


def _files_of(source: str | Path) -> list[Path]:
    if source == "ntusd":
        return fetch_folder("lexicons/ntusd")
    if not Path(source).is_dir():
        return [Path(source)]
    files = [
        file
        for file in sorted(Path(source).iterdir())
        if file.is_file() and (_role(file) or file.suffix.lower() in _TABLE_SUFFIXES)
    ]
    if not files:
        raise InputError(f"{source} holds no file whose name marks it as a lexicon.")
    return files


def _role(path: Path) -> str | None:
    return next((role for role, mark in _ROLES.items() if re.search(mark, fold(path.stem))), None)


def _read_file(path: Path) -> Lexicon:
    role = _role(path)
    if role is None:
        return _read_dutir(path)
    lines = [fold(line).strip() for line in read_text_file(path).splitlines()]
    lines = [line for line in lines if line and not _HOWNET_TITLE.match(line)]
    if role == "degree":
        return Lexicon(degree=_degrees(lines, path))
    words = [re.split("[ ,]", line)[0] for line in lines if not _is_phrase(line)]
    if role == "negation":
        return Lexicon(negation=words)
    return Lexicon(polarity=dict.fromkeys(words, 1.0 if role == "positive" else -1.0))


def _is_phrase(line: str) -> bool:
    """Several words, which no one token can match; not a word and its score."""
    return any(character.isalpha() for character in line.partition(" ")[2])


def _degrees(lines: Sequence[str], path: Path) -> dict[str, float]:
    """Lines of `word strength`, or of words under HowNet's headings."""
    degrees, level = {}, _HOWNET_LEVELS["very"]
    for line in lines:
        word, *strength = re.split("[ ,]+", line)
        if heading := re.search(rf"\|({'|'.join(_HOWNET_LEVELS)})", line):
            level = _HOWNET_LEVELS[heading[1]]
        elif not _is_phrase(line):
            degrees[word] = _positive_number(strength[0], path) if strength else level
    return degrees


def _read_dutir(path: Path) -> Lexicon:
    header, *rows = ([cell.strip() for cell in row] for row in read_table(path).rows)
    if not set(_DUTIR_COLUMNS) <= set(header):
        raise InputError(
            f"Cannot tell what the lexicon {path} holds. Put positive, negative, degree or "
            "negation in a word list's name, or give a table the columns "
            f"{', '.join(_DUTIR_COLUMNS)}."
        )
    word, strength, sign = map(header.index, _DUTIR_COLUMNS)
    return Lexicon(
        polarity={
            fold(row[word]): _DUTIR_SIGNS[row[sign]]
            * _positive_number(row[strength], path)
            / _DUTIR_MAX_STRENGTH
            for row in reversed(rows)  # so that a word's first sense prevails
            if len(row) > sign and row[sign] in _DUTIR_SIGNS
        }
    )


def _positive_number(cell: str, path: Path) -> float:
    if not re.fullmatch(r"\d*\.?\d+", cell) or not float(cell):
        raise InputError(f"In {path}, the strength {cell!r} is not a positive number.")
    return float(cell)
