"""A restriction holds by every route, and one with a slip in it is never dropped in silence."""

import json

import pytest

from skills_ls import Skills
from tests.support.doors import run
from tests.support.trees import add_skill, write

DENIED, NOT_FOR_MODEL, NOT_FOR_USER, DISABLED, BAD_PATH = 6, 4, 8, 9, 10


def opened(project, **settings):
    return Skills(project, trust=True, settings=settings)


@pytest.mark.parametrize(
    "entry",
    [
        *("Skill(deploy)", "skill( deploy )", "Skill(deploy *)", "Skill(deploy:*)", "Skill(dep*"),
        *("/deploy", "$deploy", " deploy ", "ship, deploy", ".agents/skills/deploy/SKILL.md"),
    ],
)
def test_a_name_is_honoured_as_people_write_it(project, entry):
    add_skill(project, "deploy")
    add_skill(project, "other")
    denying = opened(project, permissions={"deny": [entry]})
    assert denying.activate("deploy")["error"]["code"] == DENIED
    assert denying.activate("other")["success"] and denying.list()["warnings"] == []
    asking = opened(project, permissions={"ask": [entry]})
    assert asking.activate("deploy")["status"] == "needs-approval"
    assert opened(project, disabled=[entry]).activate("deploy")["error"]["code"] == DISABLED


@pytest.mark.parametrize(
    "text",
    [
        'deny = ["deploy"]',
        'ask = ["deploy"]',
        'default = "deny"',
        'disabled = "deploy"',
        'disable = ["deploy"]',
        'disabled_skills = ["deploy"]',
        '"permissions.deny" = ["deploy"]',
        'permissions.deny = ["Bash(deploy)"]',
        '[rules]\ndisabled = ["deploy"]',
        '[skillsLs.permissions]\ndeny = ["deploy"]',
        "deny = [deploy]",
        '[permisions\ndeny = ["deploy"]',
    ],
)
def test_a_restriction_that_cannot_be_read_denies_and_says_why(project, text):
    add_skill(project, "deploy")
    write(project, {"skills-ls.toml": text})
    error = opened(project).activate("deploy")["error"]
    assert error["code"] == DENIED and "skills-ls.toml" in error["message"]


@pytest.mark.parametrize("text", ["tasks = 1", 'rules = { secret = "disabled" }', "targets = [x"])
def test_other_slips_in_settings_deny_nothing(project, text):
    add_skill(project, "deploy")
    write(project, {"skills-ls.toml": text})
    assert opened(project).activate("deploy")["success"]


@pytest.mark.parametrize(
    "command", ["list", "catalog", "tool", "activate deploy", "read deploy x", "check", "compat"]
)
def test_every_command_shows_a_slip(project, command):
    add_skill(project, "deploy")
    settings = json.dumps({"permissions": {"ask": "deploy", "deny": ["deplyo", "absent"]}})
    done = run(*command.split(), "--trust", "--settings", settings, cwd=project, status=None)
    assert "`permissions.ask` must be a list" in done.stderr
    assert "`deplyo`, which is no skill's name; did you mean `deploy`?" in done.stderr
    assert "absent" not in done.stderr


@pytest.mark.parametrize(
    "line",
    [
        "disable_model_invocation: true",
        "disableModelInvocation: yes",
        "disable-model-invokation: true",
        "disable-model-invocation: ture",
        "disable-model-invocation: [true]",
        "disable-model-invocation:",
        "disable-model-invocation:true",
        "disable-model-invocation = true",
        "  disable-model-invocation: true",
        "metadata:\n  disable-model-invocation: true",
    ],
)
def test_a_slip_in_frontmatter_keeps_the_skill_from_the_model(project, line):
    add_skill(project, "a", None, line)
    skills = opened(project)
    assert skills.catalog()["skills"] == []
    error = skills.activate("a")["error"]
    assert error["code"] == 3 or (error["code"] == NOT_FOR_MODEL and "slip" in error["message"])


@pytest.mark.parametrize("line", ["user_invocable: false", "user-invocable: flase"])
def test_a_slip_in_frontmatter_keeps_the_skill_from_the_user(project, line):
    add_skill(project, "a", None, line)
    assert opened(project).activate(input="/a")["error"]["code"] == NOT_FOR_USER


@pytest.mark.parametrize(
    "line",
    [
        "disable_model_invocation: false",
        "enable-model-invocation: true",
        "user-invokable: true",
        "# disable-model-invocation: true",
        "when_to_use: Asked what disable-model-invocation true does.",
    ],
)
def test_what_is_no_restriction_restricts_nothing(project, line):
    add_skill(project, "a", None, line)
    skills = opened(project)
    assert skills.activate("a")["success"] and skills.activate(input="/a")["success"]


@pytest.mark.parametrize(
    ("settings", "fields"),
    [
        ({"permissions": {"deny": ["inner"]}}, []),
        ({"permissions": {"ask": ["inner"]}}, []),
        ({"disabled": ["inner"]}, []),
        ({}, ["disable-model-invocation: true"]),
    ],
)
def test_a_restricted_skill_cannot_be_read_through_one_that_holds_it(project, settings, fields):
    outer = add_skill(project, "outer", root=".claude/skills").parent
    inner = add_skill(outer, "inner", None, *fields, root=".").parent
    write(outer, {"own.md": "Own", "inner/notes.md": "Notes"})
    (outer / "alias.md").symlink_to("inner/notes.md")
    (outer.parent / "inner").symlink_to(inner)
    skills = opened(project, **settings)
    for path in ("inner/SKILL.md", "inner/notes.md", "inner/../inner/notes.md", "alias.md"):
        assert skills.read_resource("outer", path)["error"]["code"] == BAD_PATH
    assert skills.read_resource("outer", "own.md")["text"] == "Own"
    assert not any(path.startswith("inner") for path in skills.activate("outer")["resources"])


@pytest.mark.parametrize("settings", [{"permissions": {"deny": ["a"]}}, {"disabled": ["a"]}])
def test_the_copy_of_a_withheld_skill_is_not_kept_through_compaction(project, settings):
    add_skill(project, "a")
    add_skill(project, "b")
    messages = [opened(project).activate(name)["content"] for name in "ab"]
    report = opened(project, **settings).inspect_context(messages)
    assert (report["protect"], report["stale"]) == ([1], ["a"])
    assert Skills(project).inspect_context(messages)["protect"] == []


@pytest.mark.parametrize("head", ["name: a description: x", "name: acme\ndescription: x"])
def test_a_broken_skill_answers_to_its_folders_name(project, head):
    write(project, {".agents/skills/a/SKILL.md": f"---\n{head}\nb: [\n---\nBody\n"})
    assert opened(project).activate("a")["error"]["code"] == 3
