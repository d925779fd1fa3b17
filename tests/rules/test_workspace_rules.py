import os
from dataclasses import replace

import pytest

from skills_ls.assistants import PROFILES, Cause
from skills_ls.disk.inputs import Inputs
from skills_ls.rules.runner import check
from skills_ls.syntax.document import decode, parse
from skills_ls.workspace.checked_files import saved_skill
from skills_ls.workspace.state import Workspace
from tests.oracle.edge_cases import edge_cases
from tests.oracle.generator import generate, mistype
from tests.support.headers import CLAUDE, LIBRARY, first_fix, only, pdf, targets, within
from tests.support.rules import lint, rules_of
from tests.support.trees import add_skill, write

OTHER = pdf(description="Merges PDF files.")
SHARED = "../../../.agents/skills/pdf/SKILL.md"


def checked_skill_at(folder, file, trusted=True, **settings):
    inputs = Inputs((str(folder),), (("test", settings),), trust_all=trusted)
    return saved_skill(Workspace(inputs).refresh(), str(file))


def test_of_two_skills_with_one_name_the_loser_names_the_winner():
    seen = only("shadowed", pdf(), files={SHARED: OTHER}, path=CLAUDE)
    assert seen.severity == "warning"
    assert seen.message == (
        "The project skill at .agents/skills/pdf/SKILL.md has the same name and wins; "
        "the two differ in `SKILL.md`; Claude Code uses this one"
    )
    assert rules_of(pdf(), files={f"../../../{CLAUDE}": OTHER}) == []


def test_an_identical_copy_is_only_a_hint():
    assert only("shadowed", pdf(), files={SHARED: pdf()}, path=CLAUDE).severity == "hint"


def test_a_library_skill_is_not_shadowed():
    assert rules_of(pdf(), files={f"../../{within('pdf')}": OTHER}, path=LIBRARY) == []


def test_one_file_reached_by_two_paths_is_no_clash(tmp_path):
    file = add_skill(tmp_path.resolve(), "pdf")
    (tmp_path / ".claude").symlink_to(".agents")
    assert check(checked_skill_at(tmp_path.resolve(), file, targets=["claude-code", "codex"])) == []


def test_only_a_trusted_project_shadows_the_users_skill(tmp_path, home):
    project, own = tmp_path.resolve(), add_skill(home, "pdf", "Merges PDF files.")
    add_skill(project, "pdf")
    [found] = check(checked_skill_at(project, own))
    assert found.finding.message.endswith("; Codex lists both")
    assert check(checked_skill_at(project, own, trusted=False)) == []


def test_a_clash_shows_before_the_project_is_trusted_or_the_name_saved(tmp_path):
    project = tmp_path.resolve()
    add_skill(project, "pdf")
    file = write(project, {CLAUDE: pdf(name="forms")}) / CLAUDE
    unsaved = replace(checked_skill_at(project, file, trusted=False), document=parse(pdf()))
    assert [found.rule for found in check(unsaved)] == ["shadowed"]


def test_a_skill_in_a_category_folder_is_missed_by_one_level_hosts():
    grouped = within("office/pdf")
    assert rules_of(pdf(), path=grouped) == []
    seen = only("not-discovered", pdf(), path=grouped, settings=targets("codex", "gemini-cli"))
    assert seen.message.startswith("Gemini CLI does not find this skill")


@pytest.mark.parametrize(("budget", "words"), [(420, "shortens"), (200, "leaves this skill out")])
def test_a_skill_past_the_size_budget_is_not_cut_in_silence(budget, words):
    text = pdf(description="Fills in PDF forms. " * 20 + "Signs them.")
    assert words in only("catalog-overflow", text, settings={"catalogBudget": budget}).message


@pytest.mark.parametrize(
    ("text", "fixed"),
    [
        (pdf().replace("---\n", "--- \n", 1), pdf()),
        (pdf().replace("\n", "\r"), pdf()),
        (pdf(description='"Fills in\nforms."'), pdf(description='"Fills in\n  forms."')),
    ],
    ids=["blank after the fence", "carriage returns", "unindented quotation"],
)
def test_a_drop_for_layout_alone_is_reported_and_mended(text, fixed):
    seen = only("assistant-differs", text, path=LIBRARY)
    assert (seen.severity, first_fix(seen)) == ("error", fixed)


@pytest.mark.parametrize("listed", ["Read, Bash(git add *)", "[Read, Bash(git add *)]"])
def test_the_specification_wants_tools_in_one_string_with_spaces(listed):
    seen = only("assistant-differs", pdf(f"allowed-tools: {listed}"), settings=targets("spec"))
    assert seen.severity == "error"
    assert first_fix(seen) == pdf('allowed-tools: "Read Bash(git add *)"')


def test_a_cause_that_another_rule_tells_stays_quiet_with_that_rule_off():
    text, settings = pdf(description="`pdftk` wrapper"), {"rules": {"unquoted-value": "off"}}
    assert rules_of(text, settings=settings) == []
    assert rules_of(pdf("# skills-ls: ignore[field-type]", "user-invocable: no")) == []


def test_hiding_a_skill_from_the_installer_is_no_fault():
    assert rules_of(pdf("metadata:", "  internal: true"), path=LIBRARY) == []


@pytest.fixture
def slips(tmp_path):
    """Library skills with everyday slips, as a function of the settings."""

    def skills(**settings):
        folder = tmp_path.resolve()
        base = checked_skill_at(folder, write(folder, {LIBRARY: pdf()}) / LIBRARY, **settings)
        generated = generate(seed=7, count=400)
        for case in (*edge_cases(), *generated, *mistype(7, generated[:200])):
            path = str(folder / "skills" / case.folder / case.file_name)
            placements = (base.placement._replace(path=path, directory=os.path.dirname(path)),)
            yield replace(base, path=path, document=decode(case.content), placements=placements)

    return skills


@pytest.mark.parametrize("target", ["spec", "codex", "opencode", "skills-cli", "claude-api"])
def test_every_sure_drop_by_a_named_target_is_an_error(slips, target):
    dropped = 0
    for skill in slips(targets=[target]):
        reasons = skill.prediction(PROFILES[target]).reasons
        if any(
            r.effect == "dropped" and r.certain and r.cause is not Cause.HIDDEN_ON_PURPOSE
            for r in reasons
        ):
            dropped += 1
            assert "error" in {found.severity for found in check(skill)}, skill.document.text
    assert dropped > 100


def test_an_assistant_that_uses_a_third_copy_is_not_said_to_use_this_one(project, home):
    add_skill(home, "pdf", "The user's.", root=".claude/skills")
    add_skill(project, "pdf", "Shared.")
    [found] = check(checked_skill_at(project, add_skill(project, "pdf", root=".claude/skills")))
    assert found.rule == "shadowed" and "Claude Code" not in found.finding.message


@pytest.mark.parametrize("target", ["copilot", "claude-api"])
@pytest.mark.parametrize("tag", ["<form>", "<form\n  action>"])
def test_a_quirk_is_marked_on_the_text_that_causes_it(target, tag):
    text = pdf().replace("description: ", f"description: >\n  Use for a {tag} tag.\n  ")
    [seen] = lint(text, settings={"targets": [target]})
    assert (seen.rule, seen.underlined) == ("assistant-differs", tag)
