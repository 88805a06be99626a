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


def pass_rates(probabilities: np.ndarray, part: str = "test") -> dict[str, float]:
    """Return the share of cases passed, by kind and then for `"all"`.

    `probabilities` has a row for each of `TEXTS`, with the columns negative and positive, or
    negative, neutral and positive. A case passes if its class is the most probable of them all.
    A model of two classes is not given the neutral cases.
    """
    has_neutral = probabilities.shape[1] == 3
    classes = np.array(
        ["negative", "neutral", "positive"] if has_neutral else ["negative", "positive"]
    )
    answers = dict(zip(TEXTS, classes[probabilities.argmax(axis=1)], strict=True))
    leanings = dict(zip(TEXTS, probabilities[:, -1] - probabilities[:, 0], strict=True))

    def outcomes(cases: Mapping[str, list]) -> list[bool]:
        return [
            *(answers[text] == name for name in classes for text in cases.get(name, ())),
            *(leanings[less] < leanings[more] for less, more in cases.get("ordered", ())),
        ]

    passed = {kind: outcomes(cases) for kind, cases in _SUITE[part].items()}
    passed["all"] = [outcome for kind in passed.values() for outcome in kind]
    return {kind: float(np.mean(results)) for kind, results in passed.items() if results}
