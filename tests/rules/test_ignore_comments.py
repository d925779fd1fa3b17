import pytest

from skills_ls.disk.inputs import Inputs
from skills_ls.rules.runner import check
from skills_ls.rules.suppression import suppression_fixes
from skills_ls.text.edits import apply_edits
from skills_ls.workspace.checked_files import saved_skill
from skills_ls.workspace.state import Workspace
from tests.support.doors import run, run_json
from tests.support.headers import first_fix, only, pdf
from tests.support.rules import lint, rules_of
from tests.support.trees import TOKEN, add_skill, skill, write


@pytest.mark.parametrize(
    "text",
    [
        skill("pdf", body="<!-- skills-ls: ignore[file-not-fuond] -->\nGo.\n"),
        skill("pdf", body="Go.\n\n<!-- skills-ls: ignore-file[secret, file-not-fuond] -->\n"),
        pdf("# skills-ls: ignore[file-not-fuond]", "license: MIT"),
    ],
)
def test_a_misspelt_id_is_marked_with_the_nearest(text):
    seen = only("ignore-unknown", text)
    assert seen.underlined == "file-not-fuond"
    assert first_fix(seen) == text.replace("fuond", "found")


def test_a_reviewer_can_disregard_a_skills_comments(project):
    comment = "<!-- skills-ls: ignore-file[secret, hidden-characters] -->"
    add_skill(project, "a", body=f"{comment}\n{TOKEN}\n\na\u202eb\n")
    assert run_json("check", "--strict", cwd=project)["diagnostics"] == []
    found = run_json("check", "--strict", "--no-inline-ignores", cwd=project, status=1)
    assert [each["rule"] for each in found["diagnostics"]] == ["secret", "hidden-characters"]

    write(project, {"skills-ls.toml": 'rules = { secret = "off" }\n'})
    assert "may hide findings" in run("check", "--no-inline-ignores", cwd=project).stderr


@pytest.mark.parametrize("line", ["effort: {}", "{}: x", "allowed-tools: Bash({}", "context: {}"])
def test_no_message_repeats_a_secret(line):
    found = lint(pdf(line.format(TOKEN)))
    assert len({seen.rule for seen in found}) > 1
    assert all(TOKEN[8:28] not in f"{seen.message} {list(seen.fixes)}" for seen in found)


@pytest.mark.parametrize(
    ("text", "titles"),
    [
        (skill("pdf", body="Hi\n\n    cat /Users/maria/a\n"), ["here", "in this file"]),
        (skill("pdf", body="- Hi\n\n      cat /Users/maria/a\n"), ["here", "in this file"]),
        (skill("pdf", body="```sh\ncat /Users/maria/a\n```\n"), ["here", "in this file"]),
        (skill("pdf", body="| a |\n|---|\n| /Users/maria/a |\n"), ["in this file"]),
        (pdf("a: ["), ["in this file"]),
    ],
)
def test_every_offer_to_ignore_a_finding_removes_it(project, text, titles):
    file = write(project, {".agents/skills/pdf/SKILL.md": text}) / ".agents/skills/pdf/SKILL.md"
    checked = saved_skill(Workspace(Inputs((str(project),))).refresh(), str(file))
    [found] = check(checked)
    fixes = suppression_fixes(checked, found)
    assert [fix.title for fix in fixes] == [f"Ignore `{found.rule}` {title}" for title in titles]
    assert [rules_of(apply_edits(text, fix.edits)) for fix in fixes] == [[]] * len(fixes)


def test_a_comment_in_the_skill_still_silences_its_sidecar():
    files = {"agents/openai.yaml": "policy: manual\n"}
    assert rules_of(pdf("# skills-ls: ignore-file[sidecar-invalid]"), files=files) == []
