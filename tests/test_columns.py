import random
from collections import Counter

import pytest

from sentiment_zoo.data import read_labelled, read_texts
from sentiment_zoo.errors import InputError
from sentiment_zoo.files.names import PEOPLE, is_named
from tests.tables import delimited

THINGS = "面条 外卖 鞋子 电池 音质 房间 剧情 快递 师傅 面料 屏幕 汤底".split()
OPINIONS = (
    "比想象中好 有点贵 实在太慢了 还算可以 一股怪味 用着顺手 不值这个价 挺惊喜的 一般般 "
    "没有图片好看 下次还会买 让人失望 分量足 做得很用心"
).split()
NICKNAMES = "小熊 晚风 橘子 今天不上班 阿杰 月亮 我爱吃鱼 北方 汽水 你的猫 山海 Momo".split()
GOODS = "新款 加厚 纯棉 家用 便携 大容量 不锈钢 学生 宿舍 保温杯 收纳盒 四件套 官方 正品".split()
REPLIES = (
    "亲，感谢您选择本店 给您带来不便非常抱歉 我们会继续改进 祝您生活愉快 欢迎再次光临 "
    "问题已经转告店长了 有需要请随时联系客服"
).split()
PLACES = "广东 浙江 四川 北京 湖北 辽宁 云南".split()


def review(chance):
    clauses = (chance.choice(THINGS) + chance.choice(OPINIONS) for _ in range(chance.randint(1, 4)))
    return "，".join(clauses) + chance.choice(["", "。", "！"])


OTHER_COLUMNS = [
    lambda chance: chance.randrange(10**18),
    lambda chance: f"{chance.getrandbits(96):x}",
    lambda chance: f"https://example.com/item/{chance.getrandbits(200):x}?from=search",
    lambda chance: "".join(chance.sample(NICKNAMES, 2)) + chance.choice(["", "_", "77"]),
    lambda chance: f"{chance.choice('jtx')}***{chance.choice('abc123')}",
    lambda chance: f"2024-{chance.randint(1, 12):02}-{chance.randint(1, 28):02} 08:30",
    lambda chance: f"{chance.randint(1, 59)}{chance.choice(['分钟前', '小时前'])}",
    lambda chance: chance.choice([0, 0, 1, 2, 35, "1.3万"]),
    lambda chance: f"198.51.100.{chance.randrange(255)}({chance.choice(PLACES)}-未知)",
    lambda chance: chance.choice(PLACES),
    lambda chance: "".join(chance.sample(GOODS, 9)),
    lambda chance: "，".join(chance.sample(REPLIES, 4)) + "。",
    lambda chance: chance.choice(["好评", "中评", "差评"]),
]


def export(chance):
    """Rows in which reviews, mostly blank in some exports, stand among typical columns."""
    count = chance.choice([12, 40, 150])
    written = chance.sample(range(count), max(3, int(count * chance.choice([0.1, 0.3, 1]))))
    blank = chance.choice(["", "", "(空)", "用户没有填写评价。"])
    texts = [review(chance) if row in written else blank for row in range(count)]
    makers = chance.sample(OTHER_COLUMNS, chance.randint(1, 7))
    columns = [texts, *([make(chance) for _ in texts] for make in makers)]
    chance.shuffle(columns)
    names = [f"字段{letter}" for letter in "甲乙丙丁戊己庚辛"[: len(columns)]]
    return [names, *zip(*columns, strict=True)], texts


def outcomes(saved, exports):
    found = Counter()
    for seed in range(exports):
        rows, texts = export(random.Random(seed))
        try:
            # Above names and texts alone, an unknown header may be kept as a row.
            is_right = read_texts(saved(delimited(rows)))[-len(texts) :] == texts
            found["right" if is_right else "wrong"] += 1
        except InputError as error:
            found["question" if "--text_column" in str(error) else "refused"] += 1
    return found


def test_an_export_under_unknown_names_gives_its_reviews_or_a_question(saved):
    found = outcomes(saved, 200)
    assert found["right"] + found["question"] == 200
    assert found["question"] < 20


def reviews(seed, count=24):
    chance = random.Random(seed)
    return [review(chance) for _ in range(count)]


@pytest.fixture
def table(saved):
    """Saves columns, of which the short ones are repeated to fill 24 rows."""

    def save(columns):
        rows = zip(*((list(cells) * 24)[:24] for cells in columns.values()), strict=True)
        return saved(delimited([list(columns), *rows]))

    return save


@pytest.mark.parametrize(
    ("name", "others"),
    [
        ("评论内容（短评）", {"备注": reviews(1)}),
        ("原话", {"个性签名": reviews(1), "追评": reviews(2)}),
        ("原话", {"评论": [0, 3, 12]}),
        ("原话", {"评价": ["好评", "差评"], "门店": ["东店", "西店"]}),
        ("comment", {"content": ["，".join(reviews(1, 9)), "，".join(reviews(2, 9))]}),
    ],
    ids=["name", "asides", "count", "verdict", "post"],
)
def test_the_texts_are_found_among_rivals(table, name, others):
    assert read_texts(table({**others, name: reviews(0)})) == reviews(0)


@pytest.mark.parametrize(
    "columns",
    [
        {"序号": range(24), "优点": reviews(0), "缺点": reviews(1)},
        {"序号": range(24), "网友": NICKNAMES, "地区": PLACES},
        {"序号": range(24), "评论": [""], "其他": reviews(0)},
        {"序号": range(24), "昵称": NICKNAMES},
        {"序号": range(24), "content": reviews(1, 8), "其他": reviews(0)},
    ],
    ids=["two texts", "no text", "a blank one is named", "only people", "a post is named"],
)
def test_weak_evidence_gets_a_question(table, columns):
    with pytest.raises(InputError, match=r"Its columns: '序号'.*--text_column"):
        read_texts(table(columns))


@pytest.mark.parametrize(
    ("name", "labels", "others"),
    [
        ("评价", ["差评", "好评"], {"门店": "东西", "星级": "15"}),
        ("checked_label", ["1", "-1"], {"likes": "01"}),
        ("人工判断", ["0", "1"], {"predicted_label": ["positive", "negative"], "note": [""]}),
        ("评分", ["1", "5"], {"点赞": "012"}),
        ("flag", ["0", "1"], {}),
    ],
)
def test_labels_are_found_by_their_evidence(table, name, labels, others):
    assert read_labelled(table({"text": reviews(0), **others, name: labels})).labels == labels * 12


@pytest.mark.parametrize(
    "others",
    [
        {"门店": ["东店", "西店"]},
        {"门店": ["东店", "西店"], "label": [""]},
        {"是否会员": "01", "门店": ["东店", "西店"]},
        {"predicted_label": ["positive", "negative"], "predicted_label_2": ["negative"]},
    ],
)
def test_a_column_is_not_labels_just_because_it_repeats(table, others):
    with pytest.raises(InputError, match=r"Found no labels.*--label_column"):
        read_labelled(table({"text": reviews(0), **others}))


def test_columns_of_people_are_told_from_columns_of_groups():
    assert all(is_named(name, PEOPLE) for name in ["买家昵称", "用户ID", "User Name", "author"])
    assert not any(is_named(name, PEOPLE) for name in ["门店", "用户类型", "会员等级", "班级"])
