"""The scene factor: CBOW and skip-gram vectors, blended by the size of the corpus."""

import numpy as np
from scipy.linalg import orthogonal_procrustes

# The corpus size at which the two weigh the same.
EVEN_GIGABYTES = 0.001


def skip_gram_weight(gigabytes: float) -> float:
    return gigabytes / (gigabytes + EVEN_GIGABYTES)


def rotate_onto(vectors: np.ndarray, reference: np.ndarray) -> np.ndarray:
    """`vectors`, turned to lie closest to `reference`: two word2vec runs share no axes."""
    return vectors @ orthogonal_procrustes(vectors, reference)[0]


def blend(cbow: np.ndarray, skip_gram: np.ndarray, gigabytes: float) -> np.ndarray:
    weight = skip_gram_weight(gigabytes)
    return weight * skip_gram + (1 - weight) * rotate_onto(cbow, skip_gram)
