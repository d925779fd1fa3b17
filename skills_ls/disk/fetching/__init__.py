"""Fetches sources for `skills-ls sync`: the only code that may reach the network.

No server fetches, and nothing that is fetched is run.
"""
