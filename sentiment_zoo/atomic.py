"""Writing so that an interruption or a full disk leaves what was there before."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

DRAFT_PREFIX = ".draft-"
CHECKPOINT_NAME = "training-checkpoint.npz"


@contextmanager
def draft_folder(parent: Path) -> Iterator[Path]:
    """Scratch space from which things can be moved into `parent` in one step."""
    parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=DRAFT_PREFIX, dir=parent) as folder:
        yield Path(folder)


def publish(draft: Path, path: Path) -> None:
    """Move a finished file into place, once it is safely on the disk."""
    with draft.open("r+b") as file:
        os.fsync(file.fileno())
    draft.replace(path)


@contextmanager
def replacing_file(path: Path) -> Iterator[Path]:
    """A path to write to, which becomes `path` if the block ends well."""
    with draft_folder(path.parent) as folder:
        yield folder / path.name
        publish(folder / path.name, path)
