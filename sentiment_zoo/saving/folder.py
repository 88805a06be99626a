"""The model folder: a manifest, the network, text tables and fingerprints. No pickle, no code.

The data files are named after their sha256, and the manifest that names them is replaced
last and in one step. So saving over a model leaves either the old one or the new one, whole.
Savers take turns, since each removes the files that its own manifest does not name.
"""

import hashlib
import json
import os
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import keras
import numpy as np

from sentiment_zoo import __version__
from sentiment_zoo.atomic import (
    CHECKPOINT_NAME,
    DRAFT_PREFIX,
    copy_permissions,
    draft_folder,
    locked,
    publish,
    replacing_file,
)
from sentiment_zoo.data.labels import LabelSet, class_array
from sentiment_zoo.errors import InputError
from sentiment_zoo.files.archives import check_unpacked_size
from sentiment_zoo.models import Network
from sentiment_zoo.models.scorer import Scorer
from sentiment_zoo.saving.migration import migrated
from sentiment_zoo.text import TextPreprocessor
from sentiment_zoo.text.tables import TextTables

FORMAT = "sentiment-zoo model"
FORMAT_VERSION = 3
MAX_UNPACKED_BYTES = 4_000_000_000

_MANIFEST = "model.json"
_PART = re.compile(r"(?:network|text|rows)-([0-9a-f]{16})\.(?:keras|np[yz])")


class Saved(NamedTuple):
    scorer: Scorer
    record: dict[str, Any]  # whatever else should come back, as JSON
    seen_rows: np.ndarray | None  # fingerprints of the training rows; format 1 has none


def check_destination(folder: Path) -> None:
    """Refuse anything but a new folder, an empty one, or a model folder."""
    nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    if not nearest.is_dir():
        raise InputError(f"Cannot save a model in {folder}: {nearest} is a file.")
    if not os.access(nearest, os.W_OK):
        raise InputError(f"Cannot save a model in {folder}: {nearest} is not writable.")
    if folder.exists() and not (holds_model(folder) or all(map(_is_ours, folder.iterdir()))):
        raise InputError(f"{folder} holds other files and no model. Choose a new or empty folder.")


def _is_ours(path: Path) -> bool:
    """What interrupted training or saving left behind, or TensorBoard logs."""
    leftovers = (DRAFT_PREFIX, CHECKPOINT_NAME, "events.out.tfevents")
    if _PART.fullmatch(path.name) or path.name.startswith(leftovers):
        return True
    return path.is_dir() and all(map(_is_ours, path.iterdir()))


def write_folder(folder: Path, saved: Saved, compress: bool = False) -> None:
    """Only weights that have been rounded gain from `compress`."""
    check_destination(folder)
    classes = saved.scorer.labels.classes.tolist()
    if odd := [label for label in classes if type(label) not in (str, int, float, bool)]:
        raise InputError(
            f"Only strings, numbers and booleans can be saved as labels, not {odd[0]!r}."
        )
    with locked(folder):
        _write(folder, saved, compress)


def _write(folder: Path, saved: Saved, compress: bool) -> None:
    scorer, record, seen_rows = saved
    with draft_folder(folder) as drafts:
        network, text = drafts / "network.keras", drafts / "text.npz"
        scorer.network.model.save(network)
        if compress:
            _deflate(network)
        _load_network(network)  # Better to hear of a Lambda or an unregistered layer now.
        scorer.preprocessor.tables.write(text)
        if seen_rows is not None:
            np.save(drafts / "rows.npy", seen_rows)
        parts = sorted(drafts.iterdir())
        files = {path.stem: f"{path.stem}-{_digest(path)}{path.suffix}" for path in parts}
        for path in parts:
            copy_permissions(folder / _MANIFEST, path)
            publish(path, folder / files[path.stem])

    manifest = {
        "format": FORMAT,
        "format_version": FORMAT_VERSION,
        "saved_by": __version__,
        "files": files,
        "classes": scorer.labels.classes.tolist(),
        "label_form": scorer.labels.form,
        "priorities": scorer.labels.priorities,
        "columns": scorer.columns,
        "objective": scorer.objective,
        "parts": scorer.network.declaration(),
        "features": scorer.preprocessor.features,
        "han_only": scorer.preprocessor.han_only,
        "record": record,
    }
    with replacing_file(folder / _MANIFEST) as draft:
        draft.write_text(
            json.dumps(manifest, ensure_ascii=False, indent=2, default=_plain), "utf-8"
        )
    for path in folder.iterdir():
        if _PART.fullmatch(path.name) and path.name not in files.values():
            path.unlink()


