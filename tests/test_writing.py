import stat
import zipfile
from datetime import datetime

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook, load_workbook
from pyarrow import parquet

from sentiment_zoo.atomic import replacing_file
from sentiment_zoo.data import read_texts
from sentiment_zoo.data.labels import LabelSet
from sentiment_zoo.data.user_files import open_texts
from sentiment_zoo.files.writing import TABLE_SUFFIXES, write_table
from sentiment_zoo.inference.tables import score_batches, score_texts
from tests.samples import run_python, start_python


def copy(source, destination):
    with open_texts(source) as table:
        write_table(destination, (part.batch for part in table.parts()))
    return destination


def one_row(*values):
    return [pa.record_batch([[value] for value in values], list("abcdef"[: len(values)]))]


def test_written_text_stays_text(tmp_path):
    row = ["=1+1", "@小明", "007", "-3", 0.5]
    write_table(tmp_path / "out.csv", one_row(*row))
    write_table(tmp_path / "out.xlsx", one_row(*row))
    written = (tmp_path / "out.csv").read_bytes().decode()
    assert written == "\ufeffa,b,c,d,e\r\n'=1+1,'@小明,007,-3,0.5\r\n"
    cells = load_workbook(tmp_path / "out.xlsx").active[2]
    assert [(cell.value, cell.data_type) for cell in cells] == list(zip(row, "ssssn", strict=True))


@pytest.mark.parametrize("suffix", TABLE_SUFFIXES)
def test_each_format_is_read_back(tmp_path, suffix):
    texts = ['他说"好", 真的', "", "两行\n文字\t还有", "_x0041_"]
    batch = pa.record_batch({"id": range(4), "text": texts})
    write_table(tmp_path / f"out{suffix}", [batch[:1], batch[1:]])
    assert read_texts(tmp_path / f"out{suffix}") == texts


@given(
    st.lists(st.text('好a ,;\t"\n', min_size=1).filter(lambda text: text[0] != "\t"), min_size=1)
)
def test_any_text_survives_a_csv(tmp_path_factory, texts):
    path = tmp_path_factory.getbasetemp() / "survivor.csv"
    write_table(path, [pa.record_batch({"text": texts, "id": range(len(texts))})])
    assert read_texts(path, "text") == texts


def test_json_values_keep_their_types(saved, tmp_path):
    lines = (
        '{"id": 4231265311393455123, "a": 5.0, "b": 4, "c": true, "d": ["甲"], "text": "好吃"}\n'
        '{"id": 1, "a": null, "b": 4.5, "c": false, "d": {"e": 1}, "text": "007"}\n'
    )
    source = saved(lines, "data.jsonl")
    assert copy(source, tmp_path / "out.jsonl").read_text("utf-8") == lines
    row = copy(source, tmp_path / "out.csv").read_text("utf-8").splitlines()[1]
    assert row == '4231265311393455123,5.0,4,True,"[""甲""]",好吃'
    cells = load_workbook(copy(source, tmp_path / "out.xlsx")).active[2]
    assert [cell.value for cell in cells] == ["4231265311393455123", 5, 4, True, '["甲"]', "好吃"]


def test_a_workbooks_values_keep_their_types_through_parquet(tmp_path):
    workbook = Workbook()
    rows = [["好吃", 5, 9.5, datetime(2024, 3, 5, 10)], ["难吃", None, 8, datetime(2024, 3, 6)]]
    for row in [["text", "stars", "price", "time"], *rows]:
        workbook.active.append(row)
    workbook.save(tmp_path / "a.xlsx")
    table = parquet.read_table(copy(tmp_path / "a.xlsx", tmp_path / "b.parquet"))
    assert table.schema.types == [pa.string(), pa.int64(), pa.float64(), pa.timestamp("us")]
    back = load_workbook(copy(tmp_path / "b.parquet", tmp_path / "c.xlsx")).active
    assert list(map(list, back.values))[1:] == rows


def test_no_character_damages_a_workbook(tmp_path):
    write_table(tmp_path / "out.xlsx", one_row("好\ufffe\uffff\x01吃", "_x0041_"))
    assert load_workbook(tmp_path / "out.xlsx").active["A2"].value == "好   吃"
    with zipfile.ZipFile(tmp_path / "out.xlsx") as archive:
        assert any(b"_x005F_x0041_" in archive.read(name) for name in archive.namelist())


