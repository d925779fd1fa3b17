"""Runs the rules on saved files, and gives records that a report can show."""
