"""Counts the uses of skills in the assistants' own logs.

The logs are private. They are read as a stream and never written, and nothing leaves this package
but names and paths of skills, counts and times.
"""
