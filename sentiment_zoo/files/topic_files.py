"""A user's file of topics."""

import json
import re
from pathlib import Path

from sentiment_zoo.errors import InputError
from sentiment_zoo.files.text_files import read_text_file, split_lines

_SEPARATORS = re.compile(r"[:：,，、;；\t]")


def read_topics(path: Path) -> dict[str, list[str]]:
    """Read a topic a line, as in `物流: 快递 发货`; or a JSON object of lists, or a JSON list."""
    content = read_text_file(path)
    topics = (
        _from_json(content, path) if content.lstrip()[:1] in ("{", "[") else _from_lines(content)
    )
    if not topics:
        raise InputError(f"{path} names no topic. Write one a line, as in: 物流: 快递 发货")
    return topics


def _from_lines(content: str) -> dict[str, list[str]]:
    topics: dict[str, list[str]] = {}
    for line in split_lines(content):
        cells = (cell.strip(' "\u3000') for cell in _SEPARATORS.split(line.partition("#")[0]))
        # Spaces part Chinese words, but may stand inside a phrase such as "battery life".
        words = [
            word for cell in cells for word in ([cell] if cell.isascii() else cell.split()) if word
        ]
        if words:
            topics.setdefault(words[0], []).extend(words[1:])
    return topics


def _from_json(content: str, path: Path) -> dict[str, list[str]]:
    try:
        found = json.loads(content)
        topics = found if isinstance(found, dict) else {word: [] for word in found}
        return {
            topic: [words] if isinstance(words, str) else list(words)
            for topic, words in topics.items()
        }
    except (ValueError, TypeError) as error:
        raise InputError(f'{path} is not JSON such as {{"物流": ["快递"]}}: {error}') from error
