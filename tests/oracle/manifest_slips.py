"""A valid marketplace with one plugin, and every way to get one of its values wrong."""

import copy
import json
from typing import NamedTuple

from tests.support.trees import skill

MARKETPLACE, PLUGIN = ".claude-plugin/marketplace.json", "forms/.claude-plugin/plugin.json"
HANDLER = {"type": "command", "command": "true", "timeout": 5}
MANIFESTS = {
    MARKETPLACE: {
        "name": "office",
        "owner": {"name": "Accounts", "email": "accounts@example.org"},
        "metadata": {"description": "For an office.", "version": "1"},
        "plugins": [
            {"name": "forms", "source": "./forms", "category": "paper", "tags": ["pdf"]},
            {"name": "mail", "source": {"source": "github", "repo": "a/b", "sha": "a" * 40}},
            {"name": "post", "source": {"source": "npm", "package": "a"}, "strict": True},
        ],
    },
    PLUGIN: {
        "name": "forms",
        "version": "1.0.0",
        "description": "Fills in forms.",
        "author": {"name": "Accounts"},
        "homepage": "https://example.org",
        "keywords": ["pdf"],
        "skills": ["./skills"],
        "commands": "./commands",
        "agents": ["./agents/clerk.md"],
        "dependencies": ["mail"],
        "defaultEnabled": True,
        "mcpServers": {"files": {"command": "true", "args": ["a"]}},
        "userConfig": {"desk": {"type": "string", "title": "Desk", "description": "Yours."}},
    },
    "forms/hooks/hooks.json": {
        "description": "Signs forms.",
        "hooks": {
            "PreToolUse": [{"matcher": "Write", "hooks": [HANDLER]}],
            "Stop": [{"hooks": [dict(HANDLER)]}],
        },
    },
    "forms/.mcp.json": {
        "mcpServers": {
            "local": {"command": "true", "env": {"A": "b"}},
            "remote": {"type": "http", "url": "https://example.org"},
        }
    },
}
PROMPTS = {
    "forms/skills/pdf/SKILL.md": skill("pdf"),
    "forms/commands/sign.md": skill("sign"),
    "forms/agents/clerk.md": skill("clerk"),
}
WRONG_VALUES = {"number": 7, "text": "a b", "list": [7], "object": {"a": 7}, "gone": None}
WRONG_PATHS = ["./missing", "../forms", "skills", "./skills/pdf/SKILL.md"]
WRONG_LINES = [
    "description: a,\nb c",
    "description: [a]",
    "description:\n  a: b",
    'description: "a" b',
    "description: Use when: x",
    "description: >\n  a\nargument-hint: [a] [b]",
    "description: a\nargument-hint: [a] [b]",
    "description: a\nallowed-tools: [7]",
    "description: a\nshell: fish",
]


class Slip(NamedTuple):
    id: str
    path: str
    text: str
    lines: range
    """Where a finding about it may start."""

    @property
    def files(self):
        valid = {path: json.dumps(value, indent=1) for path, value in MANIFESTS.items()}
        return {**valid, **PROMPTS, self.path: self.text}


def slips():
    for path, manifest in MANIFESTS.items():
        text = json.dumps(manifest, indent=1)
        last = text.count("\n")
        yield Slip(f"{path} comma", path, text[:-2] + ",\n}", range(last, last + 1))
        for trail, value in _values(manifest):
            paths = WRONG_PATHS if str(value).startswith("./") else []
            for name, wrong in (*WRONG_VALUES.items(), *zip(paths, paths, strict=True)):
                yield _changed(f"{path} {'.'.join(map(str, trail))} {name}", path, trail, wrong)
    for path, text in PROMPTS.items():
        for lines in WRONG_LINES:
            written = text.replace(text.splitlines()[2], lines)
            yield Slip(f"{path} {lines}", path, written, range(3, 4 + lines.count("\n")))


def _values(value, trail=()):
    pairs = value.items() if isinstance(value, dict) else enumerate(value)
    for key, inner in pairs:
        yield (*trail, key), inner
        if isinstance(inner, dict | list):
            yield from _values(inner, (*trail, key))


def _changed(id, path, trail, wrong):
    def with_value(at, new):
        root = holder = copy.deepcopy(MANIFESTS[path])
        for key in at[:-1]:
            holder = holder[key]
        if new is None:
            del holder[at[-1]]
        else:
            holder[at[-1]] = new
        return json.dumps(root, indent=1)

    # A missing key is reported on the object that lacks it, at its start or on a key of it.
    place = trail[:-1] if wrong is None else trail
    text = with_value(trail, wrong)
    marked = with_value(place, "MARK") if place else "MARK"
    first = marked[: marked.index("MARK")].count("\n") + 1
    return Slip(id, path, text, range(first, first + text.count("\n") - marked.count("\n") + 1))
