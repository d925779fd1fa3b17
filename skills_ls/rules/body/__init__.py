"""Rules on the Markdown body, and on what assistants do to its text."""
