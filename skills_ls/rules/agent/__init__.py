"""Faults in the frontmatter of Claude Code's agents."""
