"""The public surface as a list of facts, gathered through the doors that programs use.

`python -m tests.released.surface > tests/released/surface.txt` records a release. Run it only to
add the facts of a new release: a line that is there is a promise.
"""

import inspect
import json
import os
import re
import subprocess
import tempfile
from pathlib import Path

import skills_ls
from tests.mcp.clients import bare, shake_hands
from tests.support.doors import Daemon, run, run_json
from tests.support.trees import ROOT, add_skill, write

VSCODE = ROOT / "editor-clients" / "vscode"

# Each is an operation, its request, and the same request as a command line.
REQUESTS = [
    ("list", {}, "list"),
    ("catalog", {"format": "xml", "via": "file", "budget": 9000}, "catalog --budget 9000"),
    ("tool", {"style": "Skill", "provider": "openai"}, "tool --style Skill --provider openai"),
    ("tool", {"provider": "anthropic", "budget": 0}, "tool --provider anthropic --budget 0"),
    ("tool", {"provider": "mcp"}, "tool --provider mcp"),
    ("activate", {"name": "plain", "arguments": "x", "loaded": ["0"]}, "activate plain x"),
    ("activate", {"input": "/forked x"}, "activate --input /forked"),
    ("activate", {"name": "forked", "invokedBy": "model", "approved": "0"}, "activate forked"),
    ("activate", {"name": "plian"}, "activate plian"),
    ("readResource", {"name": "plain", "path": "notes.md"}, "read plain notes.md"),
    ("readResource", {"name": "plain", "path": "logo.png"}, "read plain logo.png"),
    ("readResource", {"name": "plain", "path": "none", "invokedBy": "user"}, "read plain none"),
    ("inspectContext", {"messages": ["Hello", {"role": "user", "content": "Hi"}]}, None),
    ("compat", {}, "compat"),
    ("check", {"publish": False}, "check"),
]


def make_project(project):
    plain = add_skill(project, "plain", body="See [notes](notes.md) and [more](missing.md).\n")
    write(plain.parent, {"notes.md": "Notes\n", "logo.png": b"\x89PNG\0"})
    fields = ("context: fork", "allowed-tools: Read", "model: opus", "argument-hint: FILE")
    add_skill(project, "forked", None, *fields, root=".claude/skills")


def keys_of(label, value):
    """Every key below a JSON value, with its type where it has one."""
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from keys_of(f"{label}.{key}", inner)
    elif isinstance(value, list) and value:
        for inner in value:
            yield from keys_of(f"{label}[]", inner)
    elif value is not None and value != []:
        yield f"{label} is {type(value).__name__}"
    yield label


def commands(project):
    usage = run("--help", cwd=project, env={"COLUMNS": "200"}).stdout
    for command in ["", *re.findall(r"^  ([a-z][\w-]*) ", usage, re.MULTILINE)]:
        text = run(*command.split(), "--help", cwd=project, env={"COLUMNS": "200"}).stdout
        for line in re.findall(r"^  (-\S+(?:,? \S+)*)", text, re.MULTILINE):
            for flag in re.findall(r"(?<![\w-])--?[A-Za-z][\w-]*", line):
                yield f"{command or 'skills-ls'} {flag}"
                for choices in re.findall(r"\{(.*?)\}", line):
                    yield from (f"{command} {flag} {choice}" for choice in choices.split(","))


def command_json(project):
    lines = [f"{line} --trust" for _, _, line in REQUESTS if line]
    lines += ["rule", "rule secret", "sync", "trust --revoke", "new fresh --root scratch"]
    for line in lines:
        words = line.split()
        yield from keys_of(words[0], run_json(*words, cwd=project, status=None))


def language_server(project):
    with Daemon(start=False) as server:
        options = {"trustedFolders": [str(project)]}
        capabilities = server.initialize(project, options=options)["capabilities"]
        yield from (f"capability {name}" for name in capabilities)
        yield from capabilities["executeCommandProvider"]["commands"]
        for operation, request, _ in REQUESTS:
            answer = server.command(operation, folder=project.as_uri(), **request)
            yield from keys_of(operation, answer)
        add_skill(project, "later")
        for method in ("skillsLs/didChangeSkills", "skillsLs/didChangeCatalog"):
            yield from keys_of(method, server.notified(method))


