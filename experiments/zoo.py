"""Every architecture, trained with its defaults on ChnSentiCorp's standard split, and kept."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import sentiment_zoo as sz
from sentiment_zoo.studies import Entry

from . import protocols
from .launch import study


def trained_models(names: Iterable[str] | None = None) -> dict[str, Path]:
    """Return these architectures' folders, by default those of all but `bert`.

    They are trained on the first call, which takes a while. `make bert` trains and scores that one.
    """
    entries = [Entry(name) for name in names or sz.list_architectures() if name != "bert"]
    kept = replace(study(protocols.benchmark("chnsenticorp"), entries), seeds=1, keep_models=True)
    kept.run()
    return {entry.name: kept.model_folder(entry, seed=0) for entry in entries}
