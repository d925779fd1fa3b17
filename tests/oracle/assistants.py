"""Asks each real assistant which skills it has when started in a workspace folder."""

import json
import re
import subprocess
import sys
from pathlib import Path

from tests.oracle import conversations
from tests.oracle.listed import Listed
from tests.oracle.sandbox import write

CODEX_CONFIG = """\
check_for_update_on_startup = false
cli_auth_credentials_store = "file"
analytics.enabled = false
feedback.enabled = false
skills.bundled.enabled = false
[features]
api_key_model_discovery = false
apps = false
daemon_auto_start = false
daemon_updates = false
plugins = false
remote_plugin = false
"""


def codex(box, workspace):
    """`skills/list` of `codex app-server`."""
    write(box.home / ".codex/config.toml", CODEX_CONFIG)
    argv = box.command("node", box.package("@openai/codex/bin/codex.js"), "app-server")
    log = box.root / "stderr"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with log.open("wb") as err, subprocess.Popen(argv, cwd=box.root, stderr=err, **pipes) as server:

        def send(**message):
            server.stdin.write(json.dumps(message).encode() + b"\n")
            server.stdin.flush()

        def request(method, **params):
            send(id=method, method=method, params=params)
            for message in map(json.loads, server.stdout):
                if message.get("id") == method:
                    return message.get("result") or sys.exit(f"Codex answered {message}")
            sys.exit(f"Codex gave no answer\n{log.read_text(errors='replace')[-2000:]}")

        request("initialize", clientInfo={"name": "oracle", "version": "0"})
        send(method="initialized")
        (entry,) = request("skills/list", cwds=[str(workspace)], forceReload=True)["data"]
    return [Listed(Path(s["path"]), s["name"], s["description"]) for s in entry["skills"]]


GEMINI_SCRIPT = """
const [core, result, root] = process.argv.slice(1);
const { SkillManager, Storage, loadSkillsFromDir } = await import(core);
const manager = new SkillManager();
if (!root) await manager.discoverSkills(new Storage(process.cwd()), [], true);
const all = root ? await loadSkillsFromDir(root) : manager.getSkills();
const skills = all.filter((skill) => !skill.isBuiltin).map(({ body, ...rest }) => rest);
(await import("node:fs")).writeFileSync(result, JSON.stringify(skills));
process.exit(0);
"""


def gemini_cli(box, workspace, root=""):
    """The CLI's own skill manager, in a trusted folder; or its loader alone, on one `root`."""
    bundle = box.package("@google/gemini-cli/bundle")
    core = re.search(r'import\("\./(dist-\w+\.js)"\)', (bundle / "gemini.js").read_text("utf-8"))
    if not core:
        sys.exit("This release of Gemini CLI lays out its bundle in another way.")
    result = box.root / "result.json"
    box.run(
        *("node", "--input-type=module", "-e", GEMINI_SCRIPT, (bundle / core[1]).as_uri(), result),
        root,
        cwd=workspace,
        GEMINI_TELEMETRY_ENABLED="false",
        METADATA_SERVER_DETECTION="none",
    )
    skills = json.loads(result.read_bytes())
    return [Listed(Path(s["location"]), s["name"], s["description"]) for s in skills]


def opencode(box, workspace):
    """`opencode debug skill`."""
    features = ("AUTOUPDATE", "MODELS_FETCH", "LSP_DOWNLOAD", "DEFAULT_PLUGINS")
    out = box.run(
        *(box.package("opencode-linux-x64/bin/opencode"), "debug", "skill"),
        cwd=workspace,
        OPENCODE_PURE="1",
        npm_config_offline="true",
        **{f"OPENCODE_DISABLE_{feature}": "1" for feature in features},
    )
    skills = [skill for skill in json.loads(out) if skill["location"] != "<built-in>"]
    return [Listed(Path(s["location"]), s["name"], s.get("description")) for s in skills]


