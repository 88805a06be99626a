import json
from dataclasses import replace

import pandas as pd
import pytest
from absl import flags
from absl.testing import flagsaver

from experiments import ablations, ddccnn, depth, protocols, standard_split, table3, table4, tune
from sentiment_zoo.data import Dataset, Splits
from sentiment_zoo.data.downloads import UnavailableError
from sentiment_zoo.models.cost import multiply_adds_per_token
from sentiment_zoo.studies import Entry, Protocol, Study
from sentiment_zoo.studies.markup import Grid, as_latex, as_markdown
from sentiment_zoo.studies.runs import Run
from tests.samples import reviews

PROTOCOL = Protocol("made-up reviews", Dataset(*reviews(200)), Dataset(*reviews(40, seed=1)))


@pytest.fixture
def trainings(monkeypatch):
    """The architectures trained so far."""
    started, measure = [], Run.measure

    def counted(classifier, *arguments):
        started.append(classifier.arch)
        return measure(classifier, *arguments)

    monkeypatch.setattr(Run, "measure", counted)
    return started


@pytest.fixture
def results(tmp_path):
    flags.FLAGS.mark_as_parsed()
    with flagsaver.flagsaver(out=str(tmp_path / "results"), quick=True):
        yield tmp_path / "results"


def test_a_study_resumes_and_never_reuses_a_stale_result(tmp_path, trainings, monkeypatch):
    study = Study(PROTOCOL, [Entry("lexicon")], seeds=1, max_epochs=1, folder=tmp_path)
    first = study.run()
    assert (
        replace(study, seeds=2).run()["lexicon"][0].train_seconds
        == first["lexicon"][0].train_seconds
    )
    assert len(trainings) == 2

    replace(study, entries=[Entry("lexicon", options={"reach": 2})]).run()
    replace(study, protocol=replace(PROTOCOL, test=Dataset(*reviews(40, seed=2)))).run()
    for path in (tmp_path / "runs").iterdir():
        path.write_bytes(path.read_bytes()[:100])
    study.run()
    monkeypatch.setattr("sentiment_zoo.studies.study.environment", lambda: "upgraded")
    study.run()
    replace(study, keep_models=True).run()
    assert len(trainings) == 7


def test_table3_end_to_end_on_a_file(results, tmp_path, capsys):
    pd.DataFrame(dict(zip(["text", "label"], reviews(400), strict=True))).to_csv(
        tmp_path / "a_b.csv"
    )
    with flagsaver.flagsaver(data=str(tmp_path / "a_b.csv")):
        table3.main()

    table = pd.read_csv(results / "table3-own-data.csv", index_col="model")
    assert list(table.index) == [
        "cnn",
        "rnn",
        "lstm",
        "bilstm",
        "text_cnn",
        "separable_cnn",
        "tfidf_svm",
    ]
    assert (
        table[["accuracy", "precision", "recall", "f1", "unseen_accuracy"]]
        .stack()
        .between(0.8, 1)
        .all()
    )
    assert (table["accuracy_low"] <= table["accuracy"]).all()
    config = json.loads((results / "table3-own-data-config.json").read_text("utf-8"))
    assert config["rows"] == {"train": 240, "test": 160}
    assert config["models"]["cnn"]["options"]["kernel_size"] == 3
    assert "keras" in config["environment"]["libraries"]
    assert r"a\_b.csv" in (results / "table3-own-data.tex").read_text("utf-8")
    assert (results / "table3-own-data.png").read_bytes().startswith(b"\x89PNG")
    assert "does not hold" in capsys.readouterr().out


def test_without_chnsenticorp_table3_says_that_it_is_a_stand_in(results, monkeypatch, capsys):
    monkeypatch.setattr(table3, "ENTRIES", [Entry("lexicon")])
    monkeypatch.setattr(table3, "CLAIMS", [])
    with flagsaver.flagsaver(data="chnsenticorp"), pytest.raises(UnavailableError):
        table3.main()
    table3.main()

    title = (results / "table3-stand-in.md").read_text("utf-8").splitlines()[0]
    for line in (title, capsys.readouterr().out.splitlines()[-1]):
        assert "STAND-IN" in line
        assert "SENTIMENT_ZOO_DATA" in line
    assert all("stand-in" in path.name for path in results.glob("*.*"))


@pytest.mark.parametrize(
    ("script", "plots"),
    [
        (table4, ["table4-stand-in"]),
        (standard_split, ["standard-split"]),
        (ddccnn, ["ddccnn", "ddccnn-epochs"]),
        (depth, ["depth", "depth-sweep"]),
        (ablations, ["ablations", "region-conv"]),
        (tune, []),
    ],
    ids=lambda value: getattr(value, "__name__", ""),
)
def test_a_script_names_real_options_and_judges_its_claims(
    script, plots, results, trained, monkeypatch
):
    """Each entry is resolved, but one small model stands in for all of their training."""
    data = Dataset(reviews(300)[0], [0, 1] * 150)
    corpus = Splits(*data.split(0.2, seed=0))
    monkeypatch.setattr(protocols, "load_corpus", lambda _: corpus)
    monkeypatch.setattr(protocols, "table4_stand_in", lambda: data)
    model = trained("fasttext")

    def measure(classifier, rows, protocol):
        texts = {"test": protocol.test.texts, **protocol.rewrites}
        probabilities = {name: model.predict_proba(part) for name, part in texts.items()}
        return Run(probabilities, model.history_, model.validation_scores_, 1, 1, 0, 1, 1)

    monkeypatch.setattr(Run, "measure", measure)
    script.main()
    assert sorted(path.stem for path in results.glob("*.png")) == plots
    assert len(list((results / "runs").iterdir())) >= 6


def test_tuning_sees_no_test_text():
    other = replace(PROTOCOL, test=Dataset(*reviews(40, seed=5)))
    tuning = protocols.for_tuning(PROTOCOL, other)
    tested = {*PROTOCOL.test.texts, *other.test.texts}
    assert tested & set(PROTOCOL.train.texts)
    assert not tested & {*tuning.train.texts, *tuning.validation.texts, *tuning.test.texts}


def test_multiply_adds_follow_the_papers_formulas(trained, fit):
    c, t, s, width = 100, 128, 256, 3
    assert multiply_adds_per_token(trained("cnn").model_) == width * c * s
    assert multiply_adds_per_token(trained("separable_cnn").model_) == c * t + width * t * s
    per_channel = fit("separable_cnn", options={"per_channel": True, "filters": t})
    assert multiply_adds_per_token(per_channel.model_) == c * t + width * t


def test_markup_keeps_text_as_text():
    document = [Grid(["a|b"], [["<script> 5% & [x](y)"]])]
    assert r"| a\|b |" in as_markdown("t", document)
    assert r"\<script> 5% \& [x\](y)" in as_markdown("t", document)
    assert r"\textless{}script\textgreater{} 5\% \&" in as_latex("t", document)
