"""Reads a skill's text into values with exact spans. Never raises on bad input, does no I/O."""
