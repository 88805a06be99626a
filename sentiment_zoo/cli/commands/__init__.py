"""A module per command, each with `run(arguments)`.

Results go to standard output, and the rest to standard error. TensorFlow is imported only once
the input has been checked.
"""