def skills_cli(box, workspace):
    """`skills add --list`. It prints no paths, so each skill is given a heading of its own."""
    folders = sorted((workspace / ".agents/skills").iterdir())
    source = box.root / "source"
    plugins = []
    for index, folder in enumerate(folders):
        # A shared parent would be scanned again for every plugin.
        for file in folder.iterdir():
            write(source / f"G{index}/skills" / folder.name / file.name, file.read_bytes())
        skills = [f"./skills/{folder.name}"]
        plugins.append({"name": f"G{index}", "source": f"./G{index}", "skills": skills})
    write(source / ".claude-plugin/marketplace.json", json.dumps({"plugins": plugins}))
    out = box.run(
        *("node", box.package("skills/bin/cli.mjs"), "add", source, "--list"),
        may_say="No valid skills found",
        DISABLE_TELEMETRY="1",
        DO_NOT_TRACK="1",
        NO_COLOR="1",
    )
    entries = re.findall(r"^G(\d+)\n[│|]\n[│|] {4}(.*)\n[│|]\n[│|] {6}(.*)$", out, re.M)
    return [Listed(folders[int(index)] / "SKILL.md", name, text) for index, name, text in entries]


def cline(box, workspace):
    """`cline config skills`."""
    program = box.package("@cline/cli-linux-x64/bin/cline")
    skills = json.loads(box.run(program, "config", "skills", "--json", cwd=workspace))
    return [Listed(Path(s["path"]), s["name"], s.get("description")) for s in skills]


def openclaw(box, workspace):
    """`openclaw skills list`, which prints no paths."""
    config = {"agents": {"defaults": {"workspace": str(workspace)}}}
    write(box.home / ".openclaw/openclaw.json", json.dumps(config))
    out = box.run("node", box.package("openclaw/openclaw.mjs"), "skills", "list", "--json")
    return [Listed(Path(), s["name"], s["description"]) for s in json.loads(out)["skills"]]


OPENCLAW_SCRIPT = """
const [module, dir] = process.argv.slice(1);
const exported = Object.values(await import(module));
const load = exported.find((each) => each.name == "loadSingleSkillDirectory");
const { readdirSync } = await import("node:fs");
const loaded = readdirSync(dir).map((folder) => {
  const maxBytes = 256e3; // as the program passes it
  return load({ skillDir: `${dir}/${folder}`, rootRealPath: dir, maxBytes });
});
const described = ({ skill, frontmatter }) => ({ ...skill, metadata: frontmatter.metadata ?? "" });
console.log(JSON.stringify(loaded.filter(Boolean).map(described)));
"""


def openclaw_loader(box, workspace):
    """Its loader alone, which gives paths and keeps a description's line breaks."""
    (module,) = box.package("openclaw/dist").glob("local-loader-*.js")
    script = "node", "--input-type=module", "-e", OPENCLAW_SCRIPT
    skills = json.loads(box.run(*script, module.as_uri(), workspace / ".agents/skills"))

    def for_model(skill):
        depends_on_machine = re.search(r'\b(requires|os)"?:', skill["metadata"])
        return False if skill["disableModelInvocation"] else None if depends_on_machine else True

    return [Listed(Path(s["filePath"]), s["name"], s["description"], for_model(s)) for s in skills]


DISCOVERERS = {
    "claude-code": conversations.claude_code,
    "codex": codex,
    "copilot-cli": conversations.copilot_cli,
    "gemini-cli": gemini_cli,
    "opencode": opencode,
    "qwen-code": conversations.qwen_code,
    "pi": conversations.pi,
    "cline": cline,
    "openclaw": openclaw,
}
# Gemini's loader alone hides no skill behind another of the same name, which saves many runs.
LOADERS = DISCOVERERS | {
    "gemini-cli": lambda box, workspace: gemini_cli(box, workspace, ".agents/skills"),
    "openclaw": openclaw_loader,
    "skills-cli": skills_cli,
}
