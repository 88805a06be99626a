"""One measurement of an export, in a process that has only TensorFlow. `benchmark_text` runs it."""

import json
import re
import statistics
import sys
import time
from pathlib import Path

import tensorflow as tf


def main(export: str, texts_file: str, part: str) -> None:
    texts = json.loads(Path(texts_file).read_text())
    started = time.perf_counter()
    model = tf.saved_model.load(export)
    load_seconds = time.perf_counter() - started

    def seconds(batch: list[str]) -> float:
        started = time.perf_counter()
        model.signatures["serving_default"](text=tf.constant(batch))
        return time.perf_counter() - started

    first = seconds(texts[:1])
    if part == "speed":
        one = statistics.median(seconds([text]) for text in texts[:200])
        bulk = sum(seconds(texts[start : start + 500]) for start in range(0, len(texts), 500))
        print(f"  loads in {load_seconds:.1f} s, and takes {first:.1f} s over its first request")
        print(
            f"  {1000 * one:.1f} ms for one review, "
            f"{len(texts) / bulk:,.0f} a second in batches of 500"
        )
        return

    long, short = ["".join(texts)[:100_000]], texts[:255]
    batch = {"long": long, "short": short, "mixed": long + short}[part]
    elapsed = min(seconds(batch) for _ in range(3))
    # Linux only. `getrusage` would give the parent's peak, which a new process inherits.
    peak = int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]) / 1024
    print(f"  {part}, {len(batch)} texts: {1000 * elapsed:.0f} ms, process peak {peak:.0f} MB")


if __name__ == "__main__":
    main(*sys.argv[1:])