def mcp(project):
    with bare(project) as (_, ask):
        yield from keys_of("capabilities", shake_hands(ask)["capabilities"])
        for tool in ask("tools/list")["result"]["tools"]:
            schema = tool["inputSchema"]
            yield f"{tool['name']} requires {', '.join(schema['required'])}"
            yield from (f"{tool['name']} takes {key}" for key in schema["properties"])
        for name, arguments in [
            ("activate_skill", {"name": "plain"}),
            ("read_skill_resource", {"name": "plain", "path": "notes.md"}),
        ]:
            yield from keys_of(name, ask("tools/call", name=name, arguments=arguments)["result"])
        yield from keys_of("prompts/get", ask("prompts/get", name="plain")["result"])
        answer = ask("resources/read", uri="skill://plain/notes.md")
        yield from keys_of("resources/read", answer["result"])


def settings(project):
    def facts(label, schema):
        yield label
        yield from (f"{label} may be {choice}" for choice in schema.get("enum", ()))
        if "type" in schema:
            yield f"{label} is {schema['type']}"
        for key, inner in schema.get("properties", {}).items():
            yield from facts(f"{label}.{key}", inner)
        for inner in (schema.get("items"), schema.get("additionalProperties")):
            if isinstance(inner, dict):
                yield from facts(f"{label}[]", inner)
        for inner in schema.get("oneOf", ()):
            yield from facts(label, inner)

    return facts("setting", json.loads(run("schema", cwd=project).stdout))


def rules(project):
    return (rule["id"] for rule in run_json("rule", cwd=project)["rules"])


def python(_):
    for name in skills_ls.__all__:
        yield name
        if name.endswith("Result"):
            yield from (f"{name}.{key}" for key in getattr(skills_ls, name).__annotations__)
    yield from (f"InvalidParams is {base.__name__}" for base in skills_ls.InvalidParams.__mro__)
    for name, method in inspect.getmembers(skills_ls.Skills, inspect.isfunction):
        if name == "__init__" or not name.startswith("_"):
            for position, parameter in enumerate(inspect.signature(method).parameters.values()):
                is_keyword = parameter.kind is parameter.KEYWORD_ONLY
                where = "by keyword" if is_keyword else f"at {position}"
                untyped = parameter.replace(annotation=parameter.empty)
                yield f"Skills.{name} takes {untyped} {where}"


def vscode(_):
    manifest = json.loads((VSCODE / "package.json").read_text(encoding="utf-8"))
    contributes = manifest["contributes"]
    yield f"extension {manifest['publisher']}.{manifest['name']}"
    yield from (f"command {each['command']}" for each in contributes["commands"])
    yield from (f"tool {each['name']}" for each in contributes["languageModelTools"])
    yield from (f"participant {each['id']}" for each in contributes["chatParticipants"])
    sections = contributes["configuration"]
    for section in sections if isinstance(sections, list) else [sections]:
        yield from (f"setting {name}" for name in section["properties"])
    declarations = (VSCODE / "src" / "api.d.ts").read_text(encoding="utf-8")
    for block in declarations.split("\nexport ")[1:]:
        name = block.split()[1]
        yield f"type {name}"
        members = re.findall(r"^  (?:readonly )?(\w+)\??[:(]", block, re.MULTILINE)
        yield from (f"type {name}.{member}" for member in members)


def neovim(project):
    script = """
    vim.cmd.runtime("plugin/skills_ls.lua")
    for name in pairs(require("skills_ls")) do io.write("function ", name, "\\n") end
    for _, name in ipairs(vim.fn.getcompletion("Skills ", "cmdline")) do
      io.write(":Skills ", name, "\\n")
    end
    """
    runtime = f"lua vim.opt.runtimepath:prepend([[{ROOT / 'editor-clients' / 'neovim'}]])"
    command = ["nvim", "--clean", "--headless", "--cmd", runtime, "-l", "-"]
    done = subprocess.run(command, input=script, cwd=project, capture_output=True, text=True)
    return done.stdout.splitlines()


PARTS = [commands, command_json, language_server, mcp, settings, rules, python, vscode, neovim]


def facts_of(part, project):
    make_project(project)
    return {f"{part.__name__}: {fact}" for fact in part(project)}


def without_implied(facts):
    """Sorted. `a.b is str` says already that there are `a` and `a.b`."""
    implied = {fact[: end.start()] for fact in facts for end in re.finditer(r"\.|\[| is ", fact)}
    return sorted(facts - implied)


if __name__ == "__main__":
    for part in PARTS:
        with tempfile.TemporaryDirectory() as home, tempfile.TemporaryDirectory() as project:
            os.environ.update(HOME=home, USERPROFILE=home, SKILLS_LS_CONFIG_DIR=home)
            print(*without_implied(facts_of(part, Path(project).resolve())), sep="\n")
