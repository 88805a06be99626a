import csv
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook, load_workbook

from sentiment_zoo.data import read_labelled, read_unanimous
from sentiment_zoo.data.user_files import read_sheet
from sentiment_zoo.data.writing import write_table
from sentiment_zoo.errors import InputError

TEXTS = [
    "服務態度很好，下次還來",
    "NA",
    "房間太小了, 隔音也差",
    "666",
    '他說"不錯"呢',
    "null",
    "價格合理; 位置方便",
    "早餐難吃得很",
]
LABELS = ["1", "0", "0", "1", "1", "0", "1", "0"]
ROWS = [[text, label] for text, label in zip(TEXTS, LABELS, strict=True)]
HEADER = ["text", "label"]


def delimited(rows, delimiter=",", **dialect):
    content = io.StringIO()
    csv.writer(content, delimiter=delimiter, **dialect).writerows(rows)
    return content.getvalue()


@pytest.fixture
def saved(tmp_path):
    def save(content, name="data.csv", encoding="utf-8"):
        (tmp_path / name).write_bytes(content.encode(encoding))
        return tmp_path / name

    return save


def read(path, *columns):
    data = read_labelled(path, *columns)
    return data.texts, data.labels


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gbk", "big5", "utf-16"])
@pytest.mark.parametrize("delimiter", ",\t;")
def test_encodings_and_delimiters(saved, encoding, delimiter):
    assert read(saved(delimited([HEADER, *ROWS], delimiter), encoding=encoding)) == (TEXTS, LABELS)


LAYOUTS = {
    "Chinese header": [["评论", "情感"], *ROWS],
    "unknown header": [["顾客原话", "结论"], *ROWS],
    "labels first": [row[::-1] for row in [["text_a", " Label "], *ROWS]],
    "no header": ROWS,
    "ids and no header": [[f"00{at}", label, text] for at, (text, label) in enumerate(ROWS)],
    "title": [["三月的评论"], [], ["Review", "Label"], *ROWS],
    "padded title": [["评论", ""], ["导出日期", "2024-03-01"], HEADER, *ROWS],
    "numbered columns": [["0", "1"], *ROWS],
    "blank rows": [HEADER, *ROWS[:3], [], ["", ""], *ROWS[3:], []],
    "joined files": [HEADER, *ROWS[:3], ["\ufefftext", "label"], *ROWS[3:]],
    "index column": [["", *HEADER], *([at, *row] for at, row in enumerate(ROWS))],
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layouts_as_text_and_as_a_workbook(saved, tmp_path, layout):
    assert read(saved(delimited(LAYOUTS[layout]))) == (TEXTS, LABELS)
    workbook = Workbook()
    for row in LAYOUTS[layout]:
        workbook.active.append([int(cell) if cell in ("0", "1") else cell for cell in row])
    workbook.save(tmp_path / "data.xlsx")
    assert read(tmp_path / "data.xlsx") == (TEXTS, LABELS)


def test_json_lines_with_one_label_or_several(saved):
    lines = (json.dumps({"label": int(label), "text": text}) for text, label in ROWS)
    assert read(saved("\n".join(lines), "data.jsonl")) == (TEXTS, LABELS)
    assert read(saved('{"text": "好", "labels": ["a", "b"]}', "data.jsonl"))[1] == [["a", "b"]]
    assert read(saved("text,label\n好,\"['a', 'b']\"\n差,a\n"))[1] == [["a", "b"], ["a"]]
    assert read(saved("text,label\n好,a|b\n差,a\n"), None, None, "|")[1] == [["a", "b"], ["a"]]


@pytest.mark.parametrize("closing", ["", '"', '"啊'])
def test_a_quotation_mark_in_an_unquoted_tsv_merges_no_rows(saved, closing):
    texts = ['"好评', "一般般", f"太差{closing}", "还行"]
    content = "label\ttext_a\n" + "".join(f"1\t{text}\n" for text in texts)
    assert read(saved(content, "data.tsv"))[0] == texts


def test_two_stray_quotation_marks_in_a_csv_merge_no_rows(saved):
    content = 'label,text\n1,"很好\n0,太差\n0,屏幕15"\n1,好\n'
    assert read(saved(content))[0] == ['"很好', "太差", '屏幕15"', "好"]


def test_a_headerless_csv_of_sentences_keeps_them_whole(saved):
    lines = ["很好", "太差", "送得快,但是菜凉了", "好,下次还来", "差,等了很久"]
    sheet, column = read_sheet(saved("\n".join(lines)))
    assert sheet.column(column) == lines


def test_an_unfamiliar_header_above_texts_alone(saved):
    rows = [[f"一个很长很长的商品名称{at}", text] for at, text in enumerate(TEXTS)]
    sheet, column = read_sheet(saved(delimited([["商品名称", "买家评价"], *rows])))
    assert sheet.column(column) == TEXTS


def test_unquoted_commas_in_the_last_column_stay_in_the_text(saved):
    assert read(saved("label,text\n1,good, cheap, fast\n0,bad\n0,slow\n"))[0] == [
        "good, cheap, fast",
        "bad",
        "slow",
    ]


@given(st.lists(st.text('好差a ,;\t"\n', min_size=1).filter(str.strip), min_size=1, max_size=8))
def test_whatever_a_csv_writer_wrote_is_read_back(tmp_path_factory, texts):
    path = tmp_path_factory.getbasetemp() / "written.csv"
    path.write_bytes(
        delimited([HEADER, *([text, at % 2] for at, text in enumerate(texts))]).encode()
    )
    assert read(path)[0] == texts


def test_plain_lines_are_texts_whatever_they_hold(saved):
    lines = ["good, cheap", "", '"好"啊, 真的', "slow, late"]
    sheet, column = read_sheet(saved("\n".join(lines), "texts.txt"))
    assert sheet.column(column) == lines


def test_skipped_rows_and_chosen_columns_are_reported(saved, capsys):
    assert read(saved('评论,情感\n"很\n好",1\n,0\n差,\n差,NaN\n太差,0\n')) == (
        ["很\n好", "太差"],
        ["1", "0"],
    )
    report = capsys.readouterr().err
    assert "column '评论', labels from '情感'" in report
    assert "Skipped 3 with no text or no label (line 4, 5, 6)" in report


def test_an_ambiguous_file_lists_its_columns_and_the_flag(saved):
    path = saved("text,mine,yours\n" + "很好,a,b\n很差,b,b\n" * 3)
    with pytest.raises(InputError, match=r"'mine'.*'yours'.*--label_column"):
        read(path)
    assert read(path, None, "yours")[1] == read(path, "1", "3")[1] == ["b"] * 6


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "", "is empty"),
        ("a.csv", "text,label\n", "no rows"),
        ("a.csv", "text,label\n好,1\n好,很好,1\n差,0\n", "Line 3 .* has 3 cells"),
        ("a.csv", 'text,label\n"好,很好",1\n"差,0\n差,0\n', "line 3 .* not closed"),
        ("a.csv", "text,label\n" + "好" * 200_001 + ",1\n", "line 2 .* limit is 200,000"),
        ("a.jsonl", '{"text": "好", "label": 1}\n{"text"\n', "Line 2 .* not valid JSON"),
        ("a.txt", "1 很好\n0 太差\n", "has one column"),
        ("a.json", '{"data": [{"text": "好"}]}', "one nested object"),
        ("a.xlsx", "text,label\n", "not a workbook"),
    ],
    ids=range(9),
)
def test_a_bad_file_is_explained(saved, name, content, message):
    with pytest.raises(InputError, match=message):
        read(saved(content, name))


