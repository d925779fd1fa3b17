"""Asks the assistants that must be talked to, beside a stand-in model, which skills they have."""

import html
import json
import re
import sys
from pathlib import Path

from tests.oracle import streaming_model
from tests.oracle.listed import Listed
from tests.oracle.sandbox import write
from tests.oracle.streaming_model import URL

CLAUDE_CODE = "@anthropic-ai/claude-code-linux-x64/claude"
CLAUDE_CODE_ENV = {
    "ANTHROPIC_BASE_URL": URL,
    "ANTHROPIC_API_KEY": "none",
    "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
}
COPILOT_CLI = "@github/copilot-linux-x64/copilot"
COPILOT_CLI_ENV = {
    "COPILOT_OFFLINE": "true",
    "COPILOT_PROVIDER_BASE_URL": f"{URL}/v1",
    "COPILOT_MODEL": "gpt-4.1",
    "COPILOT_AUTO_UPDATE": "false",
}
NO_LIMIT = str(10**8)


def converse(box, *argv, calls=(), **options):
    """What the program printed, and the requests that it sent its model."""
    script, log = box.root / "calls", box.root / "requests"
    write(script, json.dumps(calls))
    out = box.run(sys.executable, "-I", streaming_model.__file__, script, log, *argv, **options)
    return out, json.loads(log.read_bytes())


def texts(value):
    """Every string in a request, whatever its dialect."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from texts(item)


def json_lines(*messages):
    return "".join(json.dumps(message) + "\n" for message in messages)


def claude_code(box, workspace):
    """The model's listing, then the `/` menu for the rest. Both know a skill by its folder."""
    log = box.root / "debug.log"
    out, requests = converse(
        box,
        *(box.package(CLAUDE_CODE), "-p", "--verbose", "--debug-file", log, "--settings"),
        json.dumps({"disableBundledSkills": True}),
        *("--input-format", "stream-json", "--output-format", "stream-json"),
        stdin=json_lines(
            {"type": "control_request", "request_id": "1", "request": {"subtype": "initialize"}},
            {"type": "user", "message": {"role": "user", "content": "Hello."}},
        ),
        cwd=workspace,
        SLASH_COMMAND_TOOL_CHAR_BUDGET=NO_LIMIT,
        **CLAUDE_CODE_ENV,
    )
    found = {}
    answer = next(json.loads(line) for line in out.split("\n") if '"control_response"' in line)
    for command in answer["response"]["response"]["commands"]:
        if own := re.fullmatch(r"(.*) \((?:user|project)\)", command["description"], re.S):
            folder = command.get("aliases", [command["name"]])[0]
            found[folder] = command["name"], own[1], False
    heading = "skills are available for use with the Skill tool:\n\n"
    listing = "".join(text.partition(heading)[2] for text in texts(requests[0]))
    for folder, name, text in re.findall(r"(?m)^- (.+?)(?: \((\S+)\))?: (.*)", listing):
        found[folder] = name or folder, text, True
    # A skill that is in neither shows only in the log's count.
    folders = [file.parent.name for file in workspace.glob(".claude/skills/*/SKILL.md")]
    if f"Loaded {len(folders)} unique skills" in log.read_text(errors="replace"):
        found = dict.fromkeys(folders, (None, None, False)) | found
    return [
        Listed(Path(folder, "SKILL.md"), name, text and _without_escapes(text), for_model)
        for folder, (name, text, for_model) in found.items()
    ]


def _without_escapes(text):
    return text.replace("&lt;", "<").replace("&gt;", ">")


def copilot_cli(box, workspace):
    """`copilot skill list`, and the names in the model's listing."""
    program = box.package(COPILOT_CLI)
    options = {"cwd": workspace, "SKILL_CHAR_BUDGET": NO_LIMIT, **COPILOT_CLI_ENV}
    write(box.home / ".copilot/config.json", json.dumps({"trustedFolders": [str(box.root)]}))
    skills = json.loads(box.run(program, "skill", "list", "--json", **options))
    _, requests = converse(box, program, "-p", "Hello.", "--trust-folder", **options)
    shown = _tagged("name", requests[0])
    return [
        Listed(Path(s["path"], "SKILL.md"), s["name"], s["description"], s["name"] in shown)
        for s in skills
        if s["source"] != "builtin"
    ]


def pi(box, workspace):
    """`get_commands` of `pi --mode rpc`, and the locations in the model's listing."""
    provider = {"baseUrl": f"{URL}/v1", "api": "openai-completions", "apiKey": "none"}
    models = {"providers": {"local": provider | {"models": [{"id": "any"}]}}}
    write(box.home / ".pi/agent/models.json", json.dumps(models))
    program = box.package("@mariozechner/pi-coding-agent/dist/cli.js")
    start = "node", program, "--offline", "--model", "local/any"
    asked = json_lines({"type": "get_commands"})
    answer = json.loads(box.run(*start, "--mode", "rpc", stdin=asked, cwd=workspace))
    _, requests = converse(box, *start, "-p", "Hello.", cwd=workspace)
    shown = _tagged("location", requests[0])
    return [
        Listed(Path(path), each["name"].removeprefix("skill:"), each["description"], path in shown)
        for each in answer["data"]["commands"]
        if each["source"] == "skill" and (path := each["sourceInfo"]["path"])
    ]


def qwen_code(box, workspace):
    """A new session of `qwen --acp` announces its skills. Its input stays open until then."""
    write(box.home / ".qwen/settings.json", '{"privacy": {"usageStatisticsEnabled": false}}')
    calls = {
        "initialize": {"protocolVersion": 1, "clientCapabilities": {}},
        "session/new": {"cwd": str(workspace), "mcpServers": []},
    }
    asked = ({"jsonrpc": "2.0", "id": m, "method": m, "params": p} for m, p in calls.items())
    key = "availableSkillDetails"
    wait = f'until grep -q {key} "$1"; do sleep 0.3; done; sleep 1'
    out, _ = converse(
        box,
        *("sh", "-c", f'(cat; {wait}) | node "$0" --acp --auth-type openai'),
        *(box.package("@qwen-code/qwen-code/cli-entry.js"), box.root / "stdout"),
        stdin=json_lines(*asked),
        cwd=workspace,
        OPENAI_API_KEY="none",
        OPENAI_BASE_URL=f"{URL}/v1",
        OPENAI_MODEL="any",
    )
    update = next(json.loads(line) for line in out.split("\n") if key in line)
    return [
        Listed(Path(s["filePath"]), s["name"], s["description"], s["modelInvocable"])
        for s in update["params"]["update"]["_meta"][key]
        if s["level"] != "bundled"
    ]


def _tagged(tag, request):
    found = re.findall(f"<{tag}>(.*?)</{tag}>", "\n".join(texts(request)))
    return set(map(html.unescape, found))
