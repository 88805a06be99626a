import json
import re
import shutil
import zipfile
from concurrent.futures import ThreadPoolExecutor

import keras
import numpy as np
import pytest
import tensorflow as tf
from google.protobuf.empty_pb2 import Empty
from google.protobuf.unknown_fields import UnknownFieldSet

import sentiment_zoo as sz
from sentiment_zoo.models import registry
from tests.samples import ROOT, reviews, start_python

TEXTS = reviews(8, seed=3)[0]


@pytest.fixture
def folder(model_folder, tmp_path):
    return shutil.copytree(model_folder, tmp_path / "model")


def edit_manifest(folder, **changes):
    path = folder / "model.json"
    path.write_text(json.dumps(json.loads(path.read_text("utf-8")) | changes))


def test_a_folder_holds_only_json_and_arrays(folder):
    assert sorted(path.suffix for path in folder.iterdir()) == [".json", ".keras", ".npy", ".npz"]
    with zipfile.ZipFile(next(folder.glob("*.keras"))) as network:
        assert sorted(network.namelist()) == ["config.json", "metadata.json", "model.weights.h5"]


@pytest.mark.parametrize(
    "saved", sorted((ROOT / "tests/model_folders").glob("*/")), ids=lambda path: path.name
)
def test_folders_of_every_released_format_still_open(saved):
    expected = json.loads((saved / "expected.json").read_text("utf-8"))
    np.testing.assert_allclose(
        sz.load(saved).predict_proba(list(expected)), list(expected.values()), atol=1e-5
    )


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (shutil.rmtree, "no model folder"),
        (lambda folder: (folder / "model.json").unlink(), "has no model.json"),
        (lambda folder: (folder / "model.json").write_text("{"), "model.json cannot be read"),
        (lambda folder: next(folder.glob("*.npz")).unlink(), "npz is missing"),
        (lambda folder: next(folder.glob("*.keras")).write_bytes(b"PK"), "checksum"),
        (lambda folder: edit_manifest(folder, format_version=99), "version 99.*Upgrade"),
        (lambda folder: edit_manifest(folder, classes=["a"]), "number of classes"),
    ],
)
def test_a_damaged_folder_is_explained_in_one_line(folder, damage, message):
    damage(folder)
    with pytest.raises(sz.InputError, match=message) as refusal:
        sz.load(folder)
    assert "\n" not in str(refusal.value)


def test_a_format_1_model_can_be_saved_again_and_admits_not_knowing_its_rows(tmp_path):
    sz.load(ROOT / "tests/model_folders/format-1").save(tmp_path)
    assert sz.load(tmp_path).trained_on(TEXTS) is None


def test_a_folder_that_unpacks_too_far_is_refused(folder, monkeypatch):
    monkeypatch.setattr("sentiment_zoo.saving.folder.MAX_UNPACKED_BYTES", 1_000_000)
    with pytest.raises(sz.InputError, match="the limit is 1 MB"):
        sz.load(folder)


def test_saving_over_a_model_replaces_it_and_keeps_other_files(trained, folder):
    (folder / "notes.txt").write_text("mine")
    trained("bow_svm").save(folder)
    assert sz.load(folder).arch == "bow_svm"
    assert sorted(path.suffix for path in folder.iterdir()) == [
        ".json",
        ".keras",
        ".npy",
        ".npz",
        ".txt",
    ]


@pytest.mark.parametrize("writes_that_succeed", range(4))
def test_a_failed_save_leaves_the_old_model(trained, folder, monkeypatch, writes_that_succeed):
    allowed = iter(range(writes_that_succeed))

    def sync(_):
        if next(allowed, None) is None:
            raise OSError("No space left on device")

    monkeypatch.setattr("os.fsync", sync)
    with pytest.raises(OSError, match="No space"):
        trained("bow_svm").save(folder)
    np.testing.assert_allclose(
        sz.load(folder).predict_proba(TEXTS), trained("separable_cnn").predict_proba(TEXTS)
    )


@pytest.mark.parametrize(("method", "name"), [("save", "a"), ("export", "a"), ("export", "1")])
def test_someone_elses_folder_is_left_alone(trained, tmp_path, method, name):
    (tmp_path / name).mkdir()
    (tmp_path / name / "model.json").write_text("thesis")
    with pytest.raises(sz.InputError, match="Choose"):
        getattr(trained("bow_svm"), method)(tmp_path / name)
    assert [path.read_text() for path in (tmp_path / name).iterdir()] == ["thesis"]


def test_a_model_that_holds_code_is_not_saved(fit, tmp_path, monkeypatch):
    monkeypatch.setattr(registry, "_architectures", {})

    @sz.models.register(objective="svm")
    def with_code(text, classes):
        total = keras.layers.Lambda(lambda x: x[:, :, 0] @ (x[0, :, :1] * 0 + 1), output_shape=(1,))
        return text.model(
            sz.models.Member.of("main", total(text.feature("lexicon")), keras.layers.Dense(classes))
        )

    with pytest.raises(sz.InputError, match="Lambda"):
        fit("with_code").save(tmp_path)
    assert not list(tmp_path.iterdir())


