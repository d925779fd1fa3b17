"""Faults that people reported of published plugins and skills, each with its remedy."""

import json
import unicodedata

import pytest

from skills_ls.disk.plan import Inputs
from skills_ls.rules.runner import check
from skills_ls.syntax.document import parse
from skills_ls.workspace.checked_files import new_lookups, open_file
from skills_ls.workspace.state import Workspace
from tests.support.doors import run_json
from tests.support.headers import first_fix, pdf, targets
from tests.support.needs import WINDOWS, not_on_windows, only_on_linux
from tests.support.rules import lint_tree
from tests.support.trees import hooks_running, skill, write

PLUGIN, MARKETPLACE = ".claude-plugin/plugin.json", ".claude-plugin/marketplace.json"
HOOKS, SKILL, PLACED = "hooks/hooks.json", "skills/pdf/SKILL.md", ".claude/skills/pdf/SKILL.md"


def plugin(**keys):
    return json.dumps({"name": "forms", **keys})


def market(**entry):
    plugins = [{"name": "forms", "source": "./", **entry}]
    return json.dumps({"name": "office", "owner": {"name": "Accounts"}, "plugins": plugins})


def hook(command):
    return json.dumps(hooks_running(command))


def body(text, *fields):
    return skill("pdf", None, *fields, body=f"{text}\n")


def with_hook(command):
    return pdf(
        "hooks:", "  Stop:", "    - hooks:", "      - type: command", f"        command: {command}"
    )


