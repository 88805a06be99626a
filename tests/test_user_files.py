import csv
import io
import json
import tracemalloc
import zipfile
from dataclasses import replace

import pytest
import xlwt
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook, load_workbook

from sentiment_zoo.data import read_labelled, read_unanimous
from sentiment_zoo.data.summary import describe
from sentiment_zoo.data.user_files import open_sheets, read_sheet
from sentiment_zoo.errors import InputError
from sentiment_zoo.files.writing import write_table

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
    assert read(saved("text,label\n好,a|b\n差,a|\n"), None, None, "|")[1] == [["a", "b"], ["a"]]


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


def test_lines_that_all_hold_one_comma_are_still_texts(saved):
    lines = [f"第{at}次买了,{verdict}{'啊' * at}" for at, verdict in enumerate("好差" * 6)]
    sheet, column = read_sheet(saved("\n".join(lines), "texts.txt"))
    assert sheet.column(column) == lines


def test_one_column_keeps_a_last_empty_text_and_loses_its_header(saved):
    sheet, column = read_sheet(saved('用户评论\n很好\n""\n\n'))
    assert sheet.column(column) == ["很好", ""]


def test_a_first_row_that_is_alone_in_its_class_is_no_header(saved):
    rows = [["还行吧，没什么感觉", "中评"], *([text, "好评"] for text in TEXTS)]
    assert read(saved(delimited(rows)))[1][0] == "中评"


def test_a_caption_with_a_value_is_no_header(saved):
    rows = [["导出日期", "2024-03-01"], ["序号", "顾客意见", "结论"]]
    rows += [[at, *row] for at, row in enumerate(ROWS)]
    assert read(saved(delimited(rows))) == (TEXTS, LABELS)


@pytest.mark.parametrize(
    "top",
    [
        [["评论导出"], ["评论"]],
        [["导出人", "张三"], ["评论", "门店"]],
    ],
)
def test_a_title_is_not_a_text_or_a_header(saved, top):
    rows = [[text, "东店"][: len(top[-1])] for text in TEXTS]
    sheet, column = read_sheet(saved(delimited([*top, *rows])))
    assert sheet.column(column) == TEXTS


def test_the_shops_replies_are_not_taken_for_the_texts(saved):
    rows = [[text, f"谢谢您的第{at}次光临"] for at, text in enumerate(TEXTS)]
    with pytest.raises(InputError, match="--text_column"):
        read_sheet(saved(delimited([["顾客原话", "回复内容"], *rows])))


@pytest.mark.parametrize("cells", ["03", ["好评", "差评"]])
def test_a_column_of_counts_or_classes_is_not_taken_for_texts_by_its_name(saved, cells):
    rows = [[text, cells[at % 2]] for at, text in enumerate(TEXTS)]
    with pytest.raises(InputError, match="--text_column"):
        read_sheet(saved(delimited([["微博", "评论"], *rows])))


