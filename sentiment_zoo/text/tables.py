"""Everything that the text path looks up, and its form on disk."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Self

import numpy as np

from sentiment_zoo.data.same_text import character_folding
from sentiment_zoo.text.dictionary import Dictionary
from sentiment_zoo.text.lexicon import Lexicon
from sentiment_zoo.text.patterns import Patterns, named_patterns
from sentiment_zoo.text.word_pieces import PieceVocabulary

PADDING_ID, UNKNOWN_ID, FIRST_ID = range(3)


@dataclass(frozen=True, eq=False)
class TextTables:
    """Stored with a model, so that upgrading jieba, OpenCC or this package cannot change it."""

    folding: np.ndarray = field(default_factory=character_folding)
    patterns: Patterns = field(default_factory=named_patterns)
    dictionary: Dictionary | None = None
    words: tuple[str, ...] = ()  # in the order of their ids, from `FIRST_ID`
    characters: str = ""
    lexicon: Lexicon | None = None
    pieces: PieceVocabulary | None = None

    def write(self, path: Path) -> None:
        strings = {
            "patterns": asdict(self.patterns),
            "words": self.words,
            "characters": self.characters,
            "lexicon": self.lexicon and asdict(self.lexicon),
            "pieces": self.pieces and asdict(self.pieces),
        }
        np.savez_compressed(
            path,
            strings=np.frombuffer(json.dumps(strings).encode(), np.uint8),
            folding_shifts=self.folding - np.arange(len(self.folding), dtype=np.int32),
            **(vars(self.dictionary) if self.dictionary else {}),
        )

    @classmethod
    def read(cls, path: Path) -> Self:
        with np.load(path, allow_pickle=False) as file:
            arrays = dict(file)
        strings, shifts = json.loads(arrays.pop("strings").tobytes()), arrays.pop("folding_shifts")
        patterns, pieces = strings.get("patterns"), strings.get("pieces")
        return cls(
            folding=shifts + np.arange(len(shifts), dtype=np.int32),
            patterns=Patterns(**patterns) if patterns else named_patterns("unrecorded"),
            dictionary=Dictionary(**arrays) if arrays else None,
            words=tuple(strings["words"]),
            characters=strings["characters"],
            lexicon=strings["lexicon"] and Lexicon(**strings["lexicon"]),
            pieces=pieces and PieceVocabulary(**pieces),
        )
