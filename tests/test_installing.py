"""The package as users get it: built, installed elsewhere, and run away from the checkout."""

import os
import shutil
import subprocess
import sys

import nbformat
import pytest
from nbclient import NotebookClient

from tests.samples import ROOT


def test_a_wheel_holds_everything_and_predicts_outside_the_checkout(tmp_path):
    source, site = tmp_path / "source", tmp_path / "site"
    clutter = shutil.ignore_patterns(".*", "__pycache__", "*.egg-info", "build", "results")
    shutil.copytree(ROOT, source, ignore=clutter)
    install = ["-m", "pip", "install", "--no-deps", "--target", site, source]
    subprocess.run([sys.executable, *install], check=True, capture_output=True)

    def files(folder):
        return {path.relative_to(folder) for path in folder.rglob("*") if path.suffix != ".pyc"}

    for ours, installed in [("sentiment_zoo",) * 2, ("experiments", "sentiment_zoo/experiments")]:
        assert files(source / ours) <= files(site / installed)
    shutil.rmtree(source)

    def run(*arguments):
        environment = os.environ | {"PYTHONPATH": str(site)}
        command = [sys.executable, "-m", *arguments]
        return subprocess.run(command, cwd=site, env=environment, capture_output=True).stdout

    assert b"\tnegative\t" in run("sentiment_zoo", "predict", "这家店不太行")
    assert b"60 to 40" in run("sentiment_zoo.experiments.table3", "--help")


@pytest.mark.parametrize("path", sorted(ROOT.glob("notebooks/*.ipynb")), ids=lambda path: path.stem)
def test_a_notebook_runs_and_draws(path, tmp_path, monkeypatch):
    monkeypatch.setenv("QUICK", "1")
    notebook = nbformat.read(path, as_version=4)
    NotebookClient(notebook, timeout=300, resources={"metadata": {"path": tmp_path}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    assert any("image/png" in output.get("data", ()) for output in outputs)
