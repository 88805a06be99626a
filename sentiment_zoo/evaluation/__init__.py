"""Metrics, their intervals, and tests of claims about them."""
