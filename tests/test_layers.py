import itertools

import keras
import numpy as np
import pytest
import tensorflow as tf
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.feature_extraction.text import TfidfVectorizer

from sentiment_zoo import layers

random = np.random.default_rng(0)


def relu(values):
    return np.maximum(values, 0)


def randomized(layer, inputs):
    layer(inputs)
    layer.set_weights([random.normal(size=weight.shape) for weight in layer.weights])
    return layer


def embedded(ids):
    return layers.TokenEmbedding(20, 4)(ids)


def first_channel(vectors):
    return vectors[..., :1]


# Each goes from ids to a layer's output.
USES = {
    "AttentionPooling": lambda ids: layers.AttentionPooling(3)(embedded(ids)),
    "BagOfNgrams": lambda ids: keras.layers.Dense(2)(layers.BagOfNgrams(1, max_order=2)(ids)),
    "BertEncoder": lambda ids: layers.BertEncoder(20, 4, 2, 2, 8, window=4)(ids),
    "DynamicKMaxPooling": lambda ids: layers.DynamicKMaxPooling(2)(embedded(ids)),
    "DynamicKMaxPooling capped": lambda ids: keras.layers.Flatten()(
        layers.DynamicKMaxPooling(2, max_k=3)(embedded(ids))
    ),
    "ExtendedFeatures": lambda ids: layers.ExtendedFeatures(3)(
        [embedded(ids), ids % 5, keras.ops.one_hot(ids, 4)]
    ),
    "GatedConvBlock": lambda ids: layers.GatedConvBlock(2)(embedded(ids)),
    "HashedBigramEmbedding": lambda ids: layers.HashedBigramEmbedding(50, 4)(ids),
    "LexiconScore": lambda ids: layers.LexiconScore()(keras.ops.one_hot(ids - 1, 4)),
    "MaskedMaxPooling": lambda ids: layers.MaskedMaxPooling()(embedded(ids)),
    "NgramLogits": lambda ids: layers.NgramLogits(2, bits=6)(ids),
    "NgramLogits many": lambda ids: layers.NgramLogits(40, bits=6)(ids),
    "Recurrent LSTM": lambda ids: layers.Recurrent("lstm", 3, bidirectional=True)(embedded(ids)),
    "RegionConv dilated": lambda ids: layers.RegionConv(5, dilation=3)(embedded(ids)),
    "Vote": lambda ids: layers.Vote()([layers.NgramLogits(2, bits=4)(ids) for _ in range(2)]),
    "Recurrent": lambda ids: layers.Recurrent("gru", 3, bidirectional=True)(embedded(ids)),
    "RegionConv": lambda ids: layers.RegionConv(5, 4)(embedded(ids)),
    "RegionConv per channel": lambda ids: layers.RegionConv(8, per_channel=True)(embedded(ids)),
    "SentimentAttention": lambda ids: layers.SentimentAttention()(
        [embedded(ids), first_channel(embedded(ids))]
    ),
    "TokenEmbedding": embedded,
    "WordCPOSEmbedding": lambda ids: layers.WordCPOSEmbedding(20, 4, 2)([ids, ids % 5]),
    "WordEmbeddingConv": lambda ids: layers.WordEmbeddingConv(5)(embedded(ids)),
}


def test_the_contract_covers_every_layer():
    assert {name.split()[0] for name in USES} == set(layers.__all__)


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize("name", USES)
def test_a_layer_ignores_padding_and_survives_saving(name, tmp_path):
    ids = keras.Input((None,), dtype="int32")
    outputs = USES[name](ids)
    if len(outputs.shape) == 3:  # The mean shows whether the mask was passed on.
        outputs = keras.layers.GlobalAveragePooling1D()(outputs)
    model = keras.Model(ids, outputs)
    for weight in model.trainable_weights:
        weight.assign(random.normal(size=weight.shape))
    model.save(tmp_path / "model.keras")

    text = [3, 1, 7, 2, 1]
    alone = model(np.array([text]))
    padded = keras.models.load_model(tmp_path / "model.keras")(np.array([text + [0] * 4, [5] * 9]))
    assert np.any(alone)
    np.testing.assert_allclose(padded[:1], alone, atol=1e-5)


