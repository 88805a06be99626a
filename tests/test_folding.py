import keras
import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

import sentiment_zoo as sz
from sentiment_zoo.models.folding import for_inference
from sentiment_zoo.models.token_convolution import TokenConvolution
from sentiment_zoo.training.pooled_gradient import with_sparse_gradients
from tests.samples import reviews

TEXTS = reviews(8, seed=3)[0]


def test_word_filters_are_applied_once_a_distinct_word_and_keep_the_logits(trained):
    classifier = trained("separable_cnn")
    block = {name: ids.to_tensor() for name, ids in classifier.preprocessor_.encode(TEXTS).items()}
    fast = for_inference(classifier.model_)
    assert not any(isinstance(layer, sz.layers.WordEmbeddingConv) for layer in fast.layers)
    np.testing.assert_allclose(fast(block), classifier.model_(block), atol=1e-4)


def test_changed_weights_reach_both_predict_and_save(model_folder, tmp_path):
    classifier = sz.load(model_folder)
    before = classifier.predict_proba(TEXTS)
    for weight in classifier.model_.trainable_weights:
        weight.assign(weight * 0.5)
    classifier.save(tmp_path)
    after = classifier.predict_proba(TEXTS)
    assert np.abs(after - before).max() > 0.05
    np.testing.assert_allclose(sz.load(tmp_path).predict_proba(TEXTS), after, atol=1e-6)


def test_a_convolution_with_a_second_reader_keeps_its_dense_gradient():
    ids = keras.Input((None,), dtype="int32")
    regions = sz.layers.RegionConv(3)(sz.layers.TokenEmbedding(9, 4)(ids))
    model = keras.Model(ids, [regions, sz.layers.MaskedMaxPooling()(regions)])
    assert set(with_sparse_gradients(model).layers[1:]) == set(model.layers[1:])


@given(
    kernel_size=st.integers(1, 5),
    dilation=st.integers(1, 3),
    steps=st.integers(1, 9),
    own_mask=st.booleans(),
)
@settings(max_examples=20)
def test_a_convolution_by_token_equals_the_plain_one(kernel_size, dilation, steps, own_mask):
    ids = keras.Input((None,), dtype="int32")
    convolution = sz.layers.RegionConv(3, kernel_size, dilation=dilation)
    mask = {"mask": keras.ops.not_equal(ids, 2)} if own_mask else {}
    regions = convolution(sz.layers.TokenEmbedding(5, 4)(ids), **mask)
    model = keras.Model(ids, [regions, sz.layers.MaskedMaxPooling()(regions)])
    chance = np.random.default_rng(0)
    for weight in model.trainable_weights:
        weight.assign(chance.normal(size=weight.shape))

    folded, block = for_inference(model), chance.integers(5, size=(6, steps))
    assert any(isinstance(layer, TokenConvolution) for layer in folded.layers) != own_mask
    for found, expected in zip(folded(block), model(block), strict=True):
        np.testing.assert_allclose(found, expected, atol=1e-5)


def test_a_shared_convolution_and_masks_of_ones_own_survive_merging():
    ids = keras.Input((None,), dtype="int32")
    shared, mask = sz.layers.RegionConv(3), keras.ops.greater(ids, 2)
    vectors = [sz.layers.TokenEmbedding(5, 4)(ids) for _ in range(2)]
    outputs = [
        *map(shared, vectors),
        sz.layers.RegionConv(3)(vectors[0], mask),
        sz.layers.MaskedMaxPooling()(sz.layers.RegionConv(9)(vectors[1]), mask=mask),
    ]
    model, block = keras.Model(ids, outputs), np.array([[1, 4, 2, 1, 2, 0]])
    for merged in (for_inference(model), with_sparse_gradients(model)):
        for found, expected in zip(merged(block), model(block), strict=True):
            np.testing.assert_allclose(found, expected, atol=1e-6)
