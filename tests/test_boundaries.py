"""What the package leaves alone: its host's settings, the terminal, and private names."""

import ast
import re
import sys

import keras
import pytest

from sentiment_zoo.training.optimizer import LazyAdam
from tests.samples import ROOT, run_python

OPTIMIZER = ROOT / "sentiment_zoo/training/optimizer.py"
NAMED_TUPLE_METHODS = {"_asdict", "_fields", "_replace"}

QUIET_USE = """
import os, sys
os.environ.pop("TF_NUM_INTRAOP_THREADS", None)
os.environ.pop("TF_ENABLE_ONEDNN_OPTS", None)
import sentiment_zoo as sz
from tests.samples import reviews
sz.load().explain("不错")
print([name for name in sys.modules if name.startswith(("sentiment_zoo.training", "gensim"))])
print([name for name in os.environ if name.startswith(("TF_NUM", "TF_ENABLE"))])
model = sz.SentimentClassifier("fasttext", max_epochs=3, word_vectors=sys.argv[1], verbose=False)
model.set_params(arch="cnn").fit(*reviews(200))
"""


def test_predicting_loads_no_training_code_and_quiet_training_is_silent(tmp_path):
    (tmp_path / "vectors.txt").write_text("2 2\n房间 1 0\n失望 0 1\n", "utf-8")
    result = run_python("-c", QUIET_USE, tmp_path / "vectors.txt")
    assert (result.stdout, result.stderr) == ("[]\n[]\n", "")


def private_names(source):
    """Those that the source reads, and does not itself define."""
    nodes = list(ast.walk(ast.parse(source)))
    attributes = [node for node in nodes if isinstance(node, ast.Attribute)]
    defined = {node.attr for node in attributes if isinstance(node.ctx, ast.Store)}
    defined |= {node.name for node in nodes if isinstance(node, ast.FunctionDef)}
    return {node.attr for node in attributes if re.match("_[a-z]", node.attr)} - defined


def test_only_the_optimizer_uses_another_librarys_private_names():
    others = [path for path in (ROOT / "sentiment_zoo").rglob("*.py") if path != OPTIMIZER]
    source = "\n".join(path.read_text("utf-8") for path in others)
    assert private_names(source) <= NAMED_TUPLE_METHODS
    assert not re.search(r"keras\.src|tensorflow\.python", source)


@pytest.mark.parametrize(
    "name", sorted({*private_names(OPTIMIZER.read_text("utf-8")), "_all_reduce_sum_gradients"})
)
def test_keras_still_has_the_private_names_that_the_optimizer_needs(name):
    adam = LazyAdam.__base__()
    adam.build([keras.Variable([0.0])])
    assert hasattr(adam, name)


MANY_FITS = """
import re, sentiment_zoo as sz
from tests.samples import reviews
for seed in range(7):
    sz.SentimentClassifier("cnn", max_epochs=1, verbose=False).fit(*reviews(120, seed=seed))
    print(re.search(r"VmRSS:\\s*(\\d+)", open("/proc/self/status").read())[1])
"""


@pytest.mark.skipif(sys.platform != "linux", reason="It reads /proc.")
def test_memory_is_flat_over_many_fits():
    kilobytes = list(map(int, run_python("-c", MANY_FITS).stdout.split()))
    assert kilobytes[-1] - kilobytes[2] < 60_000  # One model's tables and graphs take 50,000.
