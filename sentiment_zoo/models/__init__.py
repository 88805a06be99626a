"""One short factory function per architecture, and the registry that names them."""

from sentiment_zoo.models.baselines import bow_svm, lexicon, tfidf_svm, word2vec_svm
from sentiment_zoo.models.bert import bert
from sentiment_zoo.models.convolutional import cnn, separable_cnn, text_cnn
from sentiment_zoo.models.dual_channel import ddccnn
from sentiment_zoo.models.fusion import fusion_cnn, fusion_cnn_small
from sentiment_zoo.models.inputs import TextInputs
from sentiment_zoo.models.network import Member, Network
from sentiment_zoo.models.recipe import Recipe
from sentiment_zoo.models.recurrent import bilstm, lstm, rnn
from sentiment_zoo.models.registry import (
    Architecture,
    get_architecture,
    list_architectures,
    register,
)
from sentiment_zoo.models.rivals import fasttext, jbnn, lscnn, sdnn

__all__ = [
    "Architecture",
    "Member",
    "Network",
    "Recipe",
    "TextInputs",
    "bert",
    "bilstm",
    "bow_svm",
    "cnn",
    "ddccnn",
    "fasttext",
    "fusion_cnn",
    "fusion_cnn_small",
    "get_architecture",
    "jbnn",
    "lexicon",
    "list_architectures",
    "lscnn",
    "lstm",
    "register",
    "rnn",
    "sdnn",
    "separable_cnn",
    "text_cnn",
    "tfidf_svm",
    "word2vec_svm",
]
