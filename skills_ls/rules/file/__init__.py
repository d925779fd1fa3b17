"""Faults of the file itself: its name, size and encoding."""
