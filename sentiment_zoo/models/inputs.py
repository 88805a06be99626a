"""What a factory builds on: the features of a text, and embeddings for them."""

import keras

from sentiment_zoo.embeddings import Word2VecSettings, WordVectors
from sentiment_zoo.layers import TokenEmbedding, WordCPOSEmbedding
from sentiment_zoo.layers.common import Tensor
from sentiment_zoo.text import Corpus
from sentiment_zoo.text.preprocessor import FEATURE_SPECS

_WORD2VEC = Word2VecSettings()

# The vectors' mean length. Adam's steps have a fixed size, so it sets how fast they are unlearned.
_SCALE = 2.0


class TextInputs:
    """Hands a factory its inputs. A feature that it never asks for is never computed."""

    def __init__(
        self, corpus: Corpus, vectors: WordVectors, start: keras.Model | None = None
    ) -> None:
        """`start` is the model whose weights the new one is going to inherit."""
        self._inherited = {layer.name: layer for layer in start.layers} if start else {}
        self.corpus = corpus
        self._vectors = vectors
        self._inputs: dict[str, Tensor] = {}

    def feature(self, name: str) -> Tensor:
        """`"words"`, `"characters"` or `"parts_of_speech"` as integers, or `"lexicon"`."""
        if name not in self._inputs:
            shape, dtype = FEATURE_SPECS[name]
            self._inputs[name] = keras.Input((None, *shape), dtype=dtype, name=name)
        return self._inputs[name]

    def word_vectors(
        self,
        word2vec: Word2VecSettings = _WORD2VEC,
        scene_factor: bool = False,
        cpos_bins: int | None = None,
        cpos_weight: float = 1.0,
        word_dropout: float = 0.25,
        name: str | None = None,
    ) -> Tensor:
        """Masked vectors, `(batch, words, width)`, that start from word2vec and go on learning.

        Args:
            word2vec: The vectors' width, and how they are trained.
            scene_factor: Blend CBOW and skip-gram, where the default is skip-gram alone.
            cpos_bins: Use Word-CPOS vectors, with the shares rounded to this many steps.
            cpos_weight: 1 starts a pair at its own vector, and 0 at its word's.
            word_dropout: The share of words read as unknown during training.
            name: The layer's. A model inherits weights from layers of the same name.
        """
        table, pairs = self._vectors.get(word2vec, scene_factor, cpos_bins)
        id_count, width = table.shape
        if pairs is None:
            layer = TokenEmbedding(id_count, width, token_dropout=word_dropout, name=name)
            vectors = layer(self.feature("words"))
        else:
            layer = WordCPOSEmbedding(
                id_count, width, len(pairs.keys), pairs.bins, token_dropout=word_dropout, name=name
            )
            vectors = layer([self.feature("words"), self.feature("parts_of_speech")])
            layer.pair_keys.assign(pairs.keys)
            layer.pair_offsets.assign(pairs.offsets * cpos_weight * _SCALE)
        layer.table.assign(table * _SCALE)
        return vectors

    def character_vectors(
        self, word2vec: Word2VecSettings = _WORD2VEC, dropout: float = 0.1, name: str = "character"
    ) -> Tensor:
        """Like `word_vectors`, with an entry per character."""
        layer = TokenEmbedding(self.corpus.character_id_count, word2vec.width, dropout, name=name)
        vectors = layer(self.feature("characters"))
        # A trained model knows nearly every character, so word2vec would add next to nothing.
        inherited = getattr(self._inherited.get(name), "width", None) == word2vec.width
        if inherited and not self._vectors.pretrained:
            layer.table.assign(keras.ops.zeros(layer.table.shape))
        else:
            layer.table.assign(self._vectors.of_characters(word2vec) * _SCALE)
        return vectors

    def model(self, logits: Tensor) -> keras.Model:
        """The model from the features asked for to these logits."""
        return keras.Model(self._inputs, logits)
