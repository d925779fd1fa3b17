"""Writing skills and workspaces for a test."""

from pathlib import Path

ROOT = Path(__file__).parent.parent.parent
# In pieces, so that no scanner takes this file for a leak.
TOKEN = "ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7bC0eF3hJ6"


def skill(name, description=None, *fields, body="Do the thing.\n"):
    """The text of a clean skill, with more frontmatter lines if given."""
    description = description or f"Handles every request about {name}."
    return "\n".join(["---", f"name: {name}", f"description: {description}", *fields, "---", body])


def hooks_running(command, event="Stop"):
    """What a hooks.json holds."""
    return {"hooks": {event: [{"hooks": [{"type": "command", "command": command}]}]}}


def write(folder, files):
    """Write text or bytes, byte for byte, by relative path."""
    for path, content in files.items():
        file = folder / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def texts(folder):
    """The text of every file below the folder, by relative path."""
    files = (file for file in folder.rglob("*") if file.is_file())
    return {file.relative_to(folder).as_posix(): file.read_bytes().decode() for file in files}


def add_skill(folder, name, description=None, *fields, root=".agents/skills", **more):
    """Write a clean skill below `folder`, and return its file."""
    path = f"{root}/{name}/SKILL.md"
    return write(folder, {path: skill(name, description, *fields, **more)}) / path
