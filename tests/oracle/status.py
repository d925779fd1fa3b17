"""Compares `status` with what five real assistants send their model, in a generated home.

It then runs `link`, `disable` and `enable`, and compares again after each. TOOLS is a folder that
this installs the assistants into. It exits with 1 on any disagreement.
"""

import argparse
import json
import random
import re
import subprocess
import sys
from pathlib import Path

from tests.oracle.assistants import CODEX_CONFIG
from tests.oracle.conversations import (
    CLAUDE_CODE,
    CLAUDE_CODE_ENV,
    COPILOT_CLI,
    COPILOT_CLI_ENV,
    converse,
    texts,
)
from tests.oracle.install import install
from tests.oracle.sandbox import sandbox, write
from tests.oracle.streaming_model import URL
from tests.support.doors import COMMAND
from tests.support.trees import skill

USER_ROOTS = [".agents/skills", ".claude/skills", ".codex/skills", ".copilot/skills"]
PROJECT_ROOTS = [".agents/skills", ".claude/skills", ".gemini/skills", ".github/skills"]
ASSISTANTS = ["claude-code", "codex", "gemini-cli", "copilot-cli", "opencode"]
ALL_TARGETS = ["--target", ",".join(ASSISTANTS)]


def lay_out(box, project, chance, size):
    """Each description starts with a mark of its own, which shows the copy that a model got."""
    roots = [box.home / root for root in USER_ROOTS] + [project / root for root in PROJECT_ROOTS]
    marks = (f"Mark{number:04}" for number in range(10_000))

    def add(root, name, *fields):
        description = f"{next(marks)} {'Does a thing well. ' * chance.randint(2, 25)}".strip()
        write(root / name / "SKILL.md", skill(name, description, *fields))

    for number in range(size):
        name, kind = f"skill-{number:03}", chance.random()
        root, other = (
            chance.sample(roots, 2) if kind < 0.5 else roots[:2][:: chance.choice([1, -1])]
        )
        odd = ["disable-model-invocation: true", "argument-hint: [a] [b]", "paths: '*.css'"]
        add(root, name, *([chance.choice(odd)] if chance.random() < 0.1 else []))
        if kind < 0.08 or kind > 0.98:
            add(other, name)
        elif kind > 0.85:
            other.mkdir(parents=True, exist_ok=True)
            (other / name).symlink_to(root / name)
    market, plugins = box.root / "market", ["one", "two", "three"]
    for plugin in plugins:
        write(market / plugin / ".claude-plugin/plugin.json", json.dumps({"name": plugin}))
        for number in range(4):
            add(market / plugin / "skills", f"{plugin}-{number}")
    entries = [{"name": plugin, "source": f"./{plugin}"} for plugin in plugins]
    index = {"name": "local", "owner": {"name": "Us"}, "plugins": entries}
    write(market / ".claude-plugin/marketplace.json", json.dumps(index))
    steps = [("marketplace", "add", market), *(("install", f"{p}@local") for p in plugins)]
    for step in [*steps, ("disable", "three@local")]:
        box.run(box.package(CLAUDE_CODE), "plugin", *step, **CLAUDE_CODE_ENV)


def write_settings(box, project, chance, size):
    def some():
        return [f"skill-{number:03}" for number in chance.sample(range(size), 6)]

    def overrides():
        return {name: chance.choice(["off", "name-only", "user-invocable-only"]) for name in some()}

    claude = box.home / ".claude/settings.json"
    write(claude, json.dumps({**json.loads(claude.read_bytes()), "skillOverrides": overrides()}))
    write(project / ".claude/settings.local.json", json.dumps({"skillOverrides": overrides()}))
    provider = f'{{ name = "local", base_url = "{URL}/v1", wire_api = "responses" }}'
    off = "".join(f'[[skills.config]]\nname = "{name}"\nenabled = false\n' for name in some())
    own = f'model_provider = "local"\nmodel_providers.local = {provider}\n'
    write(box.home / ".codex/config.toml", f"{own}{CODEX_CONFIG}\n{off}")
    gemini = {
        "security": {"auth": {"selectedType": "gemini-api-key"}},
        "privacy": {"usageStatisticsEnabled": False},
        "skills": {"disabled": [name.upper() for name in some()]},
    }
    write(box.home / ".gemini/settings.json", f"// Mine.\n{json.dumps(gemini, indent=2)}\n")
    write(box.home / ".copilot/settings.json", json.dumps({"disabledSkills": some()}, indent=4))
    write(box.home / ".copilot/config.json", json.dumps({"trustedFolders": [str(box.root)]}))
    options = {"baseURL": f"{URL}/v1", "apiKey": "none"}
    local = {"npm": "@ai-sdk/openai-compatible", "models": {"any": {}}, "options": options}
    rules = {**dict.fromkeys(some(), "deny"), "skill-01*": "allow"}
    opencode = {"model": "local/any", "provider": {"local": local}, "permission": {"skill": rules}}
    write(box.home / ".config/opencode/opencode.json", json.dumps(opencode, indent=2))


