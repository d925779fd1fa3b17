"""What a refusal and a question for the user say."""

import json

import pytest

from skills_ls import Skills
from skills_ls.disk.environment import Environment
from skills_ls.disk.trust import TrustListError, read_trusted, set_trusted
from tests.sources.making import install
from tests.support.trees import add_skill, skill, write

TRUST_LIST = ".config/skills-ls/trusted.json"


def question(project, *fields, body="Go."):
    file = add_skill(project, "a", None, *fields, body=body)
    asked = []
    skills = Skills(project, trust=True, settings={"permissions": {"ask": ["a"]}})
    chat = skills.conversation(confirm=lambda text: asked.append(text) or False)
    chat.call("activate_skill", {"name": "a"})
    return asked[0].removeprefix(f'Load the skill "a" from {file}?')


def test_a_question_names_every_grant(project):
    assert question(project) == ""
    assert question(project, "allowed-tools: Read Grep", "hooks: {Stop: []}", body="!`ls`") == (
        " It pre-approves Read and Grep. It registers hooks for Stop."
        " It embeds 1 shell command (`ls`)."
    )


@pytest.mark.parametrize(("tools", "rest"), [(10, " and T9"), (11, ", T9 and 1 more")])
def test_a_question_counts_the_grants_that_it_does_not_show(project, tools, rest):
    names = [f"T{number}" for number in range(tools)]
    said = question(project, f"allowed-tools: {' '.join(names)}")
    assert said == f" It pre-approves {', '.join(names[:9])}{rest}."


@pytest.mark.parametrize(("length", "shown"), [(120, "T" * 120), (121, "T" * 119 + "…")])
def test_a_long_grant_does_not_bury_the_next_in_a_question(project, length, shown):
    said = question(project, f"allowed-tools: {'T' * length} Bash")
    assert said == f" It pre-approves {shown} and Bash."


def test_trust_is_recorded_and_revoked(home, project):
    environment, folder = Environment.current(), str(project)
    assert [set_trusted(environment, folder, True) for _ in range(2)] == [True, False]
    stored = json.dumps({"version": 1, "folders": [folder]}, indent=2)
    assert (home / TRUST_LIST).read_text() == f"{stored}\n"
    assert [set_trusted(environment, folder, False) for _ in range(2)] == [True, False]
    assert read_trusted(environment) == []


@pytest.mark.parametrize(
    ("stored", "words"),
    [
        ({"version": 2, "folders": []}, "another release"),
        ({"version": 1, "folders": [1]}, "not a list"),
    ],
)
def test_a_trust_list_that_is_not_understood_is_refused(home, stored, words):
    write(home, {TRUST_LIST: json.dumps(stored)})
    with pytest.raises(TrustListError, match=words):
        read_trusted(Environment.current())


def test_the_allow_list_spares_the_question(project):
    add_skill(project, "a", None, "allowed-tools: Bash")
    skills = Skills(project, trust=True, settings={"permissions": {"allow": ["a"]}})
    assert skills.activate("a")["status"] == "activated"


def test_a_refusal_says_no_more_than_its_cause(project):
    add_skill(project, "a", None, "disable-model-invocation: true")
    refusal = Skills(project, trust=True).activate("a")["error"]["message"]
    assert refusal == 'Only the user can invoke the skill "a".'


def test_at_most_three_names_are_suggested(project):
    for number in range(5):
        add_skill(project, f"deploy{number}")
    write(project, {".agents/skills/deploy/SKILL.md": skill("zebra")})
    suggested = Skills(project, trust=True).activate("deploy")["error"]["suggestions"]
    assert suggested[0] == "zebra" and len(suggested) == 3


def test_a_broken_skill_that_is_not_served_is_unknown(project):
    write(project, {"drafts/a/SKILL.md": "---\nname: [\n"})
    assert Skills(project, trust=True).activate("a")["error"]["code"] == 2


def is_read(skills, name, path):
    return skills.read_resource(name, path)["success"]


@pytest.mark.parametrize(
    "restriction",
    [
        {},
        {"hostCommands": ["inner"]},
        {"disabled": ["inner"]},
        {"permissions": {"ask": ["inner"]}},
        {"permissions": {"deny": ["inner"]}},
    ],
)
def test_a_skill_inside_another_is_closed_only_if_it_is_withheld(project, restriction):
    add_skill(project, "outer")
    add_skill(project, "inner", root=".agents/skills/outer/more")
    settings = {"paths": [".agents/skills/outer/more"], **restriction}
    skills = Skills(project, trust=True, settings=settings)
    assert is_read(skills, "outer", "more/inner/SKILL.md") == (not restriction)


def test_a_sample_inside_a_skill_is_its_own_file_whatever_it_says(project):
    add_skill(project, "outer")
    add_skill(project, "a", None, "disable-model-invocation: true", root=".agents/skills/outer/x")
    assert is_read(Skills(project, trust=True), "outer", "x/a/SKILL.md")


def test_a_skill_at_the_top_of_a_root_does_not_own_the_roots_other_skills(project):
    write(project, {".agents/skills/SKILL.md": skill("top"), ".agents/skills/a.md": ""})
    add_skill(project, "b")
    skills = Skills(project, trust=True)
    assert (is_read(skills, "top", "a.md"), is_read(skills, "top", "b/SKILL.md")) == (True, False)


def test_a_plugins_skill_is_known_by_its_own_name_or_if_broken_by_its_folders(project, home):
    files = {
        "skills/x/SKILL.md": skill("pdf"),
        "skills/y/SKILL.md": "---\nname: other\ndescription: [\n",
    }
    install(home, "office-of-accounts", files)
    skills = Skills(project, trust=True)
    assert skills.activate("pdf")["error"]["suggestions"] == ["office-of-accounts:pdf"]
    assert skills.activate("office-of-accounts:y")["error"]["code"] == 3


def test_a_skill_that_lies_in_another_of_the_same_root_is_read_through_it(project):
    add_skill(project, "outer")
    inner = add_skill(project, "inner", root=".agents/skills/outer/more").parent
    (project / ".agents/skills/inner").symlink_to(inner)
    assert is_read(Skills(project, trust=True), "outer", "more/inner/SKILL.md")


def test_a_skill_on_the_ask_list_reads_its_own_files(project):
    write(add_skill(project, "a").parent, {"a.md": ""})
    skills = Skills(project, trust=True, settings={"permissions": {"ask": ["a"]}})
    chat = skills.conversation(confirm=lambda _: True)
    for path in ("a.md", "SKILL.md"):
        assert not chat.call("read_skill_resource", {"name": "a", "path": path})["isError"]


def test_a_nested_command_is_suggested_for_the_last_part_of_its_name(project):
    write(project, {".claude/commands/version-control/remote/push.md": "Push it."})
    suggested = Skills(project, trust=True).activate("push")["error"]["suggestions"]
    assert suggested == ["version-control:remote:push"]


def test_a_long_name_fills_neither_a_refusal_nor_a_question(project):
    name = "n" * 120
    write(project, {f".claude/commands/{name}.md": "On !`date`."})
    skills = Skills(project, trust=True)
    assert skills.activate(name)["prompt"].startswith(f'Load the skill "{name[:99]}…" from')
    assert skills.activate("x" * 999)["error"]["message"] == f'There is no skill "{"x" * 199}…".'
