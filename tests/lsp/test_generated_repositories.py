"""Renames and fixes, through the real server, on repositories that a seed makes."""

import json
import os
import random
from collections import Counter
from pathlib import Path

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from tests.support.repositories import git
from tests.support.trees import hooks_running, skill, write

pytestmark = pytest.mark.parametrize("editor", ["neovim"], indirect=True)

NAMES = ["deploy", "notes", "회의록", "lint", "pdf-forms"]
ROOTS = [".claude/skills", ".agents/skills", "kit/skills", "pkg/.claude/skills"]
PLUGIN_ROOT = "${CLAUDE_PLUGIN_ROOT}"
PAGE = "references/guide.md"

SLIPS_IN_FRONTMATTER = [
    "user_invocable: false",
    "context fork",
    "allowed-tools: Raed",
    "argument-hint: [file] [more]",
    "when_to_use: Use when: asked",
    "license: MIT\nlicense: MIT",
    "compatibility: Needs C #11",
]
SLIPS_IN_BODY = [
    "Read [the guide](references/gide.md).",
    "Read [the guide](References/Guide.md).",
    "Run `scripts/new.sh -v`.",
    "Run `./scripts/run.sh -v`.",
    "See [Filling in](#filing-in).\n\n## Filling in\n\nDo it.",
    "A page costs $5/month.",
    "Run `python {baseDir}/tools/shared.py`.",
    "```sh\ncat $SKILL_DIR/references/guide.md\n```",
    "Read `/home/myriam/notes.txt`.",
    "See [the other](../gone/SKILL.md).",
]


def generate(project, rng, with_slips=False):
    """Skills that name each other and their files in many ways. Returns each one's folder."""
    folders = {name: f"{rng.choice(ROOTS)}/{name}" for name in rng.sample(NAMES, 3)}
    files = {
        "kit/.claude-plugin/plugin.json": '{"name": "kit", "description": "Tools."}',
        "kit/tools/shared.py": "",
        "kit/hooks/log.sh": "#!/bin/sh\n",
    }
    commands = [f'"{PLUGIN_ROOT}/hooks/log.sh"']
    for name, folder in folders.items():
        other = rng.choice(list(folders))
        sibling = os.path.relpath(folders[other], folder).replace(os.sep, "/")
        own = f"{PLUGIN_ROOT}/skills/{name}" if folder.startswith("kit") else PLUGIN_ROOT
        in_project = f"$CLAUDE_PROJECT_DIR/{folder.removeprefix('pkg/')}"
        start = rng.choice([own, in_project] if ".claude" in folder else [own])
        hooks = hooks_running(f"sh {start}/scripts/run.sh")["hooks"]
        fields = [f"hooks: {json.dumps(hooks, ensure_ascii=False)}", "metadata: {team: docs}"]
        lines = [
            "Run `sh scripts/run.sh`.",
            'Run `sh "${CLAUDE_SKILL_DIR:-.}/scripts/run.sh"`.',
            "Read {baseDir}/references/guide.md.",
            f"See [the steps]({PAGE}#steps).",
            f"Then run /{other}, and see [its guide]({sibling}/{PAGE}).",
        ]
        fields, lines = rng.sample(fields, rng.randint(0, 2)), rng.sample(lines, 3)
        if with_slips:
            fields += rng.sample(SLIPS_IN_FRONTMATTER, rng.randint(0, 1))
            lines += rng.sample(SLIPS_IN_BODY, 2)
        body = "\n\n".join([f"Read [the guide]({PAGE}) and `scripts/run.sh`.", *lines, ""])
        declared = f"my-{name}" if with_slips and rng.random() < 0.3 else name
        links = ["[up](../SKILL.md)", "[it](scripts/run.sh)", "`{baseDir}/scripts/run.sh`"]
        files |= {
            f"{folder}/SKILL.md": skill(declared, f"Handles {rng.random()}.", *fields, body=body),
            f"{folder}/{PAGE}": f"## Steps\n\nSee {' and '.join(rng.sample(links, 2))}.\n",
            f"{folder}/scripts/run.sh": "#!/bin/sh\n",
            f"{folder}/local.json": "{}",
        }
        if folder.startswith("kit"):
            commands.append(f'sh "{own}/scripts/run.sh"')
    name, folder = rng.choice(list(folders.items()))
    restrictions = {
        ".gitignore": rng.choice([f"{folder}/local.json", "local.json", f"**/{name}/*.json"]),
        ".claude/settings.json": json.dumps({"skillOverrides": {name: "off"}}),
        "opencode.json": f'{{"permission": {{"skill": {{"{name}": "deny"}}}}}} // ours',
        "skills-ls.toml": rng.choice([f'disabled = ["{name}"]', f'exclude = ["{folder}"]']),
    }
    files |= dict(rng.sample(list(restrictions.items()), 0 if with_slips else rng.randint(1, 2)))
    files["kit/hooks/hooks.json"] = json.dumps(
        hooks_running(" && ".join(commands)), ensure_ascii=False
    )
    write(project, files)
    git(project, "init")
    return folders


