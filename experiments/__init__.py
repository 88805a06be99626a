"""One script per table, figure or benchmark. Run with make, or `python -m experiments.NAME`."""
