"""Rules on text that should not be in a skill at all."""
