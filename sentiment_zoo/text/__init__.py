"""Strings to ids and per-token features, in stock TensorFlow ops."""

from sentiment_zoo.text.corpus import Corpus, TextOptions
from sentiment_zoo.text.lexicon import Lexicon
from sentiment_zoo.text.preprocessor import TextPreprocessor
from sentiment_zoo.text.segmenter import segment

__all__ = ["Corpus", "Lexicon", "TextOptions", "TextPreprocessor", "segment"]
