import io
import json
import re
import shutil

import pandas as pd
import pytest

import sentiment_zoo as sz
from sentiment_zoo.cli import main
from tests.samples import reviews, run_python, start_python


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
    assert list(written.iloc[-1, 3:-1]) == [""] * 3


def test_a_file_of_many_parts_gets_each_rows_own_answer(model_folder, tmp_path):
    texts = reviews(450)[0]
    pd.DataFrame({"padding": "0" * 40_000, "text": texts}).to_csv(tmp_path / "a.csv")
    run(
        "predict",
        "--model",
        model_folder,
        "--data",
        tmp_path / "a.csv",
        "--out",
        tmp_path / "b.csv",
    )
    written = pd.read_csv(tmp_path / "b.csv", usecols=["probability_positive"]).squeeze()
    expected = sz.load(model_folder).predict_proba(texts)[:, 1]
    assert written.to_numpy() == pytest.approx(expected, abs=1e-5)


def test_evaluate_names_an_unknown_label(model_folder, data, capsys):
    with data.open("a") as file:
        file.write("0200,so-so,neutral\n")
    run("evaluate", "--model", model_folder, "--data", data, "--json")
    printed = capsys.readouterr()
    assert 0.9 < json.loads(printed.out)["accuracy"] < 1
    assert "never saw the labels ['neutral']" in printed.err


def test_evaluate_shows_mistakes_training_rows_and_a_plot(model_folder, data, tmp_path, capsys):
    rows = [(text, int(label == "positive")) for text, label in zip(*reviews(30), strict=True)]
    pd.DataFrame([*rows, ("糟糕\x1b[2J糟糕", 1)], columns=["text", "label"]).to_csv(
        data, index=False
    )
    run("evaluate", "--model", model_folder, "--data", data, "--out", tmp_path / "plot.png")
    printed = capsys.readouterr()
    assert "Reading 0 as negative, 1 as positive" in printed.err
    assert re.search(r"\b(2\d|30) of them were also training rows", printed.out)
    assert re.search(r"positive +1 +15", printed.out)
    assert re.search(r"positive +negative +[\d.]+% +糟糕 \[2J糟糕", printed.out)
    assert (tmp_path / "plot.png").read_bytes().startswith(b"\x89PNG")


def test_compare_recommends_on_validation_rows_and_saves_that_model(data, tmp_path, capsys):
    command = ["compare", "--data", data, "--out", tmp_path / "c", "--arch", "cnn,bow_svm"]
    run(*command, "--max_epochs", 1, "--json")
    result = json.loads(capsys.readouterr().out)
    assert result["recommended"] == sz.load(result["model"]).arch == "bow_svm"
    low, high = result["scores"]["cnn"]["accuracy"]["interval"]
    assert low <= result["scores"]["cnn"]["accuracy"]["value"] <= high

    run(*command, "--max_epochs", 1)
    printed = capsys.readouterr()
    assert "Recommended: bow_svm" in printed.out
    assert printed.err.count("stored result") == 2


def test_explain_gives_offsets(model_folder, capsys):
    run("explain", "--model", model_folder, "房间，糟糕。", "--json")
    best = max(json.loads(capsys.readouterr().out)["spans"], key=lambda span: span["contribution"])
    assert (best["start"], best["end"], best["text"]) == (3, 5, "糟糕")


def test_predict_reads_a_pipe_with_the_preset(monkeypatch, capsys):
    piped = "这家店不太行，不会再来了\n\n味道很好，下次还来\n".encode("gbk")
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(piped)))
    run("predict", "--json")
    first, blank, last = map(json.loads, capsys.readouterr().out.splitlines())
    assert (first["predicted_label"], last["predicted_label"]) == ("negative", "positive")
    assert blank["note"] == "empty text"


def test_killed_training_leaves_the_old_model_and_resumes(data, model_folder, tmp_path, capsys):
    out = shutil.copytree(model_folder, tmp_path / "model")
    command = ["train", "--data", data, "--out", out, "--arch", "fasttext", "--patience", 99]
    with start_python("-m", "sentiment_zoo", *command, "--max_epochs", 99) as process:
        next(line for line in process.stderr if "epoch 2" in line)
        process.kill()
    assert sz.load(out).arch == "separable_cnn"
    run(*command, "--max_epochs", 4)
    assert "Resuming after epoch" in capsys.readouterr().err
    assert sz.load(out).arch == "fasttext"
    assert not list(out.glob("*checkpoint*"))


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
        ("train --data {folder} --out {folder}/m", "a file per class"),
        ("train --data {data} --out {folder}", "holds other files"),
        ("train --data {data} --out {data}/m", "is a file"),
        ("train --data {data} --out {folder}/m --gpus 99", "99 GPUs"),
        ("train --data {data} --out {folder}/m --user_dictionary no.txt", "no.txt: No such file"),
        ("train --data chnsenticorp --out {folder}/m", "SENTIMENT_ZOO_DATA"),
        ("train --data {data} --out {folder}/m --log_dir {data}", "File exists"),
        ("predict --model {model} 好 --data {data}", "either texts or --data"),
        ("predict --model {model} --data {data} --out {data}", "is the input"),
        ("predict --model {model} 好 --out {folder}/out.doc", "must end in .csv"),
        ("predict --data {folder} --out {folder}/out.csv", "inside the input folder"),
        ("train --data {data} --out {folder}/m --start_from {model}", "shares no encoder"),
        ("train --data {data} --out {model} --start_from {model}", "is the model to start from"),
        ("train --data {data} --out {folder}/m --teacher {data}", "needs a column probability_"),
        ("train --data {data} --out {folder}/m --word_vectors {data}", "word2vec"),
        ("compare --data {data} --out {folder}", "holds other files"),
        ("compare --data {data} --out {folder}/c --arch gpt", "no architecture 'gpt'"),
        ("report --data {data} --out {folder}/r.html --date_column 日期", "no one column '日期'"),
        ("predict --model {model} --data {data} --encoding utf-8", "not utf-8"),
        ("predict --model {model} --data {data} --sheet 三月", "not a workbook"),
        ("predict --model {model} \udcb2\udcee", "not valid .* locale"),
        ("explain --model {model} \udcb2\udcee", "not valid .* locale"),
        ("report --data {data} --out {folder}/r.html --group_column 评论", "quotes no text"),
        ("explain --model {model} 好 --label so-so", "not among"),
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
