"""The model folder, and the SavedModel."""

from sentiment_zoo.saving.export import export
from sentiment_zoo.saving.folder import (
    Saved,
    check_destination,
    holds_model,
    read_folder,
    read_seen_rows,
    write_folder,
)
from sentiment_zoo.saving.presets import PRESETS_FOLDER, list_presets, locate

__all__ = [
    "PRESETS_FOLDER",
    "Saved",
    "check_destination",
    "export",
    "holds_model",
    "list_presets",
    "locate",
    "read_folder",
    "read_seen_rows",
    "write_folder",
]