def test_verdicts_are_the_labels_among_other_classes(saved):
    rows = [[text, "东西"[at // 4], ["差评", "好评"][at % 2]] for at, text in enumerate(TEXTS)]
    assert read(saved(delimited([["评论", "门店", "评价"], *rows])))[1] == ["差评", "好评"] * 4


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


def test_an_old_excel_file(tmp_path):
    workbook = xlwt.Workbook()
    sheet = workbook.add_sheet("评论")
    for number, (text, label) in enumerate([HEADER, *ROWS]):
        sheet.write(number, 0, text)
        sheet.write(number, 1, int(label) if number else label)
    workbook.save(str(tmp_path / "data.xls"))
    assert read(tmp_path / "data.xls") == (TEXTS, LABELS)


def test_fasttext_lines(saved):
    lines = "".join(f"__label__{label} {text}\n" for text, label in ROWS)
    assert read(saved(lines, "train.txt")) == (TEXTS, LABELS)
    assert read(saved("好\t__label__a __label__b\n差 __label__a\n", "a.txt")) == (
        ["好", "差"],
        [["a", "b"], ["a"]],
    )


def test_a_file_or_a_folder_per_class(saved, tmp_path):
    saved("good, cheap\n\nfast, fresh\n", "pos.txt")
    saved("id,评论\n1,太差\n", "neg.csv")
    saved("Reviews of March", "README.md")
    (tmp_path / "so-so").mkdir()
    saved("一般\n般\n", "so-so/1.txt")
    assert read(tmp_path)[0][-2:] == ["一般", "般"]
    saved("还行", "so-so/2.txt")
    assert read(tmp_path) == (
        ["太差", "good, cheap", "fast, fresh", "一般\n般", "还行"],
        ["neg", "pos", "pos", "so-so", "so-so"],
    )
    saved("好", "train.txt")
    with pytest.raises(InputError, match="does not hold a file per class"):
        read(tmp_path)


def test_repeats_and_conflicts_are_counted(saved):
    summary = describe(read_labelled(saved("text,label\n好,1\n好,1.0\n差,0\n差,1\n")))
    assert "0 (1), 1 (3)" in summary
    assert "repeat an earlier text: 2. Texts with conflicting labels: 1, such as '差'" in summary


@pytest.mark.parametrize("encoding", ["utf-8", "gbk", "utf-16"])
def test_a_large_file_streams_in_flat_memory_to_the_same_rows(saved, encoding):
    rows = [[f"{at:07}", "房间很干净，下次还来" * 20] for at in range(30_000)]
    rows[-1][1] = '最后, 一条\n"好"'  # The first quotation mark comes long after the opening.
    with open_sheets(saved(delimited([["id", "text"], *rows]), encoding=encoding)) as sheets:
        tracemalloc.start()
        parts = (sheet.rows for sheet, _ in replace(sheets, part_size=50_000))
        assert all(a == b for a, b in zip((r for p in parts for r in p), rows, strict=True))
        _, peak = tracemalloc.get_traced_memory()
        tracemalloc.stop()
    assert peak < 3_000_000


def test_a_change_of_encoding_far_into_a_file_is_named(tmp_path):
    (tmp_path / "a.txt").write_bytes("很好吃\n".encode() * 200_000 + "太差了\n".encode("gbk"))
    with pytest.raises(InputError, match=r"soon after line 19\d{4}"):
        read_sheet(tmp_path / "a.txt")


def test_a_stray_cell_or_a_zip_bomb_is_refused_before_it_is_loaded(tmp_path, monkeypatch):
    workbook = Workbook()
    workbook.active["A1"] = workbook.active["XFD1048576"] = "好"
    workbook.save(tmp_path / "stray.xlsx")
    with pytest.raises(InputError, match="row 1,048,576 and column 16,384"):
        read(tmp_path / "stray.xlsx")

    monkeypatch.setattr("sentiment_zoo.data.workbooks.MAX_UNPACKED_BYTES", 1_000_000)
    with zipfile.ZipFile(tmp_path / "bomb.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", " " * 5_000_000)
    with pytest.raises(InputError, match="unpacks to 5 MB"):
        read(tmp_path / "bomb.xlsx")


PIECES = [*'好a1 ,;\t|"\r\n{}[]:\0\ufeff', "text", "label", "__label__", "sep=", '{"text":', "null"]


@settings(max_examples=400)
@given(
    st.binary(max_size=30) | st.lists(st.sampled_from(PIECES)).map("".join).map(str.encode),
    st.sampled_from([".csv", ".tsv", ".txt", ".jsonl", ".xlsx"]),
)
def test_any_bytes_give_rows_or_a_message(tmp_path_factory, content, suffix):
    path = tmp_path_factory.getbasetemp() / f"fuzzed{suffix}"
    path.write_bytes(content)
    try:
        data = read_labelled(path)
    except InputError as error:
        message = str(error)
    else:
        message = "fuzzed" if len(data.texts) == len(data.labels) > 0 else ""
    assert "fuzzed" in message or "Column" in message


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
