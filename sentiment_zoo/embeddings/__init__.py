"""Word vectors, trained with gensim on the training texts."""

from sentiment_zoo.embeddings.vectors import Word2VecSettings, WordVectors

__all__ = ["Word2VecSettings", "WordVectors"]
