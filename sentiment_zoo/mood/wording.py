"""A report's sentences, in the reader's language."""

import functools
import re
import tomllib
from collections import Counter
from collections.abc import Sequence
from importlib import resources
from typing import Any

_TOPICS_NAMED = 3
_LEAST_OF_THE_FIRST = (
    0.2  # A topic is named beside the first only if it has this share of its texts.
)


@functools.cache
def phrases(language: str) -> dict[str, Any]:
    """Return one language's table from `wording.toml`."""
    return tomllib.loads((resources.files(__package__) / "wording.toml").read_text("utf-8"))[
        language
    ]


def language_of(texts: Sequence[str]) -> str:
    chinese = sum(bool(re.search("[\u4e00-\u9fff]", text)) for text in texts)
    return "zh" if 2 * chinese >= len(texts) else "en"


def class_name(name: str, language: str) -> str:
    """Translate the presets' classes, and leave a user's own as they are."""
    return phrases(language)["classes"].get(name, name)


def percent(share: float) -> str:
    return f"{share:.1%}" if 0 < share < 0.0995 else f"{share:.0%}"


def summary_of(report: dict[str, Any]) -> list[str]:
    """Say what the mood is, what is most criticised and praised, and what changed most."""
    words = phrases(report["language"])
    sentences = [_mood(report)]
    for kind in ("complaints", "praise"):
        ranked = sorted(report["topics"], key=lambda topic: -topic[kind])[:_TOPICS_NAMED]
        named = [
            words["topic_count"].format(topic=topic["topic"], count=topic[kind])
            for topic in ranked
            if topic[kind] > _LEAST_OF_THE_FIRST * ranked[0][kind]
        ]
        if named:
            sentences.append(words[f"main_{kind}"].format(topics=words["comma"].join(named)))
    if report["changes"]:
        largest = max(report["changes"], key=lambda change: abs(change["after"] - change["before"]))
        sentences.append(words["largest_change"] + change_sentence(largest, report["language"]))
    elif report["periods"]:
        sentences.append(words["no_change"])
    return sentences


def change_sentence(change: dict[str, Any], language: str) -> str:
    words = phrases(language)
    sentence = words[f"change_in_{change['kind']}"].format(
        period=change["period"],
        of=class_name(change["of"], language),
        moved=words["rose" if change["after"] > change["before"] else "fell"],
        before=percent(change["before"]),
        after=percent(change["after"]),
    )
    others = [one["topic"] for one in change["topics"] if one["topic"] != change["of"]]
    if not others:
        return sentence
    accounted = words["accounted" if change["kind"] == "share" else "moved_too"]
    return sentence + accounted.format(topics=words["comma"].join(others[:_TOPICS_NAMED]))


def _mood(report: dict[str, Any]) -> str:
    language, words = report["language"], phrases(report["language"])
    by_side: Counter[str] = Counter()  # Five star ratings read better as three sides.
    for name, share in report["shares"].items():
        by_side[report["polarities"].get(name, name)] += share
    ranked = sorted(by_side.items(), key=lambda pair: -pair[1])[:_TOPICS_NAMED]
    shares = (
        words["class_share"].format(name=class_name(name, language), share=percent(share))
        for name, share in ranked
    )
    return words["mood"].format(texts=report["texts"], shares=words["clause"].join(shares))
