"""The small skill and plugin that the documentation's examples vary."""

import json
from collections.abc import Mapping

from skills_ls.rules.rule import Example

PLUGIN = ".claude-plugin/plugin.json"
MARKETPLACE = ".claude-plugin/marketplace.json"
IN_PLUGIN = {PLUGIN: '{"name": "forms"}\n'}


def pdf_skill(*fields: str, name: str = "pdf", description: str = "Fills in PDF forms.") -> str:
    lines = ["---", f"name: {name}", f"description: {description}", *fields, "---"]
    return "\n".join([*lines, "Read the form first.", ""])


def with_body(body: str, *files: str, settings: Mapping[str, object] | None = None) -> Example:
    """For a rule that concerns only the body. The `files` are bundled, and empty."""
    header = "---\nname: pdf\ndescription: Fills in PDF forms. Use when the user has one.\n---\n"
    return Example(f"{header}{body}\n", dict.fromkeys(files, "") or None, settings)


def with_script(
    script: str, body: str = "Run `python scripts/fill.py`.", path: str = "scripts/fill.py"
) -> Example:
    return with_body(body)._replace(files={path: script})


def as_file(path: str, content: object, files: Mapping[str, str] | None = None) -> Example:
    """A file that is no skill. Any `content` but text is written as JSON."""
    text = content if isinstance(content, str) else json.dumps(content, indent=2) + "\n"
    return Example(text, files, path=path)


def stop_hook(command: str) -> Example:
    """A plugin's hook, beside the script `hooks/sign.sh`."""
    handler = json.dumps({"type": "command", "command": command})
    text = f'{{"hooks": {{"Stop": [{{"hooks": [\n  {handler}\n]}}]}}}}\n'
    return Example(text, {**IN_PLUGIN, "hooks/sign.sh": "true\n"}, path="hooks/hooks.json")
