"""What a result depends on, apart from its settings and data."""

import functools
import hashlib
import os
import platform
from importlib import metadata
from pathlib import Path
from typing import Any

_LIBRARIES = ("tensorflow", "keras", "gensim", "jieba", "opencc", "numpy", "scipy", "scikit-learn")
_PACKAGE = Path(__file__).parents[1]
_TRAINING_CODE = (
    "classifier.py",
    "data/labels.py",
    "data/metrics.py",
    "data/same_text.py",
    "data/splits.py",
    "data/texts.py",
    "studies/runs.py",
    "text/*",
    "embeddings/*",
    "layers/*",
    "models/*",
    "training/*",
    "presets/*/model.json",
)


@functools.cache
def environment() -> dict[str, Any]:
    """Editing a layer, or upgrading a library, changes this and so retires stored results."""
    code = hashlib.sha256()
    for path in sorted(path for pattern in _TRAINING_CODE for path in _PACKAGE.glob(pattern)):
        if path.is_file():
            code.update(path.read_bytes())
    return {
        "training_code_sha256": code.hexdigest(),
        "python": platform.python_version(),
        "libraries": {name: metadata.version(name) for name in _LIBRARIES},
        "machine": f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores",
    }
