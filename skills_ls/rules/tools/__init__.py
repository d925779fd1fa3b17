"""Faults in `allowed-tools` and `disallowed-tools`."""