def test_the_papers_layers_train_in_a_stock_keras_model():
    ids = random.integers(2, 10, (64, 6))
    ids[:, 4:] = 0
    ids[::2, 1] = 1
    model = keras.Sequential(
        [
            keras.layers.Embedding(10, 8, mask_zero=True),
            layers.WordEmbeddingConv(8),
            layers.RegionConv(8, 2),
            layers.DynamicKMaxPooling(2),
            layers.MaskedMaxPooling(),
            keras.layers.Dense(1, "sigmoid"),
        ]
    )
    model.compile(keras.optimizers.Adam(0.05), "binary_crossentropy")
    losses = model.fit(ids, ids[:, 1] == 1, epochs=25, verbose=0).history["loss"]
    assert losses[-1] < losses[0] / 4


def test_ngram_logits_of_many_classes_are_those_of_few():
    ids = random.integers(0, 9, (3, 7))
    many, few = randomized(layers.NgramLogits(20, bits=5), ids), layers.NgramLogits(2, bits=5)
    few(ids)
    few.set_weights([weight[..., :2] for weight in many.get_weights()])
    np.testing.assert_allclose(many(ids)[:, :2], few(ids), atol=1e-5)


def test_word_embedding_conv_is_equation_9():
    x = random.normal(size=(1, 6, 4)).astype("float32")
    layer = randomized(layers.WordEmbeddingConv(3), x)
    z1, g1 = layer.get_weights()
    expected = [[relu(z1[:, t] @ word + g1[t]) for t in range(3)] for word in x[0]]
    np.testing.assert_allclose(layer(x)[0], expected, atol=1e-5)


