"""A SavedModel that takes raw text, in TF Serving's layout."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import tensorflow as tf

from sentiment_zoo.atomic import DRAFT_PREFIX, draft_folder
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
    version = destination if destination.name.isdecimal() else _next_version(destination)
    ours = (version / _CLASSES_FILE).is_file()
    if version.exists() and not ours and (version.is_file() or any(version.iterdir())):
        raise InputError(f"{version} exists and is not an export. Choose another folder.")

    with draft_folder(version.parent) as drafts:
        draft = drafts / "new"
        _write(scorer, draft)
        _verify(scorer, draft)
        if version.exists():
            version.rename(drafts / "old")
        try:
            draft.rename(version)
        except BaseException:
            if (drafts / "old").exists():
                (drafts / "old").rename(version)
            raise
    return version


def _next_version(base: Path) -> Path:
    if base.is_file():
        raise InputError(f"Cannot export to {base}: it is a file.")
    names = [path.name for path in base.iterdir()] if base.exists() else []
    versions = [int(name) for name in names if name.isdecimal()]
    has_export = any((base / name / "saved_model.pb").is_file() for name in names)
    if not has_export and not all(name.startswith(DRAFT_PREFIX) for name in names):
        raise InputError(f"{base} holds other files and no export. Choose a new or empty folder.")
    return base / str(max(versions, default=0) + 1)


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
    (folder / _CLASSES_FILE).write_text(
        json.dumps(scorer.labels.names, ensure_ascii=False), "utf-8"
    )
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
