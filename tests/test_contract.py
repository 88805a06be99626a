"""What every architecture in the registry promises."""

import json

import numpy as np
import pytest
from tensorflow.core.protobuf.saved_model_pb2 import SavedModel
from tensorflow.python.framework import kernels

import sentiment_zoo as sz
from tests.samples import reviews, run_python

pytestmark = pytest.mark.xdist_group("contract")  # one worker, which trains each model once
every_architecture = pytest.mark.parametrize("arch", sz.list_architectures())

BEYOND_XLA = {"bert", "bilstm", "jbnn", "lscnn", "lstm"}
TEXTS = ["好", "", " ", "😀", "房间不错[泪] OK", "\n", "早餐很糟糕，" * 800, *reviews(6, seed=1)[0]]

RELOAD = """
import json, sys
import sentiment_zoo as sz
texts = json.load(open(sys.argv[1]))
print(json.dumps([sz.load(folder).predict_proba(texts).tolist() for folder in sys.argv[2:]]))
"""

SERVE = """
import json, sys
import tensorflow as tf
texts = tf.constant(json.load(open(sys.argv[1])))
results = []
for folder in sys.argv[2:]:
    model = tf.saved_model.load(folder)
    serve = model.signatures["serving_default"]
    assert serve(text=tf.constant([], tf.string))["probabilities"].shape == (0, 2)
    for odd in ([b"", b""], [b"\\xff\\xfe\\xe5\\xa5", b"a\\0b", "\\U0002000b\\U0010ffff".encode()]):
        total = tf.reduce_sum(serve(text=tf.constant(odd))["probabilities"])
        assert abs(total - len(odd)) < 1e-4
    results.append(serve(text=texts)["probabilities"].numpy().tolist())
assert not any(name.startswith(("sentiment_zoo", "jieba")) for name in sys.modules)
print(json.dumps(results))
"""


def answers_in_a_new_process(script, folders, tmp_path):
    (tmp_path / "texts.json").write_text(json.dumps(TEXTS))
    result = run_python("-c", script, tmp_path / "texts.json", *folders.values())
    assert result.returncode == 0, result.stderr
    return dict(zip(folders, json.loads(result.stdout), strict=True))


@pytest.fixture(scope="module")
def reloaded(trained, tmp_path_factory):
    root = tmp_path_factory.mktemp("saved")
    for arch in sz.list_architectures():
        trained(arch).save(root / arch)
    moved = {arch: (root / arch).rename(root / f"moved {arch}") for arch in sz.list_architectures()}
    return answers_in_a_new_process(RELOAD, moved, root)


@pytest.fixture(scope="module")
def exports(trained, tmp_path_factory):
    root = tmp_path_factory.mktemp("exports")
    return {arch: trained(arch).export(root / arch) for arch in sz.list_architectures()}


@pytest.fixture(scope="module")
def served(exports, tmp_path_factory):
    return answers_in_a_new_process(SERVE, exports, tmp_path_factory.mktemp("texts"))


@every_architecture
def test_it_learns(trained, arch):
    assert trained(arch).score(*reviews(100, seed=2)) > 0.85


@every_architecture
def test_probabilities_do_not_depend_on_the_batch(trained, arch):
    together = trained(arch).predict_proba(TEXTS)
    alone = np.concatenate([trained(arch).predict_proba(text) for text in TEXTS])
    np.testing.assert_allclose(together, alone, atol=1e-5)
    np.testing.assert_allclose(together.sum(axis=1), 1, atol=1e-5)


@every_architecture
def test_no_texts_and_only_empty_texts(trained, arch):
    assert trained(arch).predict_proba([]).shape == (0, 2)
    assert np.isfinite(trained(arch).predict_proba(["", None, float("nan")])).all()


@every_architecture
def test_an_explanation_points_at_the_verdict(trained, arch):
    text = "昨天刚到，ＯＫ 房間，糟糕。"
    explanation = trained(arch).explain(text)
    assert explanation.label == "negative"
    assert max(explanation, key=lambda span: span.contribution).text == "糟糕"
    assert all(text[span.start : span.end] == span.text for span in explanation)


@every_architecture
def test_one_seed_gives_one_model(trained, fit, arch):
    for first, second in zip(trained(arch).model_.weights, fit(arch).model_.weights, strict=True):
        np.testing.assert_array_equal(first.numpy(), second.numpy())


@every_architecture
def test_it_trains_with_every_switch_on(fit, arch, tmp_path):
    switches = {"max_epochs": 1, "han_only": True, "mixed_precision": True, "jit_compile": True}
    switches |= {"devices": ["CPU:0"], "checkpoint_dir": tmp_path, "log_dir": tmp_path}
    texts, labels = reviews(16)
    labels.sort()  # A preset would get the true ones right, and be kept as it is.
    data = ([text[-6:] for text in texts], labels)  # of one length, so that XLA compiles once

    def train(**changes):
        return fit(arch, rows=data, batch_size=16, **switches | changes)

    if arch in BEYOND_XLA:
        with pytest.raises(sz.InputError, match="XLA cannot compile"):
            train()
    classifier = train(jit_compile=arch not in BEYOND_XLA)
    assert all(np.isfinite(epoch["loss"]) for epoch in classifier.history_)
    assert all(np.isfinite(weight).all() for weight in classifier.model_.get_weights())
    assert not [weight for weight in classifier.model_.weights if "16" in weight.dtype]


@every_architecture
def test_a_moved_folder_reloads_in_a_new_process(trained, reloaded, arch):
    np.testing.assert_allclose(reloaded[arch], trained(arch).predict_proba(TEXTS), atol=1e-5)


@every_architecture
def test_the_export_needs_only_tensorflow(trained, served, arch):
    np.testing.assert_allclose(served[arch], trained(arch).predict_proba(TEXTS), atol=1e-5)


@every_architecture
def test_every_exported_op_runs_on_a_cpu_without_python(exports, arch):
    (graph,) = SavedModel.FromString((exports[arch] / "saved_model.pb").read_bytes()).meta_graphs
    ops = {op.name for op in graph.meta_info_def.stripped_op_list.op}
    assert "UnicodeDecode" in ops
    assert not [op for op in ops if "PyFunc" in op or "Cudnn" in op or "Xla" in op]
    for op in ops:
        devices = {
            kernel.device_type for kernel in kernels.get_registered_kernels_for_op(op).kernel
        }
        assert devices & {"CPU", "DEFAULT"}, op
