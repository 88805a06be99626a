"""Fixed features into a linear SVM. As Keras models, they are saved and exported like the rest."""

import keras
import numpy as np
from keras import layers

from sentiment_zoo.layers import BagOfNgrams, LexiconScore
from sentiment_zoo.layers.common import Tensor
from sentiment_zoo.models.head import linear
from sentiment_zoo.models.inputs import TextInputs
from sentiment_zoo.models.network import Network
from sentiment_zoo.models.registry import register
from sentiment_zoo.text.padding import padded_blocks

_MAX_NGRAMS = 1_000_000


@register(objective="svm")
def tfidf_svm(text: TextInputs, classes: int, max_order: int = 3) -> Network:
    """TF-IDF of character n-grams: the baseline to beat."""
    bag = _bag_of_ngrams(text, "characters", max_order, tf_idf=True)
    return text.model(linear(bag, classes))


@register(objective="svm")
def bow_svm(text: TextInputs, classes: int) -> Network:
    """Counts of words."""
    bag = _bag_of_ngrams(text, "words", max_order=1, tf_idf=False)
    return text.model(linear(bag, classes))


@register(objective="svm")
def word2vec_svm(text: TextInputs, classes: int) -> Network:
    """The mean of the word vectors."""
    mean = layers.GlobalAveragePooling1D()(text.word_vectors())
    return text.model(linear(mean, classes))


@register(objective="svm")
def lexicon(text: TextInputs, classes: int, reach: int = 3) -> Network:
    """A dictionary score. Labels teach it only which class lies where along that score."""
    score = LexiconScore(reach)(text.feature("lexicon"))
    return text.model(linear(keras.ops.arcsinh(score), classes))


def _bag_of_ngrams(text: TextInputs, feature: str, max_order: int, tf_idf: bool) -> Tensor:
    distinct_in_each_text = [
        np.unique(row[row > 0])
        for block in padded_blocks(text.corpus.features([feature]))
        for row in BagOfNgrams.keys_of(block[feature], max_order).numpy()
    ]
    keys, text_counts = np.unique(np.concatenate(distinct_in_each_text), return_counts=True)
    kept = np.sort(np.argsort(-text_counts, kind="stable")[:_MAX_NGRAMS])

    layer = BagOfNgrams(len(kept), max_order, sublinear=tf_idf)
    bag = layer(text.feature(feature))
    layer.keys.assign(keys[kept])
    if tf_idf:
        layer.idf.assign(1 + np.log((1 + len(distinct_in_each_text)) / (1 + text_counts[kept])))
    return bag
