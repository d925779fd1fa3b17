"""Offsets, edits, paths and other plain-text tools. Knows nothing of skills and does no I/O."""