async def findings(editor):
    return (await editor.command("check"))["diagnostics"]


async def exposure(editor):
    """How much is found, served, switched on and seen by git. None of it may grow."""
    counts = Counter(found["rule"] for found in await findings(editor))
    listed = (await editor.command("list"))["skills"]
    counts["served"] = sum(each["status"] == "active" for each in listed)
    for each in (await editor.command("compat", location=str(editor.project)))["skills"]:
        verdicts = map(json.dumps, each["assistants"].values())
        counts["switched on"] += sum("switches it off" not in verdict for verdict in verdicts)
    untracked = git(editor.project, "ls-files", "--others", "--exclude-standard")
    counts["seen by git"] = len(untracked.splitlines())
    return counts


async def open_at(editor, path, after=""):
    text = (editor.project / path).read_bytes().decode()
    return await editor.open(text.replace(after, f"{after}‸", 1), path)


@pytest.mark.parametrize("seed", range(6))
async def test_a_rename_breaks_nothing_and_lifts_nothing(editor, seed):
    rng, made = random.Random(seed), 0
    for number, folder in enumerate(generate(editor.project, rng).values()):
        renames = [
            ("[the guide](", rng.choice(["docs/new guide.md", "안내.md"])),
            (") and `", rng.choice(["bin/go.sh", "scripts/go.sh"])),
            ("name: ", f"renamed-{number}"),
        ]
        for after, name in renames:
            before = await exposure(editor)
            await open_at(editor, f"{folder}/SKILL.md", after)
            try:
                edit = await editor.ask("rename", new_name=name)
            except JsonRpcException as refusal:
                assert "Then rename again" in str(refusal)
                continue
            finally:
                editor.close()
            editor.apply(edit)
            made += 1
            assert await exposure(editor) - before == Counter(), (folder, name)
    assert made >= 4


@pytest.mark.parametrize("seed", range(6))
async def test_every_fix_can_be_applied_and_removes_its_finding(editor, seed):
    rng, applied, tried = random.Random(seed), 0, set()
    generate(editor.project, rng, with_slips=True)
    found = await findings(editor)
    while finding := next((each for each in found if key_of(each) not in tried), None):
        tried.add(key_of(finding))
        path = Path(finding["path"]).relative_to(editor.project).as_posix()
        await open_at(editor, path)
        line = types.Position(finding["line"] - 1, 0)
        context = types.CodeActionContext([], only=["quickfix"])
        offered = await editor.ask("codeAction", range=types.Range(line, line), context=context)
        fixes = [each for each in offered if each.diagnostics[0].code == finding["rule"]]
        fix = rng.choice(fixes) if fixes else None
        if fix and fix.edit:
            editor.apply(fix.edit)
        if fix and fix.command:
            await editor.run(fix.command)
        editor.close()
        if fix:
            applied += 1
            before, found = found, await findings(editor)
            rule = finding["rule"]
            assert count_of(rule, found) < count_of(rule, before), (fix.title, path)
    assert applied >= 4


def count_of(rule, found):
    return sum(each["rule"] == rule for each in found)


def key_of(finding):
    return finding["path"], finding["rule"], finding["message"]
