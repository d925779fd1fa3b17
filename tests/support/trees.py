"""Writing skills and workspaces for a test."""

from pathlib import Path

ROOT = Path(__file__).parent.parent.parent


def skill(name, description=None, *fields, body="Do the thing.\n"):
    """The text of a clean skill, with more frontmatter lines if given."""
    description = description or f"Handles every request about {name}."
    return "\n".join(["---", f"name: {name}", f"description: {description}", *fields, "---", body])


def write(folder, files):
    """Write text or bytes, byte for byte, by relative path."""
    for path, content in files.items():
        file = folder / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def add_skill(folder, name, description=None, *fields, root=".agents/skills", **more):
    """Write a clean skill below `folder`, and return its file."""
    path = f"{root}/{name}/SKILL.md"
    return write(folder, {path: skill(name, description, *fields, **more)}) / path
