"""`check`, `compat` and the catalog give one answer."""

import random
from functools import cache

import pytest

from tests.oracle.generator import generate, mistype
from tests.support.doors import run_json
from tests.support.headers import CLAUDE, LIBRARY, fenced, only, pdf, targets
from tests.support.rules import lint, lint_tree, rules_of
from tests.support.trees import write

PLUGIN = {"forms/.claude-plugin/plugin.json": '{"name": "forms"}'}
ROOTS = (".claude/skills", ".agents/skills", "forms/skills")
RESTRICTIONS = [
    *("disable-invocation: true", "disable_model_invocation: true", "disableModelInvocation: yes"),
    *("Disable-Model-Invocation: true", "disable-model-invokation: true"),
    *("disable-model-invocation:", "disable-model-invocation: maybe"),
    *("disable-model-invocation: [true]", "disable-model-invocation:true"),
    *("disable-model-invocation true", "disable-model-invocation = true"),
    *("  disable-model-invocation: true", "metadata:\n  disable_model_invocation: yes"),
    'metadata:\n  disable-model-invocation: "true" # for now',
    "disable-invocation: false\ndisable_model_invocation: true",
]


@pytest.fixture(scope="module", params=[1, 2])
def repository(request, tmp_path_factory):
    """Generated skills in a project's roots and in a plugin."""
    seed, folder = request.param, tmp_path_factory.mktemp("agreement").resolve()
    rng, cases = random.Random(seed), generate(seed, 120)
    cases = cases[:80] + mistype(seed, cases[80:])
    files = {f"{rng.choice(ROOTS)}/{case.folder}/SKILL.md": case.content for case in cases}
    for number, lines in enumerate(RESTRICTIONS):
        files[f"{rng.choice(ROOTS[:2])}/r{number}/SKILL.md"] = pdf(lines, name=f"r{number}")
    return write(folder, {**PLUGIN, **files})


@cache
def findings(repository, *flags):
    """By file. No test changes the repository."""
    found = {}
    for each in run_json("check", *flags, cwd=repository, status=None)["diagnostics"]:
        found.setdefault(str(repository / each["path"]), []).append(each)
    return found


@pytest.mark.parametrize("target", [None, "claude-code", "codex"])
def test_what_a_target_drops_or_alters_has_a_finding(repository, target):
    flags = ("--target", target) if target else ()
    found, affected = findings(repository, *flags), set()
    for skill in run_json("compat", ".", *flags, cwd=repository)["skills"]:
        for verdict in skill["assistants"].values():
            # Without `targets`, nobody asked for an assistant that has no such field.
            reasons = [r for r in verdict["reasons"] if target or not r.endswith("is ignored")]
            if verdict["target"] and verdict["verdict"] in ("dropped", "altered") and reasons:
                affected.add(skill["location"])
    assert len(affected) > 15
    telling = {
        path for path, each in found.items() if any(one["rule"] != "not-discovered" for one in each)
    }
    assert affected - telling == set()


def test_what_leaves_the_catalog_by_a_slip_has_a_warning(repository):
    skills = run_json("list", "--trust", cwd=repository)["skills"]
    slipped = {
        skill["location"]
        for skill in skills
        if skill["status"] == "invalid" or "has a slip" in (skill["reason"] or "")
    }
    assert len(slipped) > 20
    warned = {
        path
        for path, each in findings(repository).items()
        if any(one["severity"] in ("warning", "error") for one in each)
    }
    assert slipped - warned == set()


@pytest.mark.parametrize("lines", RESTRICTIONS)
def test_a_slip_in_a_restriction_is_warned_of_on_its_line(lines):
    seen = lint(pdf(lines), settings={"knownFields": ["disable-invocation"]})
    assert any(each.severity in ("warning", "error") and each.underlined in lines for each in seen)


@pytest.mark.parametrize("key", ["disallowedTools", "disallowed_tools", "disalowed-tools"])
def test_disallowed_tools_apply_under_any_spelling(project, key):
    write(project, {CLAUDE: pdf(f"{key}: Bash", "allowedTools: Edit")})
    result = run_json("activate", "pdf", "--trust", cwd=project)["context"]
    assert (result["disallowedTools"], result["allowedTools"]) == (["Bash"], [])


def test_a_comment_in_mid_sentence_alters_the_skill(project):
    text = pdf(description="Sorts PDFs by # of pages")
    only("value-cut-by-comment", text, path=CLAUDE)
    write(project, {CLAUDE: text})
    [skill] = run_json("compat", cwd=project)["skills"]
    assert skill["assistants"]["claude-code"]["outcome"] == "altered"
    assert skill["assistants"]["codex"]["outcome"] == "absent"


@pytest.mark.parametrize(
    "line", ["descripton: Fills in forms.", "description: `pdf` fills in forms.", "description:"]
)
def test_broken_yaml_or_a_lost_description_is_a_warning_in_a_plugin(line):
    [seen] = lint_tree({**PLUGIN, "forms/skills/pdf/SKILL.md": fenced("name: pdf", line)})
    assert seen.severity == "warning"


def test_a_skill_that_its_target_cannot_find_is_a_warning():
    assert only("not-discovered", pdf(), settings=targets("claude-code")).severity == "warning"
    to_install = only("not-discovered", pdf(), path=LIBRARY, settings=targets("claude-code"))
    assert to_install.severity == "info"


def test_only_the_limits_of_named_targets_count():
    def described(length):
        return pdf(description="Fills in PDF forms".ljust(length, "!"))

    claude = {"path": CLAUDE, "settings": targets("claude-code")}
    assert rules_of(described(1149), **claude) == []
    seen = only("description-too-long", described(1600), **claude)
    assert seen.severity == "warning" and seen.message.endswith("the limit is 1,536")
    upload = only("description-too-long", described(1149), settings=targets("claude-api"))
    assert upload.severity == "error"


def test_a_cause_is_not_blamed_on_an_unrelated_field():
    seen = lint(pdf("user-invocable: yes").replace("\n", "\r"))
    assert any("carriage return" in each.message for each in seen)
    assert not any("Codex" in each.message for each in seen if each.rule == "field-type")


def test_a_rule_that_is_off_still_explains_its_cause():
    assert rules_of(pdf(name="PDF"), settings={"rules": {"name-invalid": "off"}}) == []


@pytest.mark.parametrize("description", ["#1 tool for PDF forms.", "Posts PDFs to #ops daily."])
def test_a_cut_value_stays_quiet_with_its_rule_off(description):
    text = pdf(description=description)
    assert rules_of(text) == ["value-cut-by-comment"]
    assert rules_of(text, settings={"rules": {"value-cut-by-comment": "off"}}) == []


def test_effort_may_be_a_number():
    assert rules_of(pdf("effort: 5"), path=CLAUDE) == []