@pytest.fixture(scope="module")
def export(trained, tmp_path_factory):
    return trained("separable_cnn").export(tmp_path_factory.mktemp("导出") / "7")


def test_the_export_names_its_classes_and_serves_concurrent_callers(trained, export):
    model = tf.saved_model.load(export)
    assert model.signatures["classes"]()["classes"].numpy().tolist() == [b"negative", b"positive"]

    def labels(count):
        served = model.signatures["serving_default"](text=tf.constant(TEXTS[:count], tf.string))
        return [label.decode() for label in served["label"].numpy()]

    counts = list(range(len(TEXTS))) * 8
    expected = trained("separable_cnn").predict(TEXTS).tolist()
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(labels, counts)) == [expected[:count] for count in counts]


def test_the_warm_up_request_is_a_prediction_log(export):
    (record,) = tf.data.TFRecordDataset(str(export / "assets.extra/tf_serving_warmup_requests"))

    def field(message, number):
        fields = UnknownFieldSet(Empty.FromString(message))
        return next(found.data for found in fields if found.field_number == number)

    request = field(field(record.numpy(), 6), 1)
    assert field(field(request, 1), 3) == b"serving_default"
    assert field(field(request, 2), 1) == b"text"
    assert "好".encode() in tf.io.parse_tensor(field(field(request, 2), 2), tf.string).numpy()


def test_exports_take_the_next_version_or_replace_their_own(trained, tmp_path):
    classifier = trained("lexicon")
    written = [classifier.export(path) for path in (tmp_path / "3", tmp_path, tmp_path / "3")]
    assert [path.name for path in written] == ["3", "4", "3"]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["3", "4"]


def test_other_classes_join_a_served_folder_only_under_a_named_version(trained, export, tmp_path):
    shutil.copytree(export, tmp_path / "7")
    (tmp_path / "7/assets.extra/classes.json").write_text('["ham", "spam"]')
    with pytest.raises(sz.InputError, match=r'"ham", "spam".*name the version: .*8'):
        trained("lexicon").export(tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["7"]
    assert trained("lexicon").export(tmp_path / "8").is_dir()


TAKE_ORDERS = """
import resource, sys
import sentiment_zoo as sz
from sentiment_zoo.cli import plain_errors

model = sz.load(sys.argv[1])
print("ready", flush=True)
for order in sys.stdin:
    method, limit, folder = order.strip().split(" ", 2)
    resource.setrlimit(resource.RLIMIT_FSIZE, (int(limit), -1))
    try:
        with plain_errors():
            print(getattr(model, method)(folder), flush=True)
    except SystemExit as exit:
        print(exit.code, flush=True)
"""


def test_two_processes_take_turns_and_a_full_disk_gets_one_line(trained, tmp_path):
    archs = ["lexicon", "bow_svm"]
    for arch in archs:
        trained(arch).save(tmp_path / arch)
    one, other = (start_python("-c", TAKE_ORDERS, tmp_path / arch) for arch in archs)

    def order(method, folder, processes, most_bytes=-1):
        for process in processes:
            print(method, most_bytes, tmp_path / folder, file=process.stdin, flush=True)
        return sorted(process.stdout.readline().strip() for process in processes)

    with one, other:
        assert one.stdout.readline() == other.stdout.readline() == "ready\n"
        for _ in range(3):
            assert order("save", "model", [one, other]) == ["None", "None"]
            assert sz.load(tmp_path / "model").arch in archs
        versions = [str(tmp_path / "serving" / number) for number in "12"]
        assert order("export", "serving", [one, other]) == versions
        for method, folder in [("save", "model"), ("export", "serving")]:
            (answer,) = order(method, folder, [one], most_bytes=1_000)
            assert re.fullmatch(f"Error: .*{folder}(/3)?: File too large", answer)
        assert one.communicate() == ("", "")
    assert sorted(map(str, (tmp_path / "serving").iterdir())) == versions
    assert sz.load(tmp_path / "model").arch in archs


def test_saving_over_a_private_model_keeps_it_private(trained, folder):
    for path in folder.iterdir():
        path.chmod(0o600)
    trained("bow_svm").save(folder)
    assert {path.stat().st_mode & 0o777 for path in folder.iterdir()} == {0o600}


def test_an_export_that_disagrees_with_the_model_is_not_written(trained, tmp_path, monkeypatch):
    monkeypatch.setattr(
        "sentiment_zoo.models.scorer.Scorer.from_strings",
        lambda self, texts: self.link(-self._logits_of(texts)),
    )
    classifier = trained("separable_cnn")
    with pytest.raises(sz.InputError, match="Nothing was exported"):
        classifier.export(tmp_path)
    assert not list(tmp_path.iterdir())
