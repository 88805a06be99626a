"""One script per table, figure or benchmark. Run with make, or `python -m experiments.NAME`."""

import sentiment_zoo  # noqa: F401  (first, so that TensorFlow starts quietly)
