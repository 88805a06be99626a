import gzip
import io
import json
import logging
import tempfile
import tracemalloc
import zipfile

import polars as pl
import pyarrow as pa
import pytest
import xlwt
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook
from pyarrow import parquet

from sentiment_zoo.data import read_labelled, read_texts, read_unanimous
from sentiment_zoo.data.summary import describe
from sentiment_zoo.data.texts import as_texts
from sentiment_zoo.data.user_files import open_texts
from sentiment_zoo.errors import InputError
from tests.tables import delimited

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


def read(path, *columns):
    data = read_labelled(path, *columns)
    return data.texts, data.labels


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gbk", "big5", "utf-16", "utf-16-le"])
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
    assert read_texts(saved("\n".join(lines))) == lines


def test_an_unfamiliar_header_above_texts_alone(saved):
    rows = [[f"一个很长很长的商品名称{at}", text] for at, text in enumerate(TEXTS)]
    assert read_texts(saved(delimited([["商品名称", "买家评价"], *rows]))) == TEXTS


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
    assert read_texts(saved("\n".join(lines), "texts.txt")) == lines


def test_lines_that_all_hold_one_comma_are_still_texts(saved):
    lines = [f"第{at}次买了,{verdict}{'啊' * at}" for at, verdict in enumerate("好差" * 6)]
    assert read_texts(saved("\n".join(lines), "texts.txt")) == lines


def test_one_column_keeps_a_last_empty_text_and_loses_its_header(saved):
    assert read_texts(saved('用户评论\n很好\n""\n\n')) == ["很好", ""]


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
        [["评论导出"], [], ["评论"]],
        [["# 导出于三月"], ["评论"]],
        [["导出人", "张三"], ["评论", "门店"]],
    ],
)
def test_a_title_is_not_a_text_or_a_header(saved, top):
    rows = [[text, "东店"][: len(top[-1])] for text in TEXTS]
    assert read_texts(saved(delimited([*top, *rows]))) == TEXTS


@pytest.mark.parametrize("top", [["一般", "评论"], ["味道不错", "", "评论"], ["换手机号登录失败"]])
def test_a_text_is_not_taken_for_a_title_or_a_header(saved, top):
    assert read_texts(saved("\n".join([*top, "分量太少"]), "texts.txt")) == [*top, "分量太少"]


def test_only_a_header_makes_the_lines_above_it_a_title(saved):
    rows = [row[::-1] for row in ROWS]
    assert read_texts(saved(delimited([["三月", ""], *rows]))) == ["", *TEXTS]


def test_a_surveys_statements_are_names_above_its_ratings(saved):
    header = ["总的来说，我很满意", "我会推荐给朋友。", "还想说什么？"]
    rows = [[at % 5, at % 3, f"第{at}次来，{text}"] for at, text in enumerate(TEXTS)]
    assert read_texts(saved(delimited([header, *rows]))) == [row[2] for row in rows]


def test_blank_rows_and_repeated_headers_keep_their_places(saved):
    content = "序号,评论\n1,味道不错\n,\n\n序号,评论\n2,评论\n\n"
    assert read_texts(saved(content)) == ["味道不错", "", "", "", "评论"]


@pytest.mark.parametrize("ending", ["\n", "\r", "\r\n", "\r\r\n"])
def test_line_endings(saved, ending):
    assert read_texts(saved(delimited([HEADER, *ROWS], lineterminator=ending))) == TEXTS


def test_a_space_after_each_comma(saved):
    assert read_texts(saved('id, text\n1, "good, cheap"\n2, bad\n')) == ["good, cheap", "bad"]
    assert read_texts(saved("good, cheap\nbad\nslow\n")) == ["good, cheap", "bad", "slow"]


def test_a_few_words_of_gbk_and_a_named_encoding(saved):
    assert read_texts(saved("真难吃", "a.txt", "gbk")) == ["真难吃"]
    assert read_texts(saved("café très bon", "a.txt", "cp1252"), encoding="cp1252") == [
        "café très bon"
    ]
    with pytest.raises(InputError, match="no text encoding 'gbk2'"):
        read_texts(saved("好", "a.txt"), encoding="gbk2")


def test_gzip_parquet_and_a_wrapped_list(saved, tmp_path):
    packed = gzip.compress(delimited([HEADER, *ROWS]).encode("gbk"))
    assert read(saved(packed, "data.csv.gz")) == (TEXTS, LABELS)
    table = pa.table({"text": TEXTS, "label": list(map(int, LABELS))})
    parquet.write_table(table, tmp_path / "data.parquet")
    assert read(tmp_path / "data.parquet") == (TEXTS, LABELS)
    wrapped = json.dumps({"code": 0, "data": {"page": 1, "rows": table.to_pylist()}})
    assert read(saved(wrapped, "data.json")) == (TEXTS, LABELS)


def test_half_an_emoji_in_json_stops_nothing(saved):
    assert read_texts(saved('{"text": "好吃\\ud83d"}', "a.jsonl")) == ["好吃?"]


