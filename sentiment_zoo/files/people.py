"""People and their contact details, in a column or inside a text."""

import re
import unicodedata
from collections.abc import Sequence

from sentiment_zoo.files.names import PEOPLE, is_named

_PHONE = r"(?:\+?86[ -]?)?1[3-9]\d(?:[ -]?[\d*x]{4}){2}|\(?0\d{2,3}\)?[ -]\d{7,8}|\+\d[\d -]{7,16}"
_EMAIL = r"[a-z0-9._+*-]{1,64}@[a-z0-9-]{1,64}\.[a-z.]{2,20}"
_IDENTITY = r"[1-8]\d{5}(?:19|20)\d{9}[\dx]"
_ADDRESS = r"\d{1,3}(?:\.[\d*]{1,3}){3}.*"
_HANDLE = r"@\S+|.{0,6}\*{2,}.{0,6}|\w\*\w?|(?:jd|wxid|tb|user|u|用户|匿名用户)_?[a-z0-9_]{5,}"
_SURNAMES = (
    "王李张刘陈杨黄赵吴周徐孙马朱胡郭何林罗高郑梁谢宋唐许韩邓冯曹彭曾肖田董潘袁蔡蒋余于杜叶程魏苏吕"
    "丁任卢姚沈钟姜崔谭陆范汪廖石金韦贾夏付方邹熊白孟秦邱侯江尹薛闫段雷龙黎史陶贺毛郝顾龚邵万覃武钱戴"
)
# Places and colours begin with the same characters, and are told by their last.
_FULL_NAME = (
    f"[{_SURNAMES}][\u4e00-\u9fff]?(?![店市区省县镇州部组班园馆色版款级端厅])[\u4e00-\u9fff]"
)
_PERSONAL = re.compile(f"(?:{_PHONE}|{_EMAIL}|{_IDENTITY}|{_ADDRESS}|{_HANDLE})(?:\\.0)?")
_MASKED = re.compile(
    rf"(?:https?://|www\.)[!-~]+|{_EMAIL}|[@＠][^\s:：,，。!！]+|\+?\d(?:[ -]?\d){{6,}}[xX]?"
    r"|(?<=微信|微号|[vV][xX]|[qQ]{2})[号:： ]*[a-zA-Z0-9_-]{5,}",
    re.IGNORECASE,
)


def holds_people(name: str, cells: Sequence[str]) -> bool:
    """Tell a column of people or contact details, by its name or by its cells' form."""
    values = {unicodedata.normalize("NFKC", cell).strip().lower() for cell in set(cells)} - {""}
    personal = sum(bool(_PERSONAL.fullmatch(value)) for value in values)
    full_names = sum(bool(re.fullmatch(_FULL_NAME, value)) for value in values)
    return is_named(name, PEOPLE) or personal > 0.3 * len(values) or full_names > 0.7 * len(values)


def masked(text: str) -> str:
    """Hide links, addresses, mentions, and long numbers such as those of phones and orders."""
    return _MASKED.sub("***", text)
