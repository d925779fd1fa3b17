"""Faults that come from where a skill lies, who reads it there, and its neighbours."""
