"""Runs the real loaders offline and compares them with our predictions.

`python -m tests.oracle --help` is the way in. The ordinary tests use only `recorded/`.
"""
