"""What a skill can do, read from its text. Nothing is run, and nothing is judged."""
