"""Installs the releases that the profiles name. Needs npm and micromamba, on Linux x64."""

import json
import subprocess

from skills_ls.assistants import PROFILES

NODE = "22.22.3"
PACKAGES = {
    "@openai/codex": PROFILES["codex"].version,
    "@google/gemini-cli": PROFILES["gemini-cli"].version,
    "opencode-ai": PROFILES["opencode"].version,
    "skills": PROFILES["skills-cli"].version,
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