FORMS = {PLUGIN: plugin(), SKILL: pdf()}
LED = {SKILL: body("Read [the guide](guide.md).")}
FAULTS = {
    "a folder with a space": (
        {"my skills/pdf/SKILL.md": body("Run `sh {baseDir}/go.sh`."), "my skills/pdf/go.sh": ""},
        ("path-unquoted", "my skills/pdf/SKILL.md", "{baseDir}/go.sh", "two words"),
    ),
    "a command's wrapped description": (
        {".claude/commands/a.md": "---\ndescription: Signs,\nthen files.\nmodel: opus\n---\nGo."},
        (
            "invalid-yaml",
            ".claude/commands/a.md",
            "then files.",
            "loses every field of this command",
        ),
    ),
    "a skill file that was a link": (
        {SKILL: "../../source/pdf/SKILL.md", "source/pdf/SKILL.md": pdf()},
        ("link-as-text", SKILL, "../../source/pdf/SKILL.md", "core.symlinks"),
    ),
    "a root that was a link": (
        {".claude/skills": "../.agents/skills", ".agents/skills/pdf/SKILL.md": pdf()},
        ("link-as-text", ".claude/skills", "../.agents/skills", "core.symlinks"),
    ),
    "the skill's folder in a hook": (
        {**FORMS, SKILL: with_hook("sh ${CLAUDE_SKILL_DIR}/go.sh"), "skills/pdf/go.sh": ""},
        ("variable-undefined", SKILL, "${CLAUDE_SKILL_DIR}", "is empty in a hook"),
    ),
    "the skill's folder in a command": (
        {**FORMS, "commands/a.md": "Run `sh ${CLAUDE_SKILL_DIR}/go.sh`."},
        ("variable-undefined", "commands/a.md", "${CLAUDE_SKILL_DIR}", "Nothing sets"),
    ),
    "an invented variable": (
        {PLACED: body('Run `sh "$SKILL_DIR/go.sh"`.'), ".claude/skills/pdf/go.sh": ""},
        ("variable-undefined", PLACED, "$SKILL_DIR", "Nothing sets"),
    ),
    "a loose file": (
        {".claude/skills/pdf.md": pdf()},
        ("skill-misplaced", ".claude/skills/pdf.md", "---", "is a folder"),
    ),
    "a hidden extension": (
        {"skills/pdf/SKILL.md.txt": pdf()},
        ("skill-misplaced", "skills/pdf/SKILL.md.txt", "---", "not `SKILL.md`"),
    ),
    "an entry's dead path": (
        {MARKETPLACE: market(skills=["./skills/pdf", "./skills/old"]), SKILL: pdf()},
        ("manifest-path", MARKETPLACE, '"./skills/old"', "does not exist"),
    ),
    "a skill that its entry forgets": (
        {MARKETPLACE: market(skills=["./skills/a"]), "skills/a/SKILL.md": skill("a"), SKILL: pdf()},
        ("skill-unpublished", SKILL, "pdf", "does not list it"),
    ),
    "skills beside the manifest": (
        {PLUGIN: plugin(), f".claude-plugin/{SKILL}": pdf()},
        ("skill-unpublished", f".claude-plugin/{SKILL}", "pdf", "belongs at its root"),
    ),
    "colons in a tool rule": (
        {PLACED: pdf("allowed-tools: Bash(pdftk:fill:*)")},
        ("tool-syntax", PLACED, "Bash(pdftk:fill:*)", "only a final `:*`"),
    ),
    "a tool rule's dead path": (
        {PLACED: pdf("allowed-tools: Bash(sh ${CLAUDE_SKILL_DIR}/go.sh *)")},
        ("path-not-found", PLACED, "go.sh", "The skill has no"),
    ),
    "a directive with no rule": (
        {PLACED: body("Now: !`pdftk fields`", "allowed-tools: Bash(pdftk fill:*)")},
        ("directive-not-approved", PLACED, "!`pdftk fields`", "stops this skill"),
    ),
    "a merge": (
        {SKILL: body(f"{'<' * 7} HEAD\nA.\n{'=' * 7}\nB.\n{'>' * 7} b")},
        ("conflict-markers", SKILL, f"{'<' * 7} HEAD", "unresolved"),
    ),
    "an author as text": (
        {**FORMS, PLUGIN: plugin(author="Accounts")},
        ("manifest-invalid", PLUGIN, '"Accounts"', "an object with a `name`"),
    ),
    "hooks listed twice": (
        {**FORMS, PLUGIN: plugin(hooks=f"./{HOOKS}"), HOOKS: hook("true")},
        ("manifest-conflict", PLUGIN, f'"./{HOOKS}"', "duplicate"),
    ),
    "a hook's relative script": (
        {**FORMS, HOOKS: hook("sh ./hooks/go.sh"), "hooks/go.sh": ""},
        ("hook-path-relative", HOOKS, "./hooks/go.sh", "user's project"),
    ),
    "a server's missing script": (
        {**FORMS, ".mcp.json": json.dumps({"a": {"command": "${CLAUDE_PLUGIN_ROOT}/go.sh"}})},
        ("path-not-found", ".mcp.json", "go.sh", "The plugin has no"),
    ),
    "a skill's key in an agent": (
        {**FORMS, "agents/a.md": skill("a", None, "allowed-tools: Read")},
        ("field-misspelt", "agents/a.md", "allowed-tools", "`tools`"),
    ),
    "an agent's misspelt tool": (
        {**FORMS, "agents/a.md": skill("a", None, "tools: Raed, Grep")},
        ("tool-misspelt", "agents/a.md", "Raed", "`Read`"),
    ),
    "an agent's manual skill": (
        {
            PLUGIN: plugin(),
            SKILL: pdf("disable-model-invocation: true"),
            "agents/a.md": skill("a", None, "skills: [forms:pdf]"),
        },
        ("agent-skill-unusable", "agents/a.md", "forms:pdf", "no agent"),
    ),
    "a reference's dead link": (
        {**LED, "skills/pdf/guide.md": "See [more](mroe.md).", "skills/pdf/more.md": ""},
        ("file-not-found", "skills/pdf/guide.md", "mroe.md", "`more.md`"),
    ),
    "a reference's dead anchor": (
        {**LED, "skills/pdf/guide.md": "# Filling\n\nSee [above](#filing)."},
        ("anchor-not-found", "skills/pdf/guide.md", "filing", "No heading"),
    ),
    "a reference in CP949": (
        {**LED, "skills/pdf/guide.md": "양식".encode("cp949")},
        ("not-utf8", "skills/pdf/guide.md", "\ufffd", "not UTF-8"),
    ),
    "Gemini's missing version": (
        {"gemini-extension.json": plugin(), SKILL: pdf()},
        ("manifest-invalid", "gemini-extension.json", "{", "needs `version`"),
    ),
    "Codex's unknown source": (
        {".agents/plugins/marketplace.json": market(source={"source": "github"})},
        ("manifest-invalid", ".agents/plugins/marketplace.json", '"github"', "`local`"),
    ),
    "versions that differ between hosts": (
        {PLUGIN: plugin(version="2"), ".cursor-plugin/plugin.json": plugin(version="1")},
        ("manifest-conflict", ".cursor-plugin/plugin.json", '"1"', "`2`"),
    ),
    "a manifest that is binary": (
        {**FORMS, PLUGIN: b"\0\1\2"},
        ("invalid-json", PLUGIN, "\0", "not JSON"),
    ),
    "a manifest that nests without end": (
        {**FORMS, PLUGIN: "[" * 100_000},
        ("invalid-json", PLUGIN, "[", "levels deep"),
    ),
    "a huge manifest": (
        {**FORMS, PLUGIN: " " * (5 << 20)},
        ("file-too-large", PLUGIN, "", "4 MiB"),
    ),
}


