"""Writing so that an interruption, a full disk or a second writer leaves a whole result."""

import os
import re
import secrets
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

DRAFT_PREFIX = ".draft-"
CHECKPOINT_NAME = "training-checkpoint.npz"

_DRAFT_NAME = re.compile(rf"{re.escape(DRAFT_PREFIX)}[0-9a-f]{{16}}")


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Wait until no other process or thread is changing the folder, and keep them out."""
    folder.mkdir(parents=True, exist_ok=True)
    with _holding(folder / f"{DRAFT_PREFIX}folder.lock"):
        yield


@contextmanager
def draft_folder(parent: Path, shown_as: Path | None = None) -> Iterator[Path]:
    """Scratch space from which things can be moved into `parent` in one step.

    An error in writing there names `shown_as`, or else `parent`: the user knows nothing of drafts.
    """
    parent.mkdir(parents=True, exist_ok=True)
    _remove_abandoned_drafts(parent)
    folder = parent / f"{DRAFT_PREFIX}{secrets.token_hex(8)}"
    try:
        with _holding(_lock_of(folder)):
            try:
                folder.mkdir()  # On Windows, what is made in `tempfile`'s folders stays private.
                yield folder
            finally:
                shutil.rmtree(folder, ignore_errors=True)
    except OSError as error:
        if error.errno and (not error.filename or folder.name in str(error.filename)):
            error.filename = str(shown_as or parent)
        raise


def publish(draft: Path, path: Path) -> None:
    """Move a finished file into place, once it is safely on the disk."""
    with draft.open("r+b") as file:
        os.fsync(file.fileno())
    copy_permissions(path, draft)
    draft.replace(path)


@contextmanager
def replacing_file(path: Path) -> Iterator[Path]:
    """A path to write to, which becomes `path`, or what that links to, if the block ends well."""
    target = Path(os.path.realpath(path))
    with draft_folder(target.parent, shown_as=path) as folder:
        draft = folder / path.name
        if target.exists():  # A private file's draft is never open to others.
            draft.touch(stat.S_IRUSR | stat.S_IWUSR)
        yield draft
        publish(draft, target)


def copy_permissions(old: Path, new: Path) -> None:
    """Give `new` the mode of `old`, if that exists, and its owner and group where allowed."""
    if not old.exists():
        return
    status = old.stat()
    if hasattr(os, "chown"):
        with suppress(OSError):
            os.chown(new, -1, status.st_gid)
            os.chown(new, status.st_uid, -1)
    shutil.copymode(old, new)


def _remove_abandoned_drafts(parent: Path) -> None:
    """A draft's lock is held for as long as its writer lives."""
    for folder in parent.glob(f"{DRAFT_PREFIX}*"):
        if _DRAFT_NAME.fullmatch(folder.name):
            with suppress(OSError), _holding(_lock_of(folder), wait=False):
                shutil.rmtree(folder)


def _lock_of(draft: Path) -> Path:
    return draft.with_name(f"{draft.name}.lock")


@contextmanager
def _holding(lock: Path, wait: bool = True) -> Iterator[None]:
    """Hold a lock file, and leave none behind."""
    with FileLock(lock, blocking=wait):
        try:
            yield
        finally:
            # A waiter that then gets the removed file tries again. On Windows, filelock removes it.
            with suppress(OSError):
                lock.unlink()
