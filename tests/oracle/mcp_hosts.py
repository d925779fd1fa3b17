"""Runs real MCP hosts offline with `skills-ls mcp` and 300 skills, and reads what the model gets.

TOOLS is a folder that this installs the hosts into. It needs Linux x64, npm and micromamba.
"""

import argparse
import base64
import json
import sys
from pathlib import Path

from tests.oracle import streaming_model
from tests.oracle.assistants import CODEX_CONFIG
from tests.oracle.install import install
from tests.oracle.sandbox import sandbox, write
from tests.oracle.streaming_model import URL
from tests.support.trees import skill

PIXEL = (
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAIAAACQd1PeAAAADElEQVR4nGP4z8AAAAMBAQDJ/pLvAAAAAElFTkSuQmCC"
)
CALLS = [
    ("search_skills", {"query": "count stripes"}),
    ("activate_skill", {"name": "zebra"}),
    ("read_skill_resource", {"name": "zebra", "path": "dot.png"}),
    ("activate_skill", {"name": "zguarded"}),
]


def claude_code(box, server, typed):
    config = json.dumps({"mcpServers": {"skills": {"command": server[0], "args": server[1:]}}})
    program = box.package("@anthropic-ai/claude-code-linux-x64/claude")
    prompt = f"/mcp__skills__zebra {typed}" if typed else "Hello."
    variables = {
        "ANTHROPIC_BASE_URL": URL,
        "ANTHROPIC_API_KEY": "none",
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        "ENABLE_TOOL_SEARCH": "true",  # as it is with Anthropic's own address
    }
    flags = ["--allowedTools", "mcp__skills", "--mcp-config", config]
    return [program, "-p", prompt, *flags], variables, "mcp__skills__"


def codex(box, server, _):
    own = f"""\
model_provider = "local"
model_providers.local = {{ name = "local", base_url = "{URL}/v1", wire_api = "responses" }}
{CODEX_CONFIG}
[mcp_servers.skills]
command = {json.dumps(server[0])}
args = {json.dumps(server[1:])}
required = true
omit_tools_from = ["deferred", "code_mode"]
"""
    write(box.home / ".codex/config.toml", own)
    program = box.package("@openai/codex/bin/codex.js")
    flags = ["--skip-git-repo-check", "--config", 'approval_policy="never"']
    return ["node", program, "exec", *flags, "Hello."], {}, "mcp__skills__"


def gemini_cli(box, server, typed):
    settings = {
        "security": {"auth": {"selectedType": "gemini-api-key"}},
        "privacy": {"usageStatisticsEnabled": False},
        "mcpServers": {"skills": {"command": server[0], "args": server[1:], "trust": True}},
    }
    write(box.home / ".gemini/settings.json", json.dumps(settings))
    variables = {
        "GEMINI_API_KEY": "none",
        "GOOGLE_GEMINI_BASE_URL": URL,
        "GEMINI_CLI_TRUST_WORKSPACE": "true",
        "METADATA_SERVER_DETECTION": "none",
    }
    program = box.package("@google/gemini-cli/bundle/gemini.js")
    prompt = f"/zebra {typed}" if typed else "Hello."
    flags = ["-m", "gemini-2.5-pro", "--allowed-tools", "activate_skill"]
    return ["node", program, *flags, "-p", prompt], variables, "mcp_skills_"


HOSTS = {host.__name__: host for host in (claude_code, codex, gemini_cli)}


def requests_of(host, tools, calls=(), typed=""):
    """Each request to the model, as JSON text. `typed` are the words after a prompt's name."""
    with sandbox(tools) as box:
        library = box.root / "library"  # no host looks here by itself
        for number in range(298):
            about = f"Handles topic {number}, 주제 🦓. " * 9
            write(library / f"s{number}/SKILL.md", skill(f"s{number}", about))
        write(
            library / "zebra/SKILL.md", skill("zebra", "Counts stripes.", body="Ride $ARGUMENTS!")
        )
        write(library / "zebra/dot.png", base64.b64decode(PIXEL))
        guarded = skill("zguarded", None, "allowed-tools: Bash", body="Unapproved.")
        write(library / "zguarded/SKILL.md", guarded)
        settings = json.dumps({"paths": [str(library)]})
        server = [sys.executable, "-m", "skills_ls", "mcp", "--settings", settings]
        command, variables, prefix = host(box, server, typed)
        script, log = box.root / "calls", box.root / "requests"
        write(script, json.dumps([(prefix + tool, given) for tool, given in calls]))
        box.run(sys.executable, "-I", streaming_model.__file__, script, log, *command, **variables)
        return [json.dumps(request) for request in json.loads(log.read_bytes())]


def findings(host, tools):
    first, searched, loaded, read, asked = requests_of(host, tools, CALLS)
    shown = "Handles topic" in first and "call the search_skills tool" in first
    yield "The first request holds the catalog, uncut", shown and "[truncated]" not in first
    yield "Search finds a skill that it left out", "zebra" not in first and "zebra" in searched
    yield "The skill comes as text", "Ride !" in loaded and "commandName" not in loaded
    yield "An image arrives", PIXEL[:16] in read
    yield "Nobody but the user approves", "approval, and" in asked and "Unapproved." not in asked
    if host is not codex:  # it has no prompts
        [request] = requests_of(host, tools, typed="the old mare")
        yield "A prompt gets all its words", "Ride the old mare!" in request


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m tests.oracle.mcp_hosts", description=__doc__)
    parser.add_argument("tools", type=Path, metavar="TOOLS")
    parser.add_argument("--only", action="append", choices=HOSTS)
    args = parser.parse_args()
    tools = args.tools.resolve()
    install(tools)
    failures = 0
    for name in args.only or HOSTS:
        for claim, holds in findings(HOSTS[name], tools):
            print(f"{name}: {claim}: {'yes' if holds else 'NO'}", flush=True)
            failures += not holds
    sys.exit(failures > 0)