@pytest.mark.parametrize(("files", "expected"), FAULTS.values(), ids=FAULTS)
def test_one_fault_gives_one_finding_where_it_lies(files, expected):
    [seen] = lint_tree(files)
    assert (seen.rule, seen.file, seen.underlined) == expected[:3]
    assert expected[3] in seen.message
    if seen.fixes and isinstance(fixed := first_fix(seen), str):
        assert lint_tree({**files, seen.file: fixed}) == []


@only_on_linux("file names that other systems refuse")
@pytest.mark.parametrize(
    ("names", "words"),
    [
        (["a:b.md"], "holds `:`"),
        (["aux.png"], "the device `AUX`"),
        (["notes./a.md", "notes./b.md"], "ends with a dot"),
        (["Forms/a.md", "forms/b.md"], "only in letter case"),
        ([unicodedata.normalize(form, "양식.md") for form in ("NFC", "NFD")], "Unicode form"),
    ],
)
def test_a_name_that_another_system_cannot_hold(names, words):
    [seen] = lint_tree({SKILL: pdf(), **{f"skills/pdf/{name}": "" for name in names}})
    assert seen.rule == "file-name-unportable" and words in seen.message


def test_such_a_name_is_reported_before_the_file_is_saved(tmp_path):
    folder = write(tmp_path.resolve(), {SKILL: pdf()})
    lookups = new_lookups(Workspace(Inputs((str(folder),))).refresh())
    unsaved = open_file(str(folder / "skills/pdf/aux.md"), lookups, parse("Notes"))
    assert [found.rule for found in check(unsaved)] == ["file-name-unportable"]


@pytest.mark.parametrize("script", ["#!/bin/sh\r\ntrue\r\n", "\ufeff#!/bin/sh\ntrue\n"])
def test_a_first_line_that_the_system_cannot_read(script):
    found = lint_tree({SKILL: pdf(), "skills/pdf/go.sh": script})
    # On Windows git writes CRLF by itself, so the rule is silent there.
    expected = [] if WINDOWS else [("shebang-broken", "#!/bin/sh\ntrue\n")]
    assert [(seen.rule, first_fix(seen)) for seen in found] == expected


@pytest.mark.parametrize(
    "files",
    [
        {SKILL: body("Copy `templates/a.md`."), "skills/pdf/templates/a.md": "[a](b.md)"},
        {SKILL: pdf(), "skills/pdf/unread.md": "[a](b.md)"},
        {**LED, "skills/pdf/guide.md": "".join(f"[a](page{n}.md)\n" for n in range(5))},
        {SKILL: pdf(), "skills/pdf/form.bin": b"\xff\0\xfe", "skills/pdf/a.csv": b"\xbe\xe7"},
        {**FORMS, f"tests/fixtures/broken/{PLUGIN}": "{"},
        {
            **FORMS,
            "commands/a.md": "Sign it.",
            "agents/README.md": "# Agents",
            "skills/README.md": "",
        },
        {**FORMS, HOOKS: hook("sh ./scripts/of-the-project.sh")},
        {**FORMS, HOOKS: hook('node "${CLAUDE_PLUGIN_ROOT}/dist/go.js"')},
        {**FORMS, "agents/a.md": skill("a", None, "skills: [one-of-the-users, other:pfd]")},
        {SKILL: pdf(), "plugin.json": '{"id": "for-another-program"}'},
        {".cursor-plugin/plugin.json": plugin(), HOOKS: '{"version": 1, "hooks": {"stop": [{}]}}'},
        {PLACED: body("Now: !`git status` and !`ls | wc -l`")},
        {SKILL: body('Set `SKILL_DIR` to this folder. Run `sh "$SKILL_DIR/go.sh"`.')},
        {
            PLUGIN: "\ufeff" + plugin(skills="."),
            "SKILL.md": pdf(),
            ".git/HEAD": "",
            "commands/a.md": "Go.",
        },
    ],
)
def test_near_misses_stay_quiet(files):
    assert lint_tree(files) == []


