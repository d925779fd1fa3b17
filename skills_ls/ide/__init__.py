"""Editing features as plain records with offsets. Knows no protocol and opens no file itself."""
