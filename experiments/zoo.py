"""Every architecture, trained with its defaults on ChnSentiCorp's standard split, and kept."""

from dataclasses import replace
from pathlib import Path

import sentiment_zoo as sz
from sentiment_zoo.studies import Entry

from . import protocols
from .launch import study


def trained_models() -> dict[str, Path]:
    """Their folders. They are trained on the first call, which takes a while."""
    entries = [Entry(name) for name in sz.list_architectures()]
    kept = replace(study(protocols.benchmark("chnsenticorp"), entries), seeds=1, keep_models=True)
    kept.run()
    return {entry.name: kept.model_folder(entry, seed=0) for entry in entries}