def start_of(box, assistant):
    """Its command line and its variables."""
    if assistant == "claude-code":
        return [box.package(CLAUDE_CODE), "-p", "Hello."], CLAUDE_CODE_ENV
    if assistant == "copilot-cli":
        return [box.package(COPILOT_CLI), "-p", "Hello.", "--trust-folder"], COPILOT_CLI_ENV
    if assistant == "codex":
        program = box.package("@openai/codex/bin/codex.js")
        return ["node", program, "exec", "--skip-git-repo-check", "Hello."], {}
    if assistant == "gemini-cli":
        program = box.package("@google/gemini-cli/bundle/gemini.js")
        variables = {"GEMINI_API_KEY": "none", "GOOGLE_GEMINI_BASE_URL": URL}
        variables |= {"GEMINI_CLI_TRUST_WORKSPACE": "true", "METADATA_SERVER_DETECTION": "none"}
        return ["node", program, "-m", "gemini-2.5-pro", "-p", "Hello."], variables
    off = ["AUTOUPDATE", "MODELS_FETCH", "LSP_DOWNLOAD", "DEFAULT_PLUGINS"]
    variables = {f"OPENCODE_DISABLE_{feature}": "1" for feature in off}
    variables |= {"OPENCODE_PURE": "1", "npm_config_offline": "true"}
    return [box.package("opencode-linux-x64/bin/opencode"), "run", "Hello."], variables


def disagreements(status, assistant, sent):
    """Without a description, only its name shows that one of a skill's copies is listed."""
    if assistant == "gemini-cli":  # It also sends a tree of the project's folders.
        sent = "\n".join(re.findall(r"<skill>.*?</skill>", sent, re.DOTALL))
    names = set(re.findall(r"\b(?:skill-\d{3}|(?:one|two|three)-\d)\b", sent))
    states = {}
    for each in status["skills"]:
        name, state = each["name"].rpartition(":")[2], each["states"][assistant]
        states.setdefault(name, []).append(state)
        is_described = each["description"].split()[0] in sent
        if state != "unknown" and is_described != (state in ("full", "shortened")):
            yield f"{each['location']} is {state}, and its description is sent: {is_described}"
    for name in names | set(states):
        listed = [s for s in states.get(name, ()) if s in ("full", "shortened", "name-only")]
        if "unknown" not in states.get(name, ()) and bool(listed) != (name in names):
            yield f"{name} is {states.get(name)}, and its name is sent: {name in names}"
        if assistant == "codex" and sent.count(f"- {name}:") != len(listed):
            yield f"{name} is {states.get(name)}, and is listed another number of times"


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.oracle.status", description=__doc__)
    parser.add_argument("tools", type=Path, metavar="TOOLS")
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    parser.add_argument("--count", type=int, default=150)
    options = parser.parse_args()
    install(tools := options.tools.resolve())
    chance, wrong = random.Random(options.seed), 0
    print(f"seed {options.seed}")
    with sandbox(tools) as box:
        project = box.root / "project"
        subprocess.run(["git", "init", "-q", project], check=True)
        lay_out(box, project, chance, options.count)
        write_settings(box, project, chance, options.count)

        def ours(*words):
            command = [*COMMAND, *words, *ALL_TARGETS, "--json"]
            return json.loads(box.run(*command, cwd=project, may_say='"changes"'))

        names = [f"skill-{number:03}" for number in chance.sample(range(options.count), 40)]
        steps = [(), ("link", *names[:25]), ("disable", *names[15:]), ("enable", *names[25:])]
        for step in steps:
            changes = ours(*step)["changes"] if step else []
            status = ours("status")
            states = [state for each in status["skills"] for state in each["states"].values()]
            changed = sum(change["outcome"] == "changed" for change in changes)
            print(
                f"{step[0] if step else 'start'}: {changed} changes; {len(states)} answers, of"
                f" which {states.count('unknown') / len(states):.1%} are unknown"
            )
            for assistant in ASSISTANTS:
                command, variables = start_of(box, assistant)
                _, requests = converse(box, *command, cwd=project, **variables)
                for line in disagreements(status, assistant, "\n".join(texts(requests[0]))):
                    wrong += 1
                    print(f"  {assistant}: {line}", flush=True)
    print(f"{wrong} disagreements")
    return bool(wrong)


if __name__ == "__main__":
    sys.exit(main())
