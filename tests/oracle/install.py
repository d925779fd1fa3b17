"""Installs the releases that the profiles name. Needs npm and micromamba, on Linux x64."""

import json
import subprocess

from skills_ls.assistants import PROFILES

NODE = "22.22.3"
NAMES = {
    "claude-code": "@anthropic-ai/claude-code",
    "codex": "@openai/codex",
    "copilot-cli": "@github/copilot",
    "gemini-cli": "@google/gemini-cli",
    "opencode": "opencode-ai",
    "qwen-code": "@qwen-code/qwen-code",
    "pi": "@mariozechner/pi-coding-agent",
    "cline": "cline",
    "openclaw": "openclaw",
    "skills-cli": "skills",
}
PACKAGES = {
    **{package: PROFILES[assistant].version for assistant, package in NAMES.items()},
    "yaml": "2.9.1",  # The installer's parser, which it does not pin.
}


def install(tools):
    if not (tools / "node/bin/node").exists():
        create = ["micromamba", "create", "-y", "-q", "-c", "conda-forge", f"nodejs={NODE}"]
        subprocess.run([*create, "-p", tools / "node"], check=True)
    if any(_installed(tools, package) != version for package, version in PACKAGES.items()):
        flags = ["--ignore-scripts", "--no-audit", "--no-fund", "--save-exact"]
        pinned = [f"{package}@{version}" for package, version in PACKAGES.items()]
        subprocess.run(["npm", "install", "--prefix", tools / "npm", *flags, *pinned], check=True)


def _installed(tools, package):
    manifest = tools / "npm/node_modules" / package / "package.json"
    return manifest.exists() and json.loads(manifest.read_bytes())["version"]
