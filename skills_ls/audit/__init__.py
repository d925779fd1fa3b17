"""What a skill can do, read from its files. Nothing is run, and nothing is judged."""
