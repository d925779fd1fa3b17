"""Faults in hooks, and in the other commands that a host runs by itself."""
