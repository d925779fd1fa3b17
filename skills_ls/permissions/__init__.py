"""Decides one tool call by a skill's `allowed-tools` and `disallowed-tools`. It fails closed."""
