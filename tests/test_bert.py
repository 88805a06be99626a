import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import sentiment_zoo as sz
from sentiment_zoo.models.checkpoints import BertCheckpoint
from sentiment_zoo.models.folding import for_inference
from sentiment_zoo.text import Corpus
from sentiment_zoo.text.chunks import as_tensor, trace
from tests import tiny_bert
from tests.samples import reviews
from tests.tiny_bert import TOKENS, WINDOW, hidden_states, write_checkpoint

pytestmark = pytest.mark.xdist_group("bert")


@pytest.fixture(scope="module")
def checkpoint(tmp_path_factory):
    folder = tmp_path_factory.mktemp("检查点")
    weights = write_checkpoint(folder, scale=0.4)
    return BertCheckpoint.open(folder), weights


@pytest.fixture(scope="module")
def cut(checkpoint):
    graph = trace(Corpus([]).preprocessor(["pieces"], checkpoint[0].vocabulary()).call)
    return lambda *texts: [
        [TOKENS[id_] for id_ in row] for row in graph(as_tensor(texts))["pieces"].to_list()
    ]


@given(st.lists(st.lists(st.text("abcfunlez", min_size=1, max_size=9), max_size=4), max_size=4))
def test_words_are_cut_into_their_longest_pieces(cut, texts):
    expected = [[piece for word in words for piece in tiny_bert.pieces(word)] for words in texts]
    assert cut(*map(" ".join, texts)) == [["[CLS]", *row, "[SEP]"] for row in expected]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("UNaffable好好，ab!c", "un ##aff ##able 好 好 , ab ! c"),
        ("áb\ue000c", "abc"),
        ("a" * 101 + " 龘 a😀", "[UNK] [UNK] [UNK]"),
    ],
)
def test_han_characters_and_punctuation_stand_alone(cut, text, expected):
    assert cut(text) == [["[CLS]", *expected.split(), "[SEP]"]]


@pytest.mark.parametrize("depth", [1, 2])
def test_the_encoder_computes_berts_equations(checkpoint, depth):
    encoder = checkpoint[0].encoder(depth, frozen=0, dropout=0.1)
    rows = [[2, 9, 14, 30, 3], [2, 3], [2, 5, 3]]
    padded = np.array([row + [0] * (5 - len(row)) for row in rows], "int32")
    expected = [hidden_states(checkpoint[1], row, depth) for row in rows]
    np.testing.assert_allclose(encoder.encode(padded), np.concatenate(expected), atol=1e-4)
    np.testing.assert_allclose(encoder(padded), [states[0] for states in expected], atol=1e-4)


@pytest.mark.parametrize("windows", [2, 20])
def test_every_window_of_a_long_text_is_read(checkpoint, windows):
    inner = np.random.default_rng(0).integers(4, len(TOKENS), (windows, WINDOW - 2))
    firsts = [hidden_states(checkpoint[1], [2, *row, 3])[0] for row in inner]
    encoder = checkpoint[0].encoder(None, None, dropout=0.0)
    summary = encoder(np.array([[2, *inner.ravel(), 3]], "int32"))
    np.testing.assert_allclose(summary[0], np.mean(firsts, axis=0), atol=1e-4)


@pytest.mark.filterwarnings("ignore:No rows were held out")
def test_frozen_layers_do_not_learn_and_the_others_do(checkpoint):
    options = {"checkpoint": checkpoint[0].folder, "frozen": 1}
    classifier = sz.SentimentClassifier("bert", max_epochs=1, options=options, verbose=False)
    classifier.fit(*reviews(40))
    tuned, untouched = classifier.model_.get_layer("bert"), checkpoint[0].encoder(None, 0, 0.1)
    changed = [
        not np.array_equal(ours.get_weights()[0], theirs.get_weights()[0])
        for ours, theirs in zip([tuned, *tuned.blocks], [untouched, *untouched.blocks], strict=True)
    ]
    assert changed == [False, False, True]


def test_bfloat16_is_close_to_float32(trained):
    classifier = trained("bert")
    block = {"pieces": classifier.preprocessor_.encode(reviews(20)[0])["pieces"].to_tensor()}
    gap = np.abs(for_inference(classifier.model_, True)(block) - classifier.model_(block)).max()
    assert 0 < gap < 0.3


def test_it_teaches_and_is_fine_tuned_again(trained, fit, tmp_path):
    texts, labels = reviews(120, seed=4)
    student = sz.SentimentClassifier("fasttext", max_epochs=1)
    data = student.prepare(texts, labels, unlabelled=["糟糕，真糟糕"], teacher=trained("bert"))
    assert data.targets[-1, 0] > 0.5
    trained("bert").save(tmp_path)
    again = fit("bert", start_from=tmp_path, max_epochs=1, learning_rate=1e-6)
    assert again.score(texts, labels) > 0.85


def edit_config(folder, **changes):
    path = folder / "config.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


@pytest.mark.parametrize(
    ("damage", "options", "message"),
    [
        (lambda folder: (folder / "vocab.txt").unlink(), {}, "has no vocab.txt"),
        (lambda folder: (folder / "model.safetensors").write_text("no"), {}, "damaged"),
        (lambda folder: edit_config(folder, model_type="roberta"), {}, "only 'bert'"),
        (lambda folder: edit_config(folder, hidden_size=32), {}, "damaged"),
        (lambda folder: None, {"layers": 3}, "from 1 to this checkpoint's 2"),
    ],
)
def test_an_unusable_checkpoint_is_explained(fit, tmp_path, damage, options, message):
    write_checkpoint(tmp_path)
    damage(tmp_path)
    with pytest.raises(sz.InputError, match=message):
        fit("bert", options={"checkpoint": tmp_path, **options})


def test_with_no_network_the_message_offers_a_folder_or_a_mirror(fit, monkeypatch, tmp_path):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    with pytest.raises(sz.InputError, match=r"FOLDER.*HF_ENDPOINT"):
        fit("bert", options={})
