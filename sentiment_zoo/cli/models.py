"""What `--model` and `--classes` name, and how TensorFlow is set up for it."""

import json
import os
import sys
from argparse import Namespace
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from sentiment_zoo.quiet_import import import_tensorflow

if TYPE_CHECKING:
    from sentiment_zoo.inference.predictor import Predictor


def load_model(arguments: Namespace) -> "Predictor":
    start_tensorflow(for_bert=_holds_bert(arguments.model))
    from sentiment_zoo.inference.predictor import Predictor

    model = Predictor.load(arguments.model)
    return model.among(arguments.classes) if arguments.classes else model


def start_tensorflow(for_bert: bool) -> None:
    """Import TensorFlow. A command owns its process, so it may choose the fastest settings.

    The small networks' ops run faster side by side than each split among the cores, and oneDNN
    spends longer preparing each new shape than it saves. BERT needs every thread, and oneDNN.
    """
    if not for_bert and "tensorflow" not in sys.modules:  # Later, it would only mislead.
        os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "0")
        os.environ.setdefault("TF_NUM_INTRAOP_THREADS", str(max((os.cpu_count() or 1) // 2, 1)))
    import_tensorflow()


def _holds_bert(model: str | None) -> bool:
    with suppress(OSError, ValueError, TypeError, KeyError):  # Loading will say what is wrong.
        manifest = Path(model or "", "model.json").expanduser().read_text("utf-8-sig")
        return "pieces" in json.loads(manifest)["features"]
    return False
