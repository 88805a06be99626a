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
from sentiment_zoo.models import Recipe
from sentiment_zoo.text import Corpus
from sentiment_zoo.training.augmentation import Augmenter
from sentiment_zoo.training.batches import Examples, as_dataset, plan_epoch
from sentiment_zoo.training.calibration import calibrate
from sentiment_zoo.training.checkpoint import Checkpoint
from sentiment_zoo.training.optimizer import LazyAdam
from sentiment_zoo.training.pooled_gradient import with_sparse_gradients
from sentiment_zoo.training.validation import validation_scores
from tests.samples import reviews, run_python


def examples_of(lengths):
    ids = tf.RaggedTensor.from_row_lengths(
        np.ones(sum(lengths), "int32"), np.array(lengths, "int32")
    )
    ones = np.ones((len(lengths), 2), "float32")
    return Examples({"words": ids}, ones, ones[:, 0], 0 * ones)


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
    plan = plan_epoch(examples_of(lengths), Recipe(), chance)
    assert sorted(np.concatenate(plan)) == list(range(len(lengths)))
    assert sum(len(rows) * lengths[rows].max() for rows in plan) < 1.15 * lengths.sum()


def test_a_device_with_no_row_gets_no_weight():
    batches = as_dataset(
        examples_of([2, 3, 4]),
        [np.array([0, 1]), np.array([2])],
        tf.distribute.InputContext(1, 0, 2),
    )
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
    classifier.model_.layers[-1].set_weights([np.ones(1), np.zeros(2)])
    # Epochs are scored before calibration.
    final = validation_scores(classifier.predict_proba(held_texts), targets, classifier.labels_)
    assert final["brier"] == pytest.approx(errors[0], abs=1e-5)


@pytest.mark.parametrize(("size", "dilation"), [(1, 1), (3, 1), (4, 1), (3, 2)])
def test_the_sparse_gradient_is_the_dense_one(size, dilation):
    ids = keras.Input((None,), dtype="int32")
    regions = sz.layers.RegionConv(6, size, dilation=dilation)(sz.layers.TokenEmbedding(9, 4)(ids))
    model = keras.Model(ids, sz.layers.MaskedMaxPooling()(regions))
    for weight in model.weights:
        weight.assign(np.random.default_rng(0).normal(size=weight.shape))
    batch = np.array([[2, 3, 4, 5, 6, 7, 8, 2], [3] * 8, [4, 2, 0, 0, 0, 0, 0, 0]])  # with ties

    def results(network):
        with tf.GradientTape() as tape:
            loss = tf.reduce_sum(network(batch) * np.arange(-2.0, 4.0, dtype="float32"))
        return [loss, *map(tf.convert_to_tensor, tape.gradient(loss, model.trainable_weights))]

    sparse = with_sparse_gradients(model)
    assert len(sparse.layers) < len(model.layers)
    for ours, dense in zip(results(sparse), results(model), strict=True):
        np.testing.assert_allclose(ours, dense, atol=1e-4)


def test_calibration_tames_an_overconfident_member_and_ignores_a_useless_one(trained):
    chance = np.random.default_rng(0)
    margins = chance.normal(0, 2, 5_000)
    targets = np.eye(2)[(chance.random(5_000) < 1 / (1 + np.exp(-margins))).astype(int)]
    members = np.stack([4 * margins, chance.normal(0, 2, 5_000)], axis=-1)
    logits = np.stack([0 * members, members], axis=1)
    shares = calibrate(logits, targets, np.zeros(2), trained("cnn")._predictor.saved.scorer).shares
    assert shares[0] == pytest.approx(0.25, abs=0.02)
    assert shares[1] < 0.08


def test_training_resumes_exactly_and_only_from_its_own_checkpoint(fit, trained, tmp_path, capsys):
    fit("cnn", max_epochs=2, checkpoint_dir=tmp_path)
    resumed = fit("cnn", checkpoint_dir=tmp_path, verbose=True)
    assert "Resuming after epoch 2" in capsys.readouterr().err
    for ours, unbroken in zip(resumed.model_.weights, trained("cnn").model_.weights, strict=True):
        np.testing.assert_array_equal(ours.numpy(), unbroken.numpy())
    fit("cnn", checkpoint_dir=tmp_path, verbose=True, learning_rate=0.01, max_epochs=1)
    assert "Resuming" not in capsys.readouterr().err


