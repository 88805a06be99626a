import json
import random

import keras
import numpy as np
import pytest
import tensorflow as tf
from hypothesis import given
from hypothesis import strategies as st
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

import sentiment_zoo as sz
from sentiment_zoo.data.splits import hold_out
from sentiment_zoo.embeddings import Word2VecSettings
from sentiment_zoo.text import Corpus
from sentiment_zoo.training.augmentation import Augmenter
from sentiment_zoo.training.batches import Examples, as_dataset, plan_epoch
from sentiment_zoo.training.optimizer import LazyAdam
from sentiment_zoo.training.validation import validation_scores
from tests.samples import reviews, run_python


def examples_of(lengths):
    ids = tf.RaggedTensor.from_row_lengths(
        np.ones(sum(lengths), "int32"), np.array(lengths, "int32")
    )
    return Examples(
        {"words": ids}, np.ones((len(lengths), 2), "float32"), np.ones(len(lengths), "float32")
    )


@given(st.lists(st.tuples(st.integers(0, 30), st.integers(0, 2)), min_size=1), st.floats(0, 0.9))
def test_a_split_keeps_repeats_together_and_leaves_every_class_a_row(rows, fraction):
    groups = np.array([group for group, _ in rows])
    labels = groups % 3
    held = hold_out(np.eye(3)[labels], fraction, seed=0, groups=groups)
    assert not set(groups[held]) & set(groups[~held])
    assert set(labels[~held]) == set(labels)


def test_a_split_of_sorted_rows_is_stratified():
    labels = np.repeat([0, 1], [900, 100])
    assert np.bincount(labels[hold_out(np.eye(2)[labels], 0.1, seed=0)]).tolist() == [90, 10]


def test_validation_rows_reach_no_vocabulary():
    texts, labels = reviews(200)
    data = sz.SentimentClassifier().prepare(
        [f"{text} w{row}" for row, text in enumerate(texts)], labels
    )
    marks = {
        part: {text.split()[-1] for text in getattr(data, part).texts}
        for part in ("train", "validation")
    }
    assert len(marks["validation"]) == 20
    assert marks["train"] <= set(data.corpus.words)
    assert not marks["validation"] & set(data.corpus.words)


def test_batches_hold_every_row_once_with_little_padding():
    chance = np.random.default_rng(0)
    lengths = np.append(chance.lognormal(4, 0.7, 5_000).astype(int) + 1, 100_000)
    plan = plan_epoch(examples_of(lengths), 64, chance)
    assert sorted(np.concatenate(plan)) == list(range(len(lengths)))
    assert sum(len(rows) * lengths[rows].max() for rows in plan) < 1.15 * lengths.sum()


def test_a_device_with_no_row_gets_no_weight():
    batches = as_dataset(examples_of([2, 3, 4]), [np.array([0, 1]), np.array([2])], replicas=2)
    assert [batch.weights.numpy().tolist() for batch in batches] == [[1], [1], [1], [0]]


def test_lazy_adam_is_adam_on_the_rows_that_are_touched():
    tables = [keras.Variable(np.ones((3, 2), "float32")) for _ in range(3)]
    optimizers = [keras.optimizers.Adam(0.1), LazyAdam(0.1), LazyAdam(0.1)]
    for step in range(3):
        sparse = tf.IndexedSlices(
            tf.constant([[1.0, -2], [3, step], [2, 2]]), tf.constant([0, 2, 0]), tf.constant([3, 2])
        )
        dense = tf.convert_to_tensor(sparse)
        for optimizer, gradient, table in zip(
            optimizers, [dense, dense, sparse], tables, strict=True
        ):
            optimizer.apply([gradient], [table])
    assert tables[0][0, 0] < 0.8
    np.testing.assert_allclose(tables[1].numpy(), tables[0].numpy(), atol=1e-5)
    np.testing.assert_allclose(tables[2].numpy(), tables[0].numpy(), atol=1e-5)


