"""Users' files and public corpora, as texts and labels."""

from sentiment_zoo.data.agreement import read_unanimous
from sentiment_zoo.data.corpora import Splits, list_corpora, load_corpus
from sentiment_zoo.data.dataset import Dataset
from sentiment_zoo.data.user_files import read_labelled, read_texts

__all__ = [
    "Dataset",
    "Splits",
    "list_corpora",
    "load_corpus",
    "read_labelled",
    "read_texts",
    "read_unanimous",
]
