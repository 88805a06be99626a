"""People and their contact details, in a column or inside a text."""

import re
import unicodedata
from collections.abc import Callable, Sequence

from sentiment_zoo.files.names import PEOPLE, PLACES_AND_THINGS, is_named

_PHONE = r"(?:\+?86[ -]?)?1[3-9]\d(?:[ -]?[\d*x]{4}){2}|\(?0\d{2,3}\)?[ -]\d{7,8}|\+\d[\d -]{7,16}"
_EMAIL = r"[a-z0-9._+*-]{1,64}@[a-z0-9-]{1,64}\.[a-z.]{2,20}"
_IDENTITY = r"[1-8]\d{5}(?:19|20)\d{9}[\dx]"
_ADDRESS = r"\d{1,3}(?:\.[\d*]{1,3}){3}.*"
_HANDLE = (
    r"@\S+|.{0,6}\*{2,}.{0,6}|\w\*\w?|(?:jd|wxid|tb|user|u|用户|匿名用户)_?(?=.*\d)[a-z0-9_]{5,}"
)
_SURNAMES = (
    "王李张刘陈杨黄赵吴周徐孙马朱胡郭何林罗高郑梁谢宋唐许韩邓冯曹彭曾肖田董潘袁蔡蒋余于杜叶程魏苏吕"
    "丁任卢姚沈钟姜崔谭陆范汪廖石金韦贾夏付方邹熊白孟秦邱侯江尹薛闫段雷龙黎史陶贺毛郝顾龚邵万覃武钱戴"
)
# Places and colours begin with the same characters, and are told by their last.
_FULL_NAME = (
    f"[{_SURNAMES}][\u4e00-\u9fff]?(?![店市区省县镇州部组班园馆色版款级端厅])[\u4e00-\u9fff]"
)
_CONTACT = re.compile(rf"(?:{_PHONE}|{_EMAIL}|{_IDENTITY})(?:\.0)?")
_PERSONAL = re.compile(f"{_ADDRESS}|{_HANDLE}")
_FEWEST_FULL_NAMES = 3

_LINK = r"(?:https?://|www\.)[!-~]+|[a-z0-9-]{1,40}(?:\.[a-z0-9-]{1,40})*\.(?:com|cn|net|org|cc|tv|me)(?![a-z])[!-~]*"
_LONG_NUMBER = r"\+?\d(?:[\s.—–－_-]{0,3}\d){6,}x?"
_ACCOUNT = r"(?:(?<=微信|vx|wx|qq|加v)|(?<=wechat|weixin))[号是为叫:：\s]*[a-z][a-z0-9_-]{4,}"
_MASKED = re.compile(
    rf"{_EMAIL}|{_LINK}|[@＠][^\s:：,，。!！]+|{_LONG_NUMBER}|{_ACCOUNT}", re.IGNORECASE
)


def holds_people(name: str, cells: Sequence[str]) -> bool:
    """Tell a column of people or contact details, by its name or by its cells' form."""
    values = {unicodedata.normalize("NFKC", cell).strip().lower() for cell in set(cells)} - {""}

    def share_of(has_form: Callable[[str], object]) -> float:
        return sum(bool(has_form(value)) for value in values) / max(len(values), 1)

    if is_named(name, PEOPLE) or share_of(_CONTACT.fullmatch) > 0.3:
        return True
    if is_named(name, PLACES_AND_THINGS):  # 王府井 looks like a name, and 8.0.1.2 like an address.
        return False
    are_full_names = len(values) >= _FEWEST_FULL_NAMES and share_of(may_be_a_full_name) > 0.7
    return are_full_names or share_of(_PERSONAL.fullmatch) > 0.3


def may_be_a_full_name(word: str) -> bool:
    return re.fullmatch(_FULL_NAME, word) is not None


def masked(text: str) -> str:
    """Hide links, addresses, mentions, accounts, and long numbers such as phones' and orders'."""
    return _MASKED.sub("***", text)
