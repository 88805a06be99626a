"""What a user should know about their rows before training on them."""

from collections import Counter, defaultdict
from collections.abc import Hashable

from sentiment_zoo.data.dataset import Dataset
from sentiment_zoo.data.labels import LabelSet, as_label_rows
from sentiment_zoo.data.same_text import text_key
from sentiment_zoo.files.label_spelling import label_key


def describe(data: Dataset) -> str:
    """The classes' sizes, the repeated texts, and those whose labels conflict."""
    rows, form = as_label_rows(data.labels)
    counts = Counter(label_key(label) for row in rows for label in row)
    sizes = (f"{name} ({counts[label_key(name)]:,})" for name in LabelSet.of(rows, form).classes)
    opinions: dict[str, set[Hashable]] = defaultdict(set)
    for text, row in zip(data.texts, rows, strict=True):
        opinions[text_key(text)].add(frozenset(map(label_key, row)))
    conflicts = [text for text, labels in opinions.items() if len(labels) > 1]
    example = f", such as {conflicts[0][:20]!r}" if conflicts else ""
    return (
        f"Classes: {', '.join(sizes)}.\n"
        f"Rows that repeat an earlier text: {len(data) - len(opinions):,}. "
        f"Texts with conflicting labels: {len(conflicts):,}{example}."
    )
