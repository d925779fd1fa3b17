"""Faults of `name`."""
