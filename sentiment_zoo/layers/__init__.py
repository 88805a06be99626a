"""Serialisable, mask-aware Keras layers. They work in any Keras model on TensorFlow."""

from sentiment_zoo.layers.attention_pooling import AttentionPooling
from sentiment_zoo.layers.bag_of_ngrams import BagOfNgrams
from sentiment_zoo.layers.bert_encoder import BertEncoder
from sentiment_zoo.layers.dynamic_k_max_pooling import DynamicKMaxPooling
from sentiment_zoo.layers.extended_features import ExtendedFeatures
from sentiment_zoo.layers.gated_conv_block import GatedConvBlock
from sentiment_zoo.layers.hashed_bigram_embedding import HashedBigramEmbedding
from sentiment_zoo.layers.lexicon_score import LexiconScore
from sentiment_zoo.layers.masked_max_pooling import MaskedMaxPooling
from sentiment_zoo.layers.ngram_logits import NgramLogits
from sentiment_zoo.layers.recurrent import Recurrent
from sentiment_zoo.layers.region_conv import RegionConv
from sentiment_zoo.layers.sentiment_attention import SentimentAttention
from sentiment_zoo.layers.token_embedding import TokenEmbedding
from sentiment_zoo.layers.vote import Vote
from sentiment_zoo.layers.word_cpos_embedding import WordCPOSEmbedding
from sentiment_zoo.layers.word_embedding_conv import WordEmbeddingConv

__all__ = [
    "AttentionPooling",
    "BagOfNgrams",
    "BertEncoder",
    "DynamicKMaxPooling",
    "ExtendedFeatures",
    "GatedConvBlock",
    "HashedBigramEmbedding",
    "LexiconScore",
    "MaskedMaxPooling",
    "NgramLogits",
    "Recurrent",
    "RegionConv",
    "SentimentAttention",
    "TokenEmbedding",
    "Vote",
    "WordCPOSEmbedding",
    "WordEmbeddingConv",
]
