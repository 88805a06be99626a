"""Users' own lexicons: word lists as HowNet and NTUSD publish them, or DUTIR's table."""

import functools
import logging
import operator
import re
from collections.abc import Sequence
from pathlib import Path

from sentiment_zoo.data.downloads import fetch_folder
from sentiment_zoo.data.same_text import fold
from sentiment_zoo.errors import InputError
from sentiment_zoo.files.formats import open_table
from sentiment_zoo.files.label_spelling import label_key
from sentiment_zoo.files.text_files import read_text_file
from sentiment_zoo.text.lexicon import Lexicon

logger = logging.getLogger(__name__)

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
_HOWNET_HEADING = re.compile(rf"\|({'|'.join(_HOWNET_LEVELS)})")
_HOWNET_TITLE = re.compile(r"[中英]文\S+词语\b")

# A space between Latin letters is inside a phrase, such as "not bad".
_SEPARATOR = re.compile(r"[,，、\t]|(?<![a-zA-Z])\s|\s(?![a-zA-Z])")
_SCORE = re.compile(r"[+-]?\d*\.?\d+")

_DUTIR_COLUMNS = ("词语", "强度", "极性")
_DUTIR_SIGNS = {label_key(1): 1, label_key(2): -1}  # 0 is neutral, and 3 is both.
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
    roles = [role for role, mark in _ROLES.items() if re.search(mark, fold(path.stem))]
    return roles[0] if len(roles) == 1 else None


def _read_file(path: Path) -> Lexicon:
    role = _role(path)
    lexicon = _read_word_list(path, role) if role else _read_dutir(path)
    count = len(lexicon.polarity) + len(lexicon.degree) + len(lexicon.negation)
    if not count:
        raise InputError(f"The lexicon {path} has no entry that can be used.")
    logger.info(f"Read {count:,} lexicon entries from {path}.")
    return lexicon


def _read_word_list(path: Path, role: str) -> Lexicon:
    """Words apart by lines, commas or tabs. In a degree list, a number gives their strength."""
    strengths: dict[str, float] = {}
    level = _HOWNET_LEVELS["very"]
    for line in read_text_file(path).splitlines():
        if heading := _HOWNET_HEADING.search(line):
            level = _HOWNET_LEVELS[heading[1]]
        elif not _HOWNET_TITLE.match(line):
            entries = (fold(entry).strip() for entry in _SEPARATOR.split(line))
            *words, last = [entry for entry in entries if entry] or [""]
            scored = _SCORE.fullmatch(last) and words
            strength = _positive_number(last, path) if scored and role == "degree" else level
            strengths |= dict.fromkeys(filter(None, words if scored else [*words, last]), strength)
    if role == "degree":
        return Lexicon(degree=strengths)
    if role == "negation":
        return Lexicon(negation=list(strengths))
    return Lexicon(polarity=dict.fromkeys(strengths, 1.0 if role == "positive" else -1.0))


def _read_dutir(path: Path) -> Lexicon:
    with open_table(path, given_names=_DUTIR_COLUMNS) as table:
        columns = table.columns(list(table.parts()))
    header = columns.names
    rows = [[cell.strip() for cell in row] for row in zip(*columns.cells, strict=True)]
    if not set(_DUTIR_COLUMNS) <= set(header):
        raise InputError(
            f"Cannot tell what the lexicon {path} holds. Put one of positive, negative, degree or "
            "negation in a word list's name, or give a table the columns "
            f"{', '.join(_DUTIR_COLUMNS)}."
        )
    word, strength, sign = map(header.index, _DUTIR_COLUMNS)
    polarity = {}
    for row in reversed(rows):  # so that a word's first sense prevails
        if direction := _DUTIR_SIGNS.get(label_key(row[sign])):
            size = _positive_number(row[strength], path) / _DUTIR_MAX_STRENGTH
            polarity[fold(row[word])] = direction * size
    return Lexicon(polarity)


def _positive_number(cell: str, path: Path) -> float:
    if not _SCORE.fullmatch(cell) or float(cell) <= 0:
        raise InputError(f"In {path}, the strength {cell!r} is not a positive number.")
    return float(cell)
