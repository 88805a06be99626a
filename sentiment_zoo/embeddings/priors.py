"""Vectors from elsewhere, fitted to a vocabulary and joined with those trained on the corpus."""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy.linalg import orthogonal_procrustes

from sentiment_zoo.text.tables import FIRST_ID

# A token seen this often has learned half of what the corpus can teach it.
_HALF_TRUSTED_COUNT = 20


def as_table(vectors: Mapping[str, np.ndarray], tokens: Sequence[str], width: int) -> np.ndarray:
    """A row per id, in the vectors' `width` main directions; zeros where nothing is known.

    A Chinese word that has no vector of its own gets the mean of its characters'.
    """
    found = np.stack(list(vectors.values()))
    found = found - found.mean(axis=0)
    directions = np.linalg.eigh(found.T @ found).eigenvectors[:, ::-1][:, :width]
    reduced = dict(zip(vectors, found @ directions, strict=True))
    table = np.zeros((FIRST_ID + len(tokens), width), np.float32)
    for row, token in zip(table[FIRST_ID:], tokens, strict=True):
        parts = [token] if token in reduced or token.isascii() else token
        if known := [reduced[part] for part in parts if part in reduced]:
            row[: directions.shape[1]] = np.mean(known, axis=0)
    return table / (_mean_length(table) or 1)


def fill_in(prior: np.ndarray, own: np.ndarray, own_share: np.ndarray | float = 0) -> np.ndarray:
    """`prior`, with its rows of zeros taken from `own`, which is first turned into its space."""
    known = prior.any(axis=1)
    shared = known & own.any(axis=1)
    if shared.any():
        rotation, _ = orthogonal_procrustes(own[shared], prior[shared])
        own = own @ rotation * (_mean_length(prior) / _mean_length(own))
    share = np.where(known, own_share, 1)[:, None]
    return (share * own + (1 - share) * prior).astype(np.float32)


def trust(counts: np.ndarray) -> np.ndarray:
    """The corpus's share in each token's vector: none for an unseen one, and at most half."""
    return counts / (counts + _HALF_TRUSTED_COUNT) / 2


def _mean_length(table: np.ndarray) -> float:
    return float(np.linalg.norm(table, axis=1).sum() / max(table.any(axis=1).sum(), 1))
