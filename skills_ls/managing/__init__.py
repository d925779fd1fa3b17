"""A user's own skills across assistants: where each stands, and the links and switches for it.

It never removes or overwrites a user's file. Of a settings file it changes only its own entry.
"""
