"""The model folder, and the SavedModel."""

from sentiment_zoo.saving.export import export
from sentiment_zoo.saving.folder import check_destination, read_folder, write_folder

__all__ = ["check_destination", "export", "read_folder", "write_folder"]
