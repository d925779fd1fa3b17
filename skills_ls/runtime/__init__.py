"""What assistants get: the catalog, permission decisions and payloads.

It sees only saved, trusted skills, keeps no state, does no I/O and runs nothing.
"""