def read_folder(folder: Path) -> Saved:
    with _manifest_of(folder) as manifest:
        text, network = (_checked(folder, manifest["files"][part]) for part in ("text", "network"))
        model = _load_network(network)
        if manifest["format_version"] < FORMAT_VERSION:
            manifest, model = migrated(manifest, model)
        scorer = Scorer(
            TextPreprocessor(manifest["features"], TextTables.read(text), manifest["han_only"]),
            Network.from_declaration(model, manifest["parts"]),
            LabelSet(
                class_array(manifest["classes"]), manifest["label_form"], manifest["priorities"]
            ),
            manifest["objective"],
            manifest["columns"],
        )
        if len(scorer.columns or range(model.output.shape[-1])) != len(scorer.labels.classes):
            raise InputError(f"{folder} is damaged: {_MANIFEST} lists the wrong number of classes.")
        return Saved(scorer, dict(manifest["record"]), read_seen_rows(folder))


def read_seen_rows(folder: Path) -> np.ndarray | None:
    with _manifest_of(folder) as manifest:
        name = dict(manifest["files"]).get("rows")
        return np.load(_checked(folder, name), allow_pickle=False) if name else None


def holds_model(folder: Path) -> bool:
    has_manifest = (folder / _MANIFEST).is_file()
    return has_manifest and any(_PART.fullmatch(path.name) for path in folder.iterdir())


@contextmanager
def _manifest_of(folder: Path) -> Iterator[dict[str, Any]]:
    """Whatever goes wrong in following it is reported as damage."""
    if not folder.is_dir():
        raise InputError(f"There is no model folder at {folder}.")
    if not (folder / _MANIFEST).is_file():
        raise InputError(
            f"{folder} is not a model folder, or is incomplete: it has no {_MANIFEST}."
        )
    try:
        manifest = json.loads((folder / _MANIFEST).read_text("utf-8-sig"))
        if manifest["format_version"] > FORMAT_VERSION:
            raise InputError(
                f"{folder} has format version {manifest['format_version']}, and this sentiment-zoo "
                f"reads up to {FORMAT_VERSION}. Upgrade sentiment-zoo."
            )
        yield manifest
    except InputError:
        raise
    except (ValueError, KeyError, TypeError, zipfile.BadZipFile) as error:
        raise InputError(f"{folder} is damaged: {_MANIFEST} cannot be read ({error!r}).") from error


def _checked(folder: Path, name: str) -> Path:
    part = _PART.fullmatch(name)
    if not part or not (folder / name).is_file():
        raise InputError(f"{folder} is incomplete: {name} is missing.")
    if _digest(folder / name) != part[1]:
        raise InputError(f"{folder} is damaged: {name} does not match its checksum.")
    if name.endswith((".keras", ".npz")):
        check_unpacked_size(folder / name, MAX_UNPACKED_BYTES)
    return folder / name


def _load_network(path: Path) -> keras.Model:
    try:
        return keras.saving.load_model(path.absolute(), compile=False, safe_mode=True)
    except (ValueError, TypeError) as error:
        cause = re.search(r"Could not locate \w+ '[^']+'|`Lambda`", str(error))
        raise InputError(
            f"The network cannot be loaded ({cause[0] if cause else type(error).__name__}). "
            "A model folder holds no code: use no Lambda layer, and import your own layers, "
            "registered with keras.saving.register_keras_serializable, before loading."
        ) from error


def _deflate(path: Path) -> None:
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]


def _plain(value: Any) -> Any:
    """For JSON: NumPy's numbers as Python's, and anything else, such as a path, as a string."""
    return value.tolist() if hasattr(value, "tolist") else str(value)
