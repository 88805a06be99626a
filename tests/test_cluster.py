"""Two real worker processes, on loopback."""

import json
import socket

import pytest

import sentiment_zoo as sz
from tests.samples import reviews, start_python

WORKER = """
import hashlib, json, os, sys
import sentiment_zoo as sz
from sentiment_zoo.training.monitor import Monitor
from tests.samples import reviews

folder, index, last_epoch = sys.argv[1], sys.argv[2], int(sys.argv[3])
record = Monitor.record
Monitor.record = lambda self, epoch, scores: (
    os.kill(os.getpid(), 9) if epoch == last_epoch else record(self, epoch, scores)
)
# Batches of five split unevenly, so the workers' embedding gradients differ in size.
model = sz.SentimentClassifier("cnn", max_epochs=4, batch_size=5, checkpoint_dir=folder)
model.fit(*reviews(201), reviews(20, seed=1)).save(f"{folder}/model-{index}")
weights = hashlib.sha256(b"".join(w.tobytes() for w in model.model_.get_weights())).hexdigest()
print(json.dumps([weights, len(model.history_), model.score(*reviews(200, seed=2))]))
"""


@pytest.fixture
def start_workers(tmp_path):
    started = []

    def start(second_dies_after):
        with (
            socket.create_server(("127.0.0.1", 0)) as a,
            socket.create_server(("127.0.0.1", 0)) as b,
        ):
            cluster = {"worker": [f"127.0.0.1:{one.getsockname()[1]}" for one in (a, b)]}
        for index, last_epoch in enumerate([0, second_dies_after]):
            config = json.dumps({"cluster": cluster, "task": {"type": "worker", "index": index}})
            started.append(
                start_python("-c", WORKER, tmp_path, index, last_epoch, TF_CONFIG=config)
            )
        return started[-2:]

    yield start
    for process in started:
        process.kill()
        process.communicate()


def test_workers_agree_and_resume_after_one_is_killed(start_workers, tmp_path):
    chief, second = start_workers(second_dies_after=2)
    _, errors = second.communicate(timeout=180)
    assert second.returncode == -9, errors
    next(line for line in chief.stderr if "epoch 2" in line)
    chief.kill()

    outputs = [worker.communicate(timeout=180) for worker in start_workers(second_dies_after=0)]
    (chief_result, chief_log), (second_result, second_log) = outputs
    assert "Resuming after epoch 2" in chief_log
    assert "epoch" not in second_log
    assert chief_result == second_result
    assert [path.name for path in tmp_path.glob("model-*")] == ["model-0"]

    _, epochs, accuracy = json.loads(chief_result)
    alone = sz.SentimentClassifier("cnn", max_epochs=4, batch_size=5, verbose=False)
    alone.fit(*reviews(201), reviews(20, seed=1))
    assert epochs == 4
    assert accuracy == pytest.approx(alone.score(*reviews(200, seed=2)), abs=0.03)
