"""Faults of the fences and of the YAML between them."""
