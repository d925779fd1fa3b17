"""Reads a skill's scripts, and the commands that run them. Nothing here runs one."""
