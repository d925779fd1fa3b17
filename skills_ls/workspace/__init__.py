"""The live state of a workspace: its snapshot, its open files and the thread that watches it.

It knows no request and no protocol.
"""
