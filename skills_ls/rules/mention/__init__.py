"""Rules on the skills, commands and agents that a text names."""
