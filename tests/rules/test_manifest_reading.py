"""Every feature reads a manifest alike, and none passes over one that it cannot read."""

import json

import pytest

from skills_ls.syntax.manifests import read_manifest, salvaged_entries
from tests.support.doors import run_json
from tests.support.trees import hooks_running, skill, write

MARKETPLACE, PLUGIN = ".claude-plugin/marketplace.json", ".claude-plugin/plugin.json"
HOOKS = hooks_running("make sign")["hooks"]
ENTRY = {"name": "양식", "source": "forms", "skills": "./more", "hooks": HOOKS}
LISTING = json.dumps(
    {"name": "office", "metadata": {"pluginRoot": "./plugins"}, "plugins": [ENTRY]},
    ensure_ascii=False,
)


@pytest.mark.parametrize("is_half_typed", [False, True])
def test_parts_come_with_their_spans(is_half_typed):
    text = LISTING.replace("]}}]", ']}}, {"name": ]') if is_half_typed else LISTING
    manifest = read_manifest(text)
    assert bool(manifest.problem) == is_half_typed
    [entry] = salvaged_entries(text) if is_half_typed else manifest.entries
    assert (entry.source.span.of(text), entry.source.base) == ('"forms"', "./plugins")
    [skills], [hooks] = entry.parts["skills"], entry.parts["hooks"]
    assert (skills.path, skills.node.span.of(text)) == ("./more", '"./more"')
    assert (hooks.path, json.loads(hooks.node.span.of(text))) == (None, HOOKS)


@pytest.mark.parametrize("has_skill", [True, False])
@pytest.mark.parametrize("ending", [",}", " " * 5_000_000 + "}"], ids=["comma", "padding"])
def test_audit_names_a_marketplace_that_it_cannot_read(project, ending, has_skill):
    write(project, {"plugins/forms/more/pdf/SKILL.md": skill("pdf")} if has_skill else {})
    write(project, {MARKETPLACE: LISTING, "plugins/forms/README.md": "Forms."})
    [whole] = run_json("audit", ".", cwd=project, status=None)["skills"]
    assert [power["detail"] for power in whole["powers"]] == ["Stop: make sign"]
    write(project, {MARKETPLACE: LISTING[:-1] + ending})
    [broken] = run_json("audit", ".", cwd=project, status=None)["skills"]
    assert [path.endswith(MARKETPLACE) for path in broken["unread"]] == [True]


@pytest.mark.parametrize(
    "path",
    [MARKETPLACE, ".codex-plugin/plugin.json", "hooks/hooks.json", ".mcp.json", "commands/go.md"],
)
def test_a_link_that_leads_nowhere_is_an_error(project, path):
    link = write(project, {PLUGIN: '{"name": "forms"}'}) / path
    link.parent.mkdir(exist_ok=True)
    link.symlink_to("gone")
    [found] = run_json("check", cwd=project, status=1)["diagnostics"]
    assert (found["path"], found["rule"], found["severity"]) == (path, "file-unreadable", "error")