def by_length(texts):
    return np.array([[0.25, 0.75] if len(text) > 2 else [0.75, 0.25] for text in texts])


def test_rows_keep_their_order_and_a_blank_one_gets_only_its_note():
    batch = pa.record_batch({"text": ["好", "\u3000\n", None, "好极了"], "note": list("abcd")})
    batches = [batch[:1], batch[1:3], batch[3:]]
    labels = LabelSet(np.array(["short", "long"]))
    scored = score_batches(batches, lambda rows: rows["text"], by_length, labels)
    assert pa.Table.from_batches(scored).to_pydict() == batch.to_pydict() | {
        "predicted_label": ["short", None, None, "long"],
        "probability_short": [0.75, None, None, 0.25],
        "probability_long": [0.25, None, None, 0.75],
        "note_2": ["", "empty text", "empty text", ""],
    }


def test_several_labels_are_joined():
    scores = np.array([[0.9, 0.8], [0.1, 0.2]])
    labels = LabelSet(np.array(["a", "b"]), "lists")
    answers = score_texts(pa.array(["甲", "乙"]), lambda _: scores, labels)
    assert answers["predicted_label"].to_pylist() == ["a,b", ""]


def test_a_replaced_file_keeps_its_permissions_and_its_links(saved, tmp_path):
    private, link = saved("old"), tmp_path / "link.csv"
    private.chmod(0o640)
    link.symlink_to(private)
    with replacing_file(link) as draft:
        draft.write_text("new")
        assert not draft.stat().st_mode & stat.S_IROTH
    assert (link.is_symlink(), private.read_text()) == (True, "new")
    assert stat.S_IMODE(private.stat().st_mode) == 0o640


WRITE_AND_WAIT = """
import pathlib, sys, time
from sentiment_zoo.atomic import replacing_file
from sentiment_zoo.cli import plain_errors

with plain_errors(), replacing_file(pathlib.Path(sys.argv[1])) as draft:
    draft.write_text("new")
    print("writing", flush=True)
    time.sleep(60)
"""


def test_sigterm_leaves_the_old_file_and_no_draft(saved, tmp_path):
    path = saved("old")
    with start_python("-c", WRITE_AND_WAIT, path) as process:
        process.stdout.readline()
        process.terminate()
    assert (process.returncode, path.read_text(), list(tmp_path.iterdir())) == (143, "old", [path])


def test_the_next_run_removes_a_dead_writers_draft_and_no_other(tmp_path):
    path = tmp_path / "out.csv"
    with start_python("-c", WRITE_AND_WAIT, path) as process:
        process.stdout.readline()
        write_table(path, one_row("好"))
        drafts_of_the_living = list(tmp_path.glob(".*/out.csv"))
        process.kill()
    write_table(path, one_row("好"))
    assert (len(drafts_of_the_living), list(tmp_path.iterdir())) == (1, [path])


WRITE_PAST_A_LIMIT = """
import pathlib, resource, sys
import pyarrow as pa
from sentiment_zoo.cli import plain_errors
from sentiment_zoo.files.writing import write_table

resource.setrlimit(resource.RLIMIT_FSIZE, (2_000, 2_000))
for rows in (5_000, 1):  # A workbook may fail in its sheet, or in its archive.
    for path in sorted(pathlib.Path(sys.argv[1]).glob("*" if rows > 1 else "*.xlsx")):
        try:
            with plain_errors():
                write_table(path, [pa.record_batch({"id": range(rows)})])
        except SystemExit as exit:
            print(exit.code, file=sys.stderr)
"""


def test_a_full_disk_gives_one_line_and_keeps_the_old_file(saved, tmp_path):
    paths = [saved("old", f"out.{suffix}") for suffix in ("csv", "jsonl", "parquet", "xlsx")]
    lines = run_python("-c", WRITE_PAST_A_LIMIT, tmp_path).stderr.splitlines()
    assert lines == [f"Error: {path}: File too large" for path in [*paths, paths[-1]]]
    assert [path.read_text() for path in sorted(tmp_path.iterdir())] == ["old"] * 4
