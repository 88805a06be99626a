"""What the teacher said of each taught text, kept without the texts.

The file is committed, so that a student can be rebuilt in minutes and with no teacher.
"""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from scipy.special import softmax

from sentiment_zoo.atomic import replacing_file

PATH = Path(__file__).with_name("teacher_outputs.npz")

_STEPS_PER_NAT = 4


@dataclass(frozen=True)
class TeacherOutputs:
    """Four bytes of each text's hash, sorted, and its log-odds of each polarity against neutral."""

    keys: np.ndarray
    log_odds: np.ndarray

    @classmethod
    def read(cls, path: Path = PATH) -> Self:
        """Read the file, or start from nothing if there is none."""
        if not path.is_file():
            return cls(np.zeros(0, np.uint32), np.zeros((0, 2), np.int8))
        with np.load(path) as file:
            gaps = np.ascontiguousarray(file["gap_bytes"].T).view("<u4")[:, 0]
            return cls(np.cumsum(gaps, dtype=np.uint32), file["log_odds"].T)

    def write(self, path: Path = PATH) -> None:
        # The gaps between sorted keys are small, so their high bytes compress to nothing.
        gaps = np.diff(self.keys, prepend=0).astype("<u4")
        gap_bytes = np.ascontiguousarray(gaps[:, None].view(np.uint8).T)
        with replacing_file(path) as draft:
            np.savez_compressed(draft, gap_bytes=gap_bytes, log_odds=self.log_odds.T.copy())

    def covers(self, texts: Sequence[str]) -> np.ndarray:
        return np.isin(_keys_of(texts), self.keys)

    def probabilities(self, texts: Sequence[str]) -> np.ndarray:
        """Return those of the three classes. Every text must be covered."""
        log_odds = self.log_odds[np.searchsorted(self.keys, _keys_of(texts))] / _STEPS_PER_NAT
        return softmax(np.insert(log_odds, 1, 0, axis=1), axis=1)

    def including(self, texts: Sequence[str], probabilities: np.ndarray) -> Self:
        log_odds = np.log(probabilities[:, [0, 2]] / probabilities[:, [1]])
        rounded = np.clip(np.round(log_odds * _STEPS_PER_NAT), -127, 127).astype(np.int8)
        keys, rows = np.unique(np.concatenate([self.keys, _keys_of(texts)]), return_index=True)
        return type(self)(keys, np.concatenate([self.log_odds, rounded])[rows])


def _keys_of(texts: Sequence[str]) -> np.ndarray:
    digests = (hashlib.sha256(text.encode()).digest()[:4] for text in texts)
    return np.frombuffer(b"".join(digests), "<u4")
