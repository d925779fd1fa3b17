"""Faults of the other frontmatter fields, and of the file that Codex reads beside them."""