@pytest.mark.parametrize("width", [1, 2, 3, 4])
@pytest.mark.parametrize("per_channel", [False, True])
def test_region_conv_is_equation_3_or_11(width, per_channel):
    f1 = random.normal(size=(1, 7, 3)).astype("float32")
    layer = randomized(layers.RegionConv(3, width, per_channel), f1)
    z2, g2 = layer.get_weights()

    def feature(window, s):
        return relu(
            g2[s] + (z2[:, s, 0] @ window[:, s] if per_channel else np.sum(z2[..., s] * window))
        )

    # The paper's windows lie wholly inside the text; the layer adds those that overhang its ends.
    windows = [f1[0, i : i + width] for i in range(7 - width + 1)]
    inside = layer(f1)[0, (width - 1) // 2 :][: len(windows)]
    np.testing.assert_allclose(
        inside, [[feature(w, s) for s in range(3)] for w in windows], atol=1e-5
    )


@pytest.mark.parametrize(
    ("length", "height", "k"), [(7, 2, 3), (7, 3, 2), (7, 4, 1), (6, 2, 3), (6, 3, 2)]
)
def test_k_has_the_papers_worked_values_however_long_the_padding(length, height, k):
    mask = np.arange(20)[None] < length
    pooled = layers.DynamicKMaxPooling(height)(np.ones((1, 20, 1), "float32"), mask=mask)
    assert np.count_nonzero(pooled) == k


@given(
    st.lists(st.tuples(st.integers(-4, 4), st.booleans()), min_size=1, max_size=12),
    st.integers(1, 4),
    st.none() | st.integers(1, 5),
)
def test_k_max_keeps_the_largest_in_order_and_sends_gradients_only_there(steps, height, max_k):
    values, mask = map(np.array, zip(*steps, strict=True))
    real = np.flatnonzero(mask)
    k = min(max(1, len(real) // height), max_k or len(real))
    kept = np.sort(real[np.argsort(-values[real], kind="stable")[:k]])

    inputs = tf.constant(values[None, :, None], tf.float32)
    with tf.GradientTape() as tape:
        tape.watch(inputs)
        pooled = layers.DynamicKMaxPooling(height, max_k)(inputs, mask=mask[None])[0, :, 0]
        total = tf.reduce_sum(pooled * np.arange(1, len(pooled) + 1))
    expected_gradient = np.zeros(len(values))
    expected_gradient[kept] = np.arange(1, len(kept) + 1)
    assert pooled.numpy().tolist() == [*values[kept], *[0] * (len(pooled) - len(kept))]
    np.testing.assert_array_equal(tape.gradient(total, inputs)[0, :, 0], expected_gradient)


def test_word_cpos_uses_a_known_pair_and_backs_off_otherwise():
    layer = layers.WordCPOSEmbedding(10, 2, pair_count=1, bins=4)
    ids, parts = (
        np.array([[5, 6, 7, 8, 0], [5, 6, 0, 0, 0]]),
        np.array([[1, 1, 1, 2, 1], [1, 2, 1, 1, 1]]),
    )
    layer([ids, parts])
    layer.pair_keys.assign([5 * 5 + 3])  # word 5, in a text that is three quarters nouns
    layer.pair_offsets.assign([[10, 20]])
    word = layer.table.numpy()[5]
    np.testing.assert_allclose(
        layer([ids, parts])[:, 0], [word + np.array([10, 20]), word], atol=1e-5
    )


def test_bag_of_ngrams_is_scikit_learns_tf_idf():
    texts = ["abcab", "bcc", "a"]
    oracle = TfidfVectorizer(analyzer="char", ngram_range=(1, 3), sublinear_tf=True).fit(texts)

    def ids_of(text):
        return [ord(letter) for letter in text] + [0] * (5 - len(text))

    keys = np.array(
        [
            np.max(layers.BagOfNgrams.keys_of([ids_of(gram)], 3))
            for gram in oracle.get_feature_names_out()
        ]
    )
    order = np.argsort(keys)
    layer = layers.BagOfNgrams(len(keys), max_order=3, sublinear=True)
    layer.build((None, None))
    layer.set_weights([keys[order], oracle.idf_[order]])
    texts.append("cxa")
    ours = tf.sparse.to_dense(tf.sparse.reorder(layer(np.array(list(map(ids_of, texts))))))
    np.testing.assert_allclose(ours, oracle.transform(texts).toarray()[:, order], atol=1e-6)


BILSTM = randomized(layers.Recurrent("lstm", 3, True), np.ones((1, 2, 4), "float32"))


@given(st.lists(st.booleans(), min_size=6, max_size=6).filter(any))
@settings(max_examples=12)
def test_the_fused_lstm_is_kerass_under_any_mask(mask):
    inputs, mask = random.normal(size=(2, 6, 4)).astype("float32"), np.array([mask, [True] * 6])
    inputs = tf.Variable(inputs)

    def in_keras(inputs, mask):
        forwards, backwards = (reader(inputs, mask=mask) for reader in BILSTM.readers)
        return tf.concat([forwards, backwards[:, ::-1]], -1)

    def states_and_gradients(layer):
        with tf.GradientTape() as tape:
            states = layer(tf.identity(inputs), mask=mask)[mask]
        slopes = tape.gradient(states, [inputs, *(one.value for one in BILSTM.trainable_weights)])
        return [states, *map(tf.convert_to_tensor, slopes)]

    for found, expected in zip(*map(states_and_gradients, [BILSTM, in_keras]), strict=True):
        np.testing.assert_allclose(found, expected, atol=1e-5)


def test_ngram_hashes_fill_their_buckets_evenly():
    layer = layers.NgramLogits(1, max_order=3, bits=16)
    ids = np.array(list(itertools.product(range(2, 42), repeat=3)))
    with tf.GradientTape() as tape:
        logits = layer(ids)
    used = len(np.unique(tape.gradient(logits, layer.kernel.value).indices))
    assert used > 0.95 * 2**16 * (1 - np.exp(-len(ids) / 2**16))


GOOD, NOT, VERY, COMMA, OTHER = (
    [1, 0, 0, 0],
    [0, 0, 1, 0],
    [0, np.log(2), 0, 0],
    [0, 0, 0, 1],
    [0] * 4,
)


@pytest.mark.parametrize(
    ("words", "score"),
    [
        ([VERY, GOOD], 2),
        ([NOT, VERY, GOOD], -2),
        ([NOT, NOT, GOOD], 1),
        ([NOT, COMMA, GOOD], 1),
        ([NOT, GOOD, GOOD], 0),
        ([NOT, OTHER, OTHER, OTHER, GOOD], 1),
    ],
)
def test_lexicon_score_applies_modifiers_within_their_reach(words, score):
    assert layers.LexiconScore()(np.array([words], "float32")).numpy() == pytest.approx(score)


@pytest.mark.parametrize(
    ("make", "argument"),
    [
        (lambda: layers.RegionConv(0), "filters"),
        (lambda: layers.RegionConv(5, per_channel=True)(np.ones((1, 2, 3))), "filters"),
        (lambda: layers.DynamicKMaxPooling(1.5), "kernel_size"),
        (lambda: layers.Recurrent("elman", 3), "cell"),
        (lambda: layers.TokenEmbedding(5, 5, token_dropout=1), "token_dropout"),
    ],
)
def test_a_bad_argument_is_named(make, argument):
    with pytest.raises(ValueError, match=f"`{argument}`"):
        make()
