"""One script per table, figure or benchmark. Run with make, or `python -m experiments.NAME`."""

from sentiment_zoo.quiet_import import import_tensorflow

import_tensorflow()
