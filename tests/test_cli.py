import json

import pandas as pd
import pytest

import sentiment_zoo as sz
from sentiment_zoo.cli import main
from tests.samples import reviews, run_python


def run(*arguments):
    main(list(map(str, arguments)))


@pytest.fixture
def data(tmp_path):
    texts, labels = reviews(200)
    table = pd.DataFrame(
        {"编号": [f"{row:04}" for row in range(200)], "评论": texts, "情感": labels}
    )
    table.to_csv(tmp_path / "评论 1.csv", index=False, encoding="gbk")
    return tmp_path / "评论 1.csv"


def test_train_then_export(data, tmp_path, capsys):
    options = ["--arch", "cnn", "--options", '{"filters": 8}', "--max_epochs", 2, "--seed", 3]
    run(
        "train",
        "--data",
        data,
        "--out",
        tmp_path / "model",
        *options,
        "--log_dir",
        tmp_path / "model/logs",
    )
    printed = capsys.readouterr()
    assert "negative (100), positive (100)" in printed.err
    assert "macro-F1" in printed.out
    model = sz.load(tmp_path / "model")
    assert (model.seed, len(model.history_), model.options) == (3, 2, {"filters": 8})

    run("export", "--model", tmp_path / "model", "--out", tmp_path / "serving")
    assert capsys.readouterr().out.strip() == str(tmp_path / "serving/1")
    assert (tmp_path / "serving/1/saved_model.pb").is_file()


def test_predict_keeps_rows_and_columns_and_marks_empty_texts(model_folder, data, tmp_path):
    with data.open("a") as file:
        file.write("0200,,negative\n")
    run("predict", "--model", model_folder, "--data", data, "--out", tmp_path / "out.csv")
    given = pd.read_csv(data, dtype=str, encoding="gbk", keep_default_na=False)
    written = pd.read_csv(tmp_path / "out.csv", dtype=str, keep_default_na=False)
    pd.testing.assert_frame_equal(written.iloc[:, :3], given)
    assert list(written)[3:] == [
        "predicted_label",
        "probability_negative",
        "probability_positive",
        "note",
    ]
    assert (written["predicted_label"] == written["情感"]).mean() > 0.9
    assert list(written["note"]) == [""] * 200 + ["empty text"]


def test_evaluate_names_an_unknown_label(model_folder, data, capsys):
    with data.open("a") as file:
        file.write("0200,so-so,neutral\n")
    run("evaluate", "--model", model_folder, "--data", data, "--json")
    printed = capsys.readouterr()
    assert 0.9 < json.loads(printed.out)["accuracy"] < 1
    assert "never saw the labels ['neutral']" in printed.err


def test_predict_is_quiet_and_works_in_any_locale(model_folder):
    command = ["-m", "sentiment_zoo", "predict", "--model", model_folder, "--json", "房间，糟糕。"]
    result = run_python(*command, LC_ALL="C", PYTHONIOENCODING="ascii")
    assert result.stderr == ""
    assert json.loads(result.stdout).items() >= {
        ("text", "房间，糟糕。"),
        ("predicted_label", "negative"),
    }


def test_help_does_not_import_tensorflow():
    result = run_python("-X", "importtime", "-m", "sentiment_zoo", "train", "--help")
    assert "--arch" in result.stdout
    assert "argparse" in result.stderr
    assert "numpy" not in result.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("train --data nowhere.csv --out {folder}/m", "no file nowhere.csv"),
        ("train --data {folder} --out {folder}/m", "Is a directory"),
        ("train --data {data} --out {folder}", "holds other files"),
        ("train --data {data} --out {data}/m", "is a file"),
        ("train --data {data} --out {folder}/m --gpus 99", "99 GPUs"),
        ("train --data {data} --out {folder}/m --user_dictionary no.txt", "no.txt: No such file"),
        ("train --data chnsenticorp --out {folder}/m", "SENTIMENT_ZOO_DATA"),
        ("train --data {data} --out {folder}/m --log_dir {data}", "File exists"),
        ("predict --model {model}", "either texts or --data"),
        ("predict --model {model} --data {data} --out {data}", "is the input"),
        ("predict --model {model} 好 --out {folder}/out.doc", "must end in .csv"),
        ("evaluate --model {folder} --data {data}", "not a model folder"),
        ("evaluate --model {model} --data {data} --label_column 编号", "never saw"),
    ],
)
def test_a_mistake_gets_one_line_and_changes_nothing(arguments, message, model_folder, data):
    before = data.read_bytes()
    with pytest.raises(SystemExit, match=f"^Error: .*{message}.*$"):
        run(
            *(
                word.format(model=model_folder, data=data, folder=data.parent)
                for word in arguments.split()
            )
        )
    assert [path.read_bytes() for path in data.parent.iterdir()] == [before]