@pytest.mark.filterwarnings("ignore:The model is no better")
def test_early_stopping_restores_the_best_epoch():
    texts, labels = reviews(200)
    held_texts, held_labels = reviews(40, seed=1)
    opposite = held_labels[::-1]  # so the better it learns, the worse it validates
    classifier = sz.SentimentClassifier("cnn", patience=2, verbose=False)
    classifier.fit(texts, labels, validation_data=(held_texts, opposite))

    errors = [epoch["brier"] for epoch in classifier.history_]
    assert len(errors) == 3
    assert errors[0] < errors[-1]
    targets = classifier.labels_.encode([[label] for label in opposite])
    final = validation_scores(
        classifier.predict_proba(held_texts), Examples({}, targets, None), classifier.labels_
    )
    assert final["brier"] == pytest.approx(errors[0], abs=1e-5)


def test_seeds_differ_and_leave_the_callers_random_state_alone(trained, fit):
    state = random.getstate()
    other = fit("fasttext", seed=1)
    assert random.getstate() == state
    assert not np.allclose(other.predict_proba("房间"), trained("fasttext").predict_proba("房间"))


def test_tensorboard_reads_the_logs(fit, tmp_path):
    classifier = fit("fasttext", log_dir=tmp_path)
    events = EventAccumulator(str(tmp_path)).Reload().Tensors("validation/accuracy")
    assert {event.step: tf.make_ndarray(event.tensor_proto) for event in events} == {
        epoch: pytest.approx(scores["accuracy"])
        for epoch, scores in enumerate(classifier.history_, 1)
    }


TWO_DEVICES = """
import json
import sentiment_zoo as sz
import tensorflow as tf
from sentiment_zoo.training.devices import strategy_for
from tests.samples import reviews

cpu = tf.config.list_physical_devices("CPU")[0]
tf.config.set_logical_device_configuration(cpu, [tf.config.LogicalDeviceConfiguration()] * 2)
devices = ["CPU:0", "CPU:1"]
scores = []
for arch, options in [("separable_cnn", {}), ("ddccnn", {"kernel_sizes": [3]})]:
    # Batches of five split unevenly, and the last leaves one device with nothing.
    model = sz.SentimentClassifier(arch, options=options, batch_size=5, devices=devices)
    model.set_params(max_epochs=3, verbose=False)
    scores.append(model.fit(*reviews(201), reviews(20, seed=1)).score(*reviews(100, seed=2)))
print(json.dumps([strategy_for(devices).num_replicas_in_sync, min(scores)]))
"""


def test_training_on_two_devices_is_right_and_quiet():
    result = run_python("-c", TWO_DEVICES)
    assert result.stderr == ""
    replicas, accuracy = json.loads(result.stdout)
    assert replicas == 2
    assert accuracy > 0.9


@pytest.mark.parametrize("devices", [99, ["GPU:99"]])
def test_missing_devices_are_an_error(fit, devices):
    with pytest.raises(sz.InputError, match="TensorFlow sees"):
        fit("cnn", devices=devices)


def test_56_layers_train_through_the_identity_path(fit):
    small = {"block_filters": 8, "filters": 8, "kernel_sizes": [3], "extended_channel": False}
    classifier = fit(
        "ddccnn", options={"depth": 56, **small}, batch_size=16, max_epochs=8, learning_rate=0.01
    )
    assert sum(isinstance(layer, sz.layers.RegionConv) for layer in classifier.model_.layers) == 56
    assert classifier.score(*reviews(100, seed=2)) > 0.85


def test_augmentation_alters_words_phrases_and_sentences():
    corpus = Corpus(reviews(200)[0])
    data = sz.SentimentClassifier().prepare(*reviews(200))
    augmenter = Augmenter(data.corpus, data.vectors.get(Word2VecSettings()).table, seed=0)

    replaced = set(augmenter.replace_words(["失望"] * 200))
    assert len(replaced) == 2
    assert all(corpus.lexicon.polarity[word] < 0 for word in replaced)
    assert "".join(augmenter.drop_phrase("甲,乙,丙,")) in {"甲,乙,", "甲,丙,", "乙,丙,"}
    assert {"".join(augmenter.shuffle_sentences("甲,乙。丙!")) for _ in range(20)} == {
        "甲,乙。丙!",
        "丙!甲,乙。",
    }
    assert len(augmenter.copies()) == len(data.train.texts)
