"""Diagnostics and their fixes: `<family>/<rule>.py`, each found without being listed.

A rule sees one file and keyed look-ups. It never touches the disk or loops over all skills.
"""
