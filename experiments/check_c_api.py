"""Exports a model, runs the export from C, and compares the probabilities with Python's."""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from absl import flags
from tensorflow.core.protobuf.saved_model_pb2 import SavedModel

import sentiment_zoo as sz

from .launch import launch

MODEL = flags.DEFINE_string("model", "model", "A model folder.")
PREFIX = flags.DEFINE_string("libtensorflow", "", "The folder with its include/ and lib/.")

TEXTS = [
    "房间干净，服务热情，下次还来",
    "服務態度很差[怒] @客服 等了1.5小时",
    "",
    "好",
    "OK😀𠀋",
    "太吵了，" * 500,
]


def main() -> None:
    prefix = Path(PREFIX.value).absolute()
    if not (prefix / "include/tensorflow/c/c_api.h").is_file():
        raise sz.InputError("Give libtensorflow's folder: make check-c-api LIBTENSORFLOW=FOLDER")
    classifier = sz.load(MODEL.value)
    with tempfile.TemporaryDirectory() as scratch:
        export, program = classifier.export(scratch), Path(scratch, "serve")
        libraries = [
            f"-L{prefix}/lib",
            f"-Wl,-rpath,{prefix}/lib",
            "-ltensorflow",
            "-ltensorflow_framework",
        ]
        source = Path(__file__).with_name("serve.c")
        subprocess.run(
            ["cc", str(source), f"-I{prefix}/include", *libraries, "-o", str(program)], check=True
        )

        (graph,) = SavedModel.FromString((export / "saved_model.pb").read_bytes()).meta_graphs
        signature = graph.signature_def["serving_default"]
        tensors = signature.inputs["text"].name, signature.outputs["probabilities"].name
        version, *numbers = subprocess.check_output(
            [program, export, *tensors, *TEXTS], text=True
        ).split()

    gap = np.abs(np.array(numbers, float) - classifier.predict_proba(TEXTS).ravel()).max()
    print(f"{classifier.arch} through libtensorflow {version}: the largest difference is {gap:.1e}")
    sys.exit(int(not gap <= 1e-5))


if __name__ == "__main__":
    launch(main)
