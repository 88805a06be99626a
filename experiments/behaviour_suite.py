"""The cases in `behaviours.toml`, and how many of them a model gets right."""

import tomllib
from collections.abc import Mapping
from pathlib import Path

import numpy as np

_SUITE = tomllib.loads(Path(__file__).with_name("behaviours.toml").read_text("utf-8"))

TEXTS = sorted(
    {
        str(text)
        for part in _SUITE.values()
        for kind in part.values()
        for cases in kind.values()
        for text in np.ravel(cases)
    }
)


def pass_rates(positive_chances: np.ndarray, part: str = "test") -> dict[str, float]:
    """By kind, and then for `"all"`, given each of `TEXTS`'s probability of being positive."""
    chances = dict(zip(TEXTS, positive_chances, strict=True))

    def outcomes(cases: Mapping[str, list]) -> list[bool]:
        return [
            *(chances[text] < 0.5 for text in cases.get("negative", ())),
            *(chances[text] > 0.5 for text in cases.get("positive", ())),
            *(chances[less] < chances[more] for less, more in cases.get("ordered", ())),
        ]

    passed = {kind: outcomes(cases) for kind, cases in _SUITE[part].items()}
    passed["all"] = [outcome for kind in passed.values() for outcome in kind]
    return {kind: float(np.mean(results)) for kind, results in passed.items()}
