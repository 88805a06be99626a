"""What a column's name says about its contents. Each pattern is for a `plain_name`."""

import re
import unicodedata

Kind = re.Pattern[str]

PREDICTED_LABEL, PROBABILITY_PREFIX, NOTE = "predicted_label", "probability_", "note"

TEXTS = re.compile(
    "(用户|买家|顾客|客户|商品|微博|笔记|帖子|初次)?"
    "(评论|评价|点评|短评|影评|内容|文本|正文|句子|留言|弹幕|反馈|意见|評論|評價|內容)"
    "(内容|文本|正文|详情|信息|內容)?|(user|customer|rate|raw|full|clean|cleaned|weibo)?"
    "(text|review|comment|content|sentence|post|message|feedback|desc)s?(a|text|body|content)?"
)
LABELS = re.compile("labels?|sentiment|class|polarity|emotion|标签|情感|情绪|极性|標籤|情緒")
LIKE_LABELS = re.compile(
    ".*(label|sentiment|polarity|emotion|情感|情绪|标注|正负|倾向).*|人工.*|target|gold|y|结论"
)
RATINGS = re.compile(".*(stars?|rating|score|星级|评分|打分)")
PREDICTIONS = re.compile(r"pred.*|probability.*|note\d*|.*预测.*")
PEOPLE = re.compile(
    ".*(昵称|姓名|用户名|会员名|手机号|电话|联系方式|联系人|身份证|微信号|qq号|学号|工号|邮箱|收货地址"
    "|username|nickname|nick|screenname|email|phonenumber|telephone).*"
    "|(用户|买家|客户|顾客|会员|作者|博主|楼主|(评论|评价|发布|发帖|留言|提交|填写)[人者]"
    "|user|author|customer|reviewer|commenter|buyer|member|u)(id|名|名称|信息|账号|编号|卡号|name|info)?"
    "|网名|up主|旺旺|旺旺号|openid|secuid|名字|账号|手机|name|fullname|phone|mobile|tel|qq"
)
PLACES_AND_THINGS = re.compile(
    ".*(店|店铺|省|省份|市|区|区域|地区|属地|商圈|等级|级别|版本|品牌|型号|颜色|商品|产品|类别|品类|渠道"
    "|shop|store|city|region|province|level|version|brand|model|product|category)(名|名称|号|name)?"
)
# Language that stands beside the opinion: what was answered, or what the writer says of themself.
ASIDES = re.compile(
    ".*(回复|回覆|追评|追加|签名|简介|地址|名称|reply|signature|address).*|sign|bio"
)


def plain_name(name: str) -> str:
    """A column's name without case, width, spaces or punctuation."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", name)).casefold()


def is_named(name: str, *kinds: Kind) -> bool:
    """Whether the name, less any remark in brackets at its end, is of one of these kinds."""
    plain = plain_name(re.sub(r"[(（][^()（）]*[)）]\s*$", "", name))
    return any(kind.fullmatch(plain) for kind in kinds)