def test_only_unanimous_rows_are_kept(saved):
    path = saved("text,a,b\n甲,1,1.0\n乙,0,0\n丙,1,0\n丁,0,0\n")
    data, agreement = read_unanimous(path, ["a", "b"])
    assert (data.texts, data.labels) == (["甲", "乙", "丁"], ["1", "0", "0"])
    by_chance = (3 / 8) ** 2 + (5 / 8) ** 2
    assert agreement == (4, 3, pytest.approx((0.75 - by_chance) / (1 - by_chance)))


def test_written_text_stays_text(tmp_path):
    row = ["=1+1", "@小明", "007", "-3", 0.5]
    write_table(tmp_path / "out.csv", list("abcde"), [row])
    write_table(tmp_path / "out.xlsx", list("abcde"), [row])
    assert (
        tmp_path / "out.csv"
    ).read_bytes().decode() == "\ufeffa,b,c,d,e\r\n'=1+1,'@小明,007,-3,0.5\r\n"
    cells = load_workbook(tmp_path / "out.xlsx").active[2]
    assert [(cell.value, cell.data_type) for cell in cells] == list(zip(row, "ssssn", strict=True))


def test_values_are_written_back_with_their_types(saved, tmp_path):
    record = {
        "id": 4231265311393455123,
        "stars": 4.5,
        "ok": True,
        "tags": ["a"],
        "x": None,
        "text": "007",
    }
    sheet, _ = read_sheet(saved(json.dumps(record), "data.jsonl"))
    write_table(tmp_path / "out.jsonl", sheet.names, sheet.rows)
    write_table(tmp_path / "out.xlsx", sheet.names, sheet.rows)
    assert json.loads((tmp_path / "out.jsonl").read_text()) == record
    cells = [cell.value for cell in load_workbook(tmp_path / "out.xlsx").active[2]]
    assert cells == ["4231265311393455123", 4.5, True, '["a"]', None, "007"]
