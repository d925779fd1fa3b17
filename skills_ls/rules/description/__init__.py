"""Faults of `description`."""
