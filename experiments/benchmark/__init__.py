"""Our models and their peers, timed in turn on the same cores."""
