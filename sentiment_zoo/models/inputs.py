"""What a factory builds on: the features of a text, and embeddings for them."""

import keras

from sentiment_zoo.embeddings import Word2VecSettings, WordVectors
from sentiment_zoo.layers import TokenEmbedding, WordCPOSEmbedding
from sentiment_zoo.layers.common import Tensor
from sentiment_zoo.models.network import Member, Network
from sentiment_zoo.text import Corpus, TextPreprocessor
from sentiment_zoo.text.preprocessor import FEATURE_SPECS
from sentiment_zoo.text.word_pieces import PieceVocabulary

_WORD2VEC = Word2VecSettings()

# The vectors' mean length. Adam's steps have a fixed size, so it sets how fast they are unlearned.
_SCALE = 2.0


class TextInputs:
    """Hands a factory its inputs. A feature that it never asks for is never computed."""

    def __init__(self, corpus: Corpus, vectors: WordVectors) -> None:
        self.corpus = corpus
        self._vectors = vectors
        self._inputs: dict[str, Tensor] = {}
        self._pieces: PieceVocabulary | None = None

    def feature(self, name: str) -> Tensor:
        """`"words"`, `"characters"` or `"parts_of_speech"` as integers, or `"lexicon"`."""
        if name not in self._inputs:
            shape, dtype = FEATURE_SPECS[name]
            self._inputs[name] = keras.Input((None, *shape), dtype=dtype, name=name)
        return self._inputs[name]

    def pieces(self, vocabulary: PieceVocabulary) -> Tensor:
        """Return the ids of a pretrained model's WordPiece tokens."""
        self._pieces = vocabulary
        return self.feature("pieces")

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
            name: The layer's.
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
        layer.table.assign(self._vectors.of_characters(word2vec) * _SCALE)
        return vectors

    def model(self, *members: Member | Tensor) -> Network:
        """Return the network from the features asked for to the vote of these members.

        A bare tensor of logits is a member that declares no head.
        """
        declared = [
            member if isinstance(member, Member) else Member(f"member_{number}", member)
            for number, member in enumerate(members, 1)
        ]
        return Network.of(self._inputs, declared)

    def preprocessor(self) -> TextPreprocessor:
        """Return the tokeniser that computes the features asked for."""
        return self.corpus.preprocessor(sorted(self._inputs), self._pieces)