def test_a_run_stopped_within_an_epoch_resumes_exactly(fit, trained, tmp_path, monkeypatch):
    save = Checkpoint.save

    def save_and_stop(checkpoint, progress, descent):
        save(checkpoint, progress, descent)
        if progress.history and progress.steps_done > 10:
            raise KeyboardInterrupt

    with monkeypatch.context() as patched:
        patched.setattr("sentiment_zoo.training.checkpoint._SECONDS_BETWEEN_SAVES", 0)
        patched.setattr(Checkpoint, "save", save_and_stop)
        with pytest.raises(KeyboardInterrupt):
            fit("fasttext", checkpoint_dir=tmp_path)
    resumed, unbroken = fit("fasttext", checkpoint_dir=tmp_path), trained("fasttext")
    assert resumed.history_ == unbroken.history_


def test_an_edited_vector_file_starts_training_afresh(fit, tmp_path, caplog):
    caplog.set_level("INFO", "sentiment_zoo")
    settings = {"max_epochs": 1, "checkpoint_dir": tmp_path, "word_vectors": tmp_path / "vectors"}
    for last in ("1", "-1"):
        (tmp_path / "vectors").write_text(f"满意 1 0\n房间 0 0\n失望 0 {last}\n", "utf-8")
        fit("cnn", rows=reviews(20), **settings)
    assert "epoch 1" in caplog.text
    assert "Resuming" not in caplog.text


def test_a_recipe_declares_its_optimizer_and_schedule(fit, monkeypatch):
    monkeypatch.setattr("sentiment_zoo.models.registry._architectures", {})
    schedules = []

    def plain_descent(schedule):
        schedules.append(schedule)
        return keras.optimizers.SGD(schedule)

    recipe = {"learning_rate": 1.0, "warm_up": 0.2, "decay": True, "max_epochs": 2, "batch_size": 4}
    sz.models.register(optimizer=plain_descent, **recipe)(sz.models.fasttext)
    classifier = fit("fasttext", rows=reviews(20), max_epochs=None)
    rates = [float(schedules[0](step)) for step in (0, 1, 2, 9)]
    assert (len(classifier.history_), rates) == (2, pytest.approx([0.25, 0.75, 0.9375, 0.0625]))


def test_xla_sees_few_shapes_however_lengths_vary():
    chance = np.random.default_rng(0)
    examples = examples_of(chance.integers(1, 250, 2_000))
    plan = plan_epoch(examples, Recipe(), chance)

    def shapes(few):
        batches = list(as_dataset(examples, plan, tf.distribute.InputContext(), few))
        assert sum(batch.weights.numpy().sum() for batch in batches) == 2_000
        return {tuple(batch.block["words"].shape) for batch in batches}

    assert len(shapes(few=True)) <= 8 < 25 < len(shapes(few=False))


def test_xla_compiles_once_for_each_of_those_shapes(tmp_path):
    script = """
import sentiment_zoo as sz
from tests.samples import reviews
texts, labels = reviews(400)
texts = ["周末 " * (row % 40) + text for row, text in enumerate(texts)]
model = sz.SentimentClassifier("cnn", max_epochs=3, jit_compile=True, mixed_precision=True)
print(model.fit(texts, labels).score(texts, labels), {w.dtype for w in model.model_.weights})
"""
    result = run_python("-c", script, XLA_FLAGS=f"--xla_dump_to={tmp_path}")
    accuracy, types = result.stdout.split()
    assert (float(accuracy) > 0.9, types) == (True, "{'float32'}")
    assert 1 <= len(list(tmp_path.glob("*before_optimizations.txt"))) <= 5  # in 135 steps


def test_xla_names_the_layer_that_it_cannot_compile(fit):
    with pytest.raises(sz.InputError, match="Recurrent"):
        fit("lstm", jit_compile=True)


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
from sentiment_zoo import SentimentClassifier
import tensorflow as tf
from sentiment_zoo.training.devices import strategy_for
from tests.samples import reviews

cpu = tf.config.list_physical_devices("CPU")[0]
tf.config.set_logical_device_configuration(cpu, [tf.config.LogicalDeviceConfiguration()] * 2)
devices = ["CPU:0", "CPU:1"]
scores = []
for arch, options in [("separable_cnn", {}), ("ddccnn", {"kernel_sizes": [3]})]:
    # Batches of five split unevenly, and the last leaves one device with nothing.
    model = SentimentClassifier(arch, options=options, batch_size=5, devices=devices)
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
