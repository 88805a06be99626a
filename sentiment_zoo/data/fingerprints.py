"""Recognising a model's training rows later, without keeping their text."""

import hashlib
from collections.abc import Iterable

import numpy as np

from sentiment_zoo.data.same_text import text_key

FINGERPRINT_TYPE = np.dtype("S6")  # One in 300 million is a false match, among a million rows.


def fingerprints(texts: Iterable[str]) -> np.ndarray:
    digests = (hashlib.sha256(text_key(text).encode(errors="replace")).digest() for text in texts)
    return np.fromiter(digests, FINGERPRINT_TYPE)


def among(texts: Iterable[str], known: np.ndarray) -> np.ndarray:
    return np.isin(fingerprints(texts), known)