def test_a_difference_in_a_host_without_its_own_manifest_is_a_note():
    files = {**FORMS, SKILL: "\ufeff" + pdf()}

    def severities(more, settings=None):
        return [seen.severity for seen in lint_tree({**files, **more}, settings)]

    assert severities({}) == ["info"]
    assert severities({".codex-plugin/plugin.json": plugin()}) == ["error"]
    assert severities({}, targets("codex")) == ["error"]
    assert lint_tree(FORMS, targets("claude-code")) == []


def finders(folder, *paths):
    [found] = run_json("compat", *paths, cwd=folder)["skills"]
    return {id: each["whyNotFound"] for id, each in found["assistants"].items()}


def test_a_published_skill_is_found_but_not_served(project):
    write(project, {MARKETPLACE: market(source="./forms"), f"forms/{SKILL}": pdf()})
    [listed] = run_json("list", "--trust", cwd=project)["skills"]
    assert (listed["status"], listed["plugin"]) == ("library", "forms")
    for paths in [], [f"forms/{SKILL}"]:
        why_not = finders(project, *paths)
        assert why_not["claude-code"] is why_not["codex"] is None and why_not["gemini-cli"]


def test_a_hosts_own_manifest_hides_claudes(project):
    write(project, {**FORMS, ".codex-plugin/plugin.json": plugin(skills="./other")})
    assert (finders(project)["claude-code"], bool(finders(project)["codex"])) == (None, True)


@pytest.mark.parametrize(
    ("assistant", "path", "text"),
    [
        ("claude-code", ".claude/settings.json", '{"skillOverrides": {"pdf": "off"}}'),
        ("codex", "~/.codex/config.toml", '[[skills.config]]\nname = "pdf"\nenabled = false'),
        ("copilot-cli", "~/.copilot/settings.json", '{"disabledSkills": ["pdf"]}'),
        ("gemini-cli", "~/.gemini/settings.json", '{"skills": {"disabled": ["PDF"]}}'),
        ("opencode", "opencode.json", '{"permission": {"skill": {"*": "allow", "p*": "deny"}}}'),
    ],
)
def test_a_switch_in_a_hosts_settings_is_named(project, home, assistant, path, text):
    write(project, {PLACED if assistant == "claude-code" else f".agents/{SKILL}": pdf()})
    assert finders(project)[assistant] is None
    write(home if path.startswith("~") else project, {path.removeprefix("~/"): text})
    assert finders(project)[assistant] == f"`{path}` switches it off"


@not_on_windows("has no execute bit")
@pytest.mark.parametrize(
    ("command", "mode", "end", "words"),
    [
        ('"${CLAUDE_PLUGIN_ROOT}/go.sh" -q', 0o644, "\n", ["execute bit"]),
        ("${CLAUDE_PLUGIN_ROOT}/go.sh", 0o755, "\r\n", ["CRLF"]),
        ("${CLAUDE_PLUGIN_ROOT}/go.sh", 0o755, "\n", []),
        ('sh "${CLAUDE_PLUGIN_ROOT}/go.sh"', 0o644, "\n", []),
    ],
)
def test_a_hooks_script_that_cannot_start(project, command, mode, end, words):
    write(project, {PLUGIN: plugin(), HOOKS: hook(command), "go.sh": f"#!/bin/sh{end}"})
    (project / "go.sh").chmod(mode)
    found = run_json("check", cwd=project)["diagnostics"]
    assert [each["rule"] for each in found] == ["hook-script-broken"] * len(words)
    assert all(word in each["message"] for word, each in zip(words, found, strict=True))


def test_a_misspelt_root():
    [seen] = lint_tree({".claude/skill/pdf/SKILL.md": pdf()})
    assert seen.rule == "not-discovered" and "did you mean `.claude/skills`" in seen.message
    assert lint_tree({".opencode/skill/pdf/SKILL.md": pdf(), SKILL: pdf()}) == []


def test_fields_with_no_space_after_any_colon_are_all_lost(project):
    write(project, {PLACED: "---\nname:pdf\ndescription:Fills forms.\n---\nBody.\n"})
    [seen] = run_json("check", "--target", "claude-code", cwd=project, status=1)["diagnostics"]
    assert "Claude Code loses every field" in seen["message"]
