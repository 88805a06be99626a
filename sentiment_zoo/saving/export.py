"""A SavedModel that takes raw text, in TF Serving's layout."""

import errno
import json
import os
from dataclasses import replace
from pathlib import Path

import numpy as np
import tensorflow as tf

from sentiment_zoo.atomic import DRAFT_PREFIX, copy_permissions, draft_folder, locked
from sentiment_zoo.data.labels import LabelSet
from sentiment_zoo.errors import InputError
from sentiment_zoo.models.scorer import Scorer
from sentiment_zoo.saving.warmup import write_warmup_request
from sentiment_zoo.text.chunks import TEXTS_SPEC, as_tensor, trace

_CLASSES_FILE = Path("assets.extra", "classes.json")
_WARMUP_FILE = Path("assets.extra", "tf_serving_warmup_requests")
_TOLERANCE = 1e-5

# Between them, they run every branch of the text path.
_SAMPLE_TEXTS = (
    "房间很干净，前台也热情，下次还会再来！",
    "等了1.5小时，@客服 没人理[泪] http://example.com 服務太差了，ＮＯＴ ok😡",
    "好",
    "",
)


def export(scorer: Scorer, destination: Path) -> Path:
    """Write to `destination` if its name is a version number, else to its next version."""
    scorer = replace(scorer, bfloat16=False)  # It may be served on any machine.
    is_named = destination.name.isdecimal()
    base = destination.parent if is_named else destination
    if base.is_file():
        raise InputError(f"Cannot export to {base}: it is a file.")
    with locked(base):
        version = destination if is_named else _next_version(base, scorer.labels.names)
        _export_as(scorer, version.resolve() if version.is_symlink() else version)
    return version


def _export_as(scorer: Scorer, version: Path) -> None:
    ours = (version / _CLASSES_FILE).is_file()
    if version.exists() and not ours and (version.is_file() or any(version.iterdir())):
        raise InputError(f"{version} exists and is not an export. Choose another folder.")

    with draft_folder(version.parent, shown_as=version) as drafts:
        draft = drafts / "new"
        try:
            _write(scorer, draft)
        except tf.errors.OpError as error:  # TensorFlow's own file system raises no OSError.
            raise OSError(f"Cannot write {version}: {_system_cause(error)}") from error
        _verify(scorer, draft)
        copy_permissions(version, draft)
        try:
            if version.exists():
                version.rename(drafts / "old")
            draft.rename(version)
        except BaseException:
            if (drafts / "old").exists() and not version.exists():
                (drafts / "old").rename(version)
            raise


def _system_cause(error: tf.errors.OpError) -> str:
    """TensorFlow puts the system's own words among paths and the names of ops."""
    causes = (os.strerror(number) for number in errno.errorcode)
    return max((cause for cause in causes if cause in error.message), key=len, default="it failed")


def _next_version(base: Path, classes: list[str]) -> Path:
    """A server moves to the next version unasked, so that must answer in the same classes."""
    names = [path.name for path in base.iterdir() if not path.name.startswith(DRAFT_PREFIX)]
    if names and not any((base / name / "saved_model.pb").is_file() for name in names):
        raise InputError(f"{base} holds other files and no export. Choose a new or empty folder.")
    versions = sorted((name for name in names if name.isdecimal()), key=int, reverse=True)
    following = base / str(int(versions[0]) + 1 if versions else 1)
    listings = (base / name / _CLASSES_FILE for name in versions)
    latest = next(filter(Path.is_file, listings), None)
    if latest and (served := latest.read_text("utf-8", "replace")) != _listing(classes):
        raise InputError(
            f"{base} serves the classes {served}, and this model's are {_listing(classes)}. "
            f"Choose another folder, or if its callers are ready, name the version: {following}."
        )
    return following


def _listing(classes: list[str]) -> str:
    return json.dumps(classes, ensure_ascii=False)


def _write(scorer: Scorer, folder: Path) -> None:
    def serve(text: tf.Tensor) -> dict[str, tf.Tensor]:
        probabilities = scorer.from_strings(text)
        return {"label": _label_names(probabilities, scorer.labels), "probabilities": probabilities}

    def list_classes() -> dict[str, tf.Tensor]:
        return {"classes": as_tensor(scorer.labels.names)}

    root = tf.Module()
    root.preprocessor = scorer.preprocessor
    root.weights = [weight.value for weight in scorer.network.model.variables]
    signatures = {
        "serving_default": trace(serve),
        "classes": tf.function(list_classes, autograph=False).get_concrete_function(),
    }
    tf.saved_model.save(root, str(folder), signatures)

    (folder / _CLASSES_FILE).parent.mkdir()
    (folder / _CLASSES_FILE).write_text(_listing(scorer.labels.names), "utf-8")
    write_warmup_request(folder / _WARMUP_FILE, "serving_default", TEXTS_SPEC.name, _SAMPLE_TEXTS)


def _label_names(probabilities: tf.Tensor, labels: LabelSet) -> tf.Tensor:
    """Each row's label; several are joined by commas."""
    names = as_tensor(labels.names)
    if not labels.multi_label:
        return tf.gather(names, tf.argmax(probabilities * labels.class_priorities, axis=1))
    chosen = tf.where(probabilities > labels.thresholds)
    return tf.strings.unsorted_segment_join(
        tf.gather(names, chosen[:, 1]), chosen[:, 0], tf.shape(probabilities)[0], separator=","
    )


def _verify(scorer: Scorer, folder: Path) -> None:
    """The export, given a whole batch, must agree with the model on each text alone."""
    tables = scorer.preprocessor.tables
    known = tables.words or tables.characters
    texts = [*_SAMPLE_TEXTS, *("".join(known[start:2000:7]) for start in range(7))]
    exported = tf.saved_model.load(str(folder))
    served = exported.signatures["serving_default"](text=as_tensor(texts))["probabilities"]
    expected = np.concatenate([scorer.probabilities([text]) for text in texts])
    if not (gap := np.abs(served - expected).max()) <= _TOLERANCE:
        raise InputError(
            f"Nothing was exported: its probabilities differ from the model's by {gap:.1e}. "
            "A layer that ignores the mask has this effect."
        )
