"""Cells, and what a column's name or cells suggest about its contents."""

import json
import re
import statistics
from collections.abc import Sequence
from typing import Any

from sentiment_zoo.data.texts import is_missing

TEXT_NAMES = frozenset(
    "text texts texta review reviews reviewtext comment comments content sentence post message "
    "评论 评论内容 评价内容 内容 文本 正文 句子 留言 微博内容 評論 評論內容 內容 "
    "用户评论 用户评价 买家评价 评论文本 评论正文 微博正文 反馈内容 留言内容 弹幕 弹幕内容".split()
)
LABEL_NAMES = frozenset(
    "label labels sentiment class polarity emotion "
    "标签 情感 情感倾向 情感标签 情绪 极性 標籤 情緒".split()
)
# How pandas, R, databases and Excel write a value that is missing.
MISSING = frozenset(["", "nan", "na", "n/a", "#n/a", "<na>", "null", "\\n"])

_PERSON_NAME = re.compile(
    r".*(昵称|姓名|用户名|会员名|手机号|学号|工号|邮箱|username|nickname|screenname|email).*"
    r"|(用户|买家|客户|会员|作者|评论人|发布者|user|author|customer|reviewer|u)(id|名称|name)?"
)

# Such as 买家评价 or customer_feedback: likely, but a text could end so too.
_TEXT_NAME_ENDING = re.compile(
    r".{0,4}(评论|评价|内容|文本|反馈|意见|留言)|[a-z]{0,10}(text|review|comment|feedback)s?"
)
_NUMERIC = re.compile(r"\s*[+-]?\.?\d[\d\s.,:/+%eETZ-]*")


class TypedCell(str):
    """A number, date or other value, read as a string, that can be written back as it was."""

    value: Any


def as_cell(value: Any) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, float) and value.is_integer():  # Workbooks hold every number as a float.
        value = int(value)
    if isinstance(value, list | dict):
        cell = TypedCell(json.dumps(value, ensure_ascii=False))
    else:
        cell = TypedCell("" if is_missing(value) else value)
    cell.value = value
    return cell


def plain_name(name: str) -> str:
    """A column's name without case, spaces or punctuation."""
    return re.sub(r"[\W_]", "", name).casefold()


def is_known_name(name: str) -> bool:
    return plain_name(name) in TEXT_NAMES | LABEL_NAMES


def may_name_texts(name: str) -> bool:
    return _TEXT_NAME_ENDING.fullmatch(plain_name(name)) is not None


def names_people(name: str) -> bool:
    return _PERSON_NAME.fullmatch(plain_name(name)) is not None


def filled(cells: Sequence[str]) -> list[str]:
    return [cell for cell in cells if cell.strip()]


def are_numeric(cells: Sequence[str]) -> bool:
    """Whether every filled cell is a number, a date or a time."""
    return all(map(_NUMERIC.fullmatch, filled(cells)))


def repeat(cells: Sequence[str]) -> bool:
    return 2 * len(set(cells)) <= len(cells)


def mean_length(cells: Sequence[str]) -> float:
    return statistics.fmean(map(len, cells))