def test_the_check_finds_a_text_that_is_too_long_in_json(saved):
    path = saved(json.dumps({"text": "好" * 200_001}), "a.jsonl")
    with open_texts(path) as table, pytest.raises(InputError, match="limit is 200,000"):
        table.check()


def test_a_sheet_is_named_unless_one_alone_is_visible_and_filled(tmp_path):
    workbook = Workbook()
    for title in ("三月", "四月"):
        workbook.create_sheet(title).append([f"{title}的菜不错"])
    workbook.save(tmp_path / "a.xlsx")
    with pytest.raises(InputError, match=r"\(三月, 四月\).*--sheet"):
        read_texts(tmp_path / "a.xlsx")
    with pytest.raises(InputError, match="no sheet '五月'"):
        read_texts(tmp_path / "a.xlsx", sheet="五月")
    assert read_texts(tmp_path / "a.xlsx", sheet="三月") == ["三月的菜不错"]
    workbook["三月"].sheet_state = "hidden"
    workbook.save(tmp_path / "a.xlsx")
    assert read_texts(tmp_path / "a.xlsx") == ["四月的菜不错"]


def test_piped_input_has_no_name_in_the_temporary_folder(monkeypatch, tmp_path):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO("好吃\n难吃\n".encode())))
    with open_texts("-") as table:
        assert (table.check(), list(tmp_path.iterdir())) == (2, [])


@pytest.mark.parametrize(
    "column",
    [
        pa.array,
        lambda texts: pa.chunked_array([texts[:1], texts[1:]]),
        lambda texts: pa.table({"text": texts}),
        pl.Series,
        lambda texts: pl.DataFrame({"text": texts}),
    ],
)
def test_arrow_and_polars_columns_are_texts(column):
    assert as_texts(column(["好吃", None, "难吃"])) == ["好吃", "", "难吃"]


def test_a_frame_of_several_columns_is_not_texts():
    with pytest.raises(InputError, match=r"shape \(1, 2\)"):
        as_texts(pl.DataFrame({"text": ["好吃"], "label": [1]}))


def test_skipped_rows_and_chosen_columns_are_reported(saved, caplog):
    caplog.set_level(logging.INFO)
    assert read(saved('评论,情感\n"很\n好",1\n,0\n差,\n差,NaN\n太差,0\n')) == (
        ["很\n好", "太差"],
        ["1", "0"],
    )
    report = caplog.text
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
        ("a.json", '{"new": [{"text": "好"}], "old": [{"text": "差"}]}', "is nested"),
        ("a.json", '{"text": {"0": "好"}, "label": {"0": 1}}', "is nested"),
        ("a.csv", "id,text\n7\t,很好,2024-01-02\n8\t,太差,2024-01-03\n", "header .* is short"),
        ("a.csv", "<html><table><tr><td>好", "is HTML"),
        ("a.csv", b"%PDF-1.7\n\x00\x01\x02", "holds application/pdf"),
        ("a.csv.gz", gzip.compress(b"text,label\n" * 99)[:-9], "cut short"),
        ("a.parquet", b"PAR1 and no more", "is damaged"),
        ("a.xlsx", "text,label\n", "not a workbook"),
    ],
    ids=range(15),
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
def test_a_large_file_streams_in_flat_memory_to_the_same_rows(saved, monkeypatch, encoding):
    for module in ("text_files", "quoting"):
        monkeypatch.setattr(f"sentiment_zoo.files.{module}.PIECE_CHARACTERS", 20_000)
    # The first quotation mark comes late, and then pieces keep ending inside a cell.
    texts = ["房间很干净，下次还来" * 20] * 10_000 + ['最后, 一条\n"好"\n' * 20] * 1_000
    content = delimited([["id", "text"], *enumerate(texts)])
    with open_texts(saved(content, encoding=encoding)) as table:
        tracemalloc.start()
        read_back = (text for batch, _ in table.parts() for text in table.texts(batch).to_pylist())
        assert all(a == b for a, b in zip(read_back, texts, strict=True))
        _, peak = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        assert table.whole()[1][-1] == content.count("\n") - 40
    assert peak < 1_000_000


def test_a_change_of_encoding_far_into_a_file_is_named(tmp_path):
    (tmp_path / "a.txt").write_bytes("很好吃\n".encode() * 200_000 + "太差了\n".encode("gbk"))
    with pytest.raises(InputError, match=r"not utf-8 throughout.*--encoding"):
        read_texts(tmp_path / "a.txt")


def test_a_stray_cell_or_a_zip_bomb_is_refused_before_it_is_loaded(tmp_path, monkeypatch):
    workbook = Workbook()
    workbook.active["A1"] = workbook.active["XFD1048576"] = "好"
    workbook.save(tmp_path / "stray.xlsx")
    with pytest.raises(InputError, match="row 1,048,576 and column 16,384"):
        read(tmp_path / "stray.xlsx")

    monkeypatch.setattr("sentiment_zoo.files.workbooks.MAX_UNPACKED_BYTES", 1_000_000)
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
