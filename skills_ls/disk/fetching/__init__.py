"""Fetches sources for `skills-ls sync`: the only code that may reach the network.

No server imports it, and nothing that it fetches is run.
"""
