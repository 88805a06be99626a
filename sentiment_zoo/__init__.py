"""Chinese sentiment analysis in Keras, from raw text to a SavedModel."""

import importlib
import os
from typing import TYPE_CHECKING, Any

from sentiment_zoo.quiet_import import import_tensorflow

__version__ = "0.3.0"

# These are read once, on import. Threads and kernels are left to TensorFlow and to the user.
os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
os.environ.setdefault("KERAS_BACKEND", "tensorflow")

if TYPE_CHECKING:
    from sentiment_zoo import data, layers, models
    from sentiment_zoo.classifier import SentimentClassifier, load
    from sentiment_zoo.errors import InputError
    from sentiment_zoo.models import list_architectures
    from sentiment_zoo.text import segment

__all__ = [
    "InputError",
    "SentimentClassifier",
    "data",
    "layers",
    "list_architectures",
    "load",
    "models",
    "segment",
]

_HOMES = {
    "InputError": "errors",
    "SentimentClassifier": "classifier",
    "list_architectures": "models",
    "load": "classifier",
    "segment": "text",
}


def __getattr__(name: str) -> Any:
    """Import on first use, so that `--help` does not wait for TensorFlow."""
    if name in __all__ and name not in ("InputError", "data"):
        import_tensorflow()
    if name in _HOMES:
        return getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)
    if name in __all__:
        return importlib.import_module(f"{__name__}.{name}")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
