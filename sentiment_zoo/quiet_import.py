"""Importing TensorFlow without its announcements."""

import os
import sys


def import_tensorflow() -> None:
    """Import TensorFlow, which announces oneDNN straight to standard error at any log level."""
    if "tensorflow" in sys.modules or os.environ.get("TF_CPP_MIN_LOG_LEVEL") != "3":
        return
    if sys.stderr is None:  # as under pythonw
        return
    sys.stderr.flush()
    standard_error = os.dup(2)
    try:
        with open(os.devnull, "wb") as nowhere:  # noqa: PTH123
            os.dup2(nowhere.fileno(), 2)
        import tensorflow  # noqa: F401
    finally:
        os.dup2(standard_error, 2)
        os.close(standard_error)
