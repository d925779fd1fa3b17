import json

import jsonschema
import pytest

from skills_ls import Skills
from skills_ls.config.schema import settings_schema
from tests.support.generated import check_generated
from tests.support.trees import ROOT, add_skill, write

CONFIG = ".config/skills-ls/config.toml"


def outcome(project, name="a", trust=True, **settings):
    result = Skills(project, trust=trust, settings=settings).activate(name)
    return result["error"]["code"] if result["status"] == "error" else result["status"]


def warnings(project, **settings):
    return Skills(project, trust=True, settings=settings).list()["warnings"]


def test_later_layers_win(project, home):
    write(home, {CONFIG: "\ufeffversion = 1\r\ncatalogBudget = 1"})
    assert Skills(project, trust=True).catalog()["budget"] == 1
    write(project, {"skills-ls.toml": "catalogBudget = 2"})
    assert Skills(project, trust=True).catalog()["budget"] == 2
    assert Skills(project, trust=False).catalog()["budget"] == 1
    assert Skills(project, trust=True, settings={"catalogBudget": 3}).catalog()["budget"] == 3


def test_restrictions_only_add_up(project, home):
    for name in "abcd":
        add_skill(project, name)
    write(home, {CONFIG: 'disabled = ["b"]\n[permissions]\ndeny = ["A*"]\ndefault = "ask"'})
    later = {"disabled": [], "permissions": {"deny": [], "allow": ["a", "d"], "default": "allow"}}
    found = [outcome(project, name, **later) for name in "abcd"]
    assert found == [6, 9, "needs-approval", "activated"]


@pytest.mark.parametrize("trust", [True, False])
def test_no_project_file_grants_trust_adds_paths_or_loosens(project, home, tmp_path, trust):
    add_skill(home, "a", None, "allowed-tools: Bash")
    add_skill(project, "own")
    add_skill(tmp_path, "more", root="more")
    toml = (
        f"trustedFolders = [{json.dumps(str(project))}]\n"
        f"paths = [{json.dumps(str(tmp_path / 'more'))}]\n"
        '[permissions]\nallow = ["*"]\ndefault = "allow"'
    )
    write(project, {"skills-ls.toml": toml})
    assert outcome(project, "a", trust) == "needs-approval"
    assert outcome(project, "more", trust) == 2
    assert outcome(project, "own", trust) == ("activated" if trust else 7)


def test_an_untrusted_project_cannot_restrict_the_users_skills_either(project, home):
    add_skill(home, "a")
    write(project, {"skills-ls.toml": 'disabled = ["*"]\n[permissions]\ndeny = ["*"]'})
    assert (outcome(project, trust=False), outcome(project)) == ("activated", 9)


def test_a_relative_path_from_the_editor_needs_the_workspaces_trust(project):
    add_skill(project, "a", root="skills")
    assert outcome(project, trust=False, paths=["skills"]) == 7
    assert outcome(project, paths=["skills"]) == "activated"


@pytest.mark.parametrize(
    ("permissions", "expected"),
    [
        ({"deny": "other"}, 6),
        ({"deny": [1]}, 6),
        ({"denny": ["other"]}, 6),
        ({"default": "never"}, 6),
        ("deny", 6),
        ({"ask": "other"}, "needs-approval"),
        ({"allow": "a", "default": "ask"}, "needs-approval"),
    ],
)
def test_a_bad_permission_rule_fails_closed(project, permissions, expected):
    add_skill(project, "a")
    assert outcome(project, permissions=permissions) == expected
    assert "`permissions" in warnings(project, permissions=permissions)[0]


def test_a_file_that_does_not_parse_fails_closed_only_if_it_may_restrict(project, home):
    add_skill(project, "a")
    write(home, {CONFIG: "catalogBudget = "})
    assert outcome(project) == "activated"
    write(home, {CONFIG: '[permissions]\ndeny = ["x"'})
    assert outcome(project) == 6
    assert "config.toml cannot be read" in warnings(project)[0]


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("client", "../x"),
        ("catalogBudget", True),
        ("catalogBudget", -1),
        ("targets", ["nobody"]),
        ("rules", {"secret": "loud"}),
        ("overrides", [{"files": ["a"]}]),
        ("sources", [{"git": "a", "archive": "b"}]),
        ("builtinSkills", "false"),
        ("catalogBudgets", 1),
    ],
)
def test_a_bad_value_is_named_and_the_schema_agrees(project, key, value):
    add_skill(project, "a")
    [warning] = warnings(project, **{key: value})
    assert f"`{key}`" in warning
    assert outcome(project, **{key: value}) == "activated"
    assert not jsonschema.Draft7Validator(settings_schema()).is_valid({key: value})


def test_the_published_schema_is_current():
    jsonschema.Draft7Validator.check_schema(settings_schema())
    text = json.dumps(settings_schema(), indent=2) + "\n"
    check_generated(ROOT / "docs/skills-ls.schema.json", text)


def test_a_subfolders_file_keeps_the_restrictions_above_it(project):
    for name in "abc":
        add_skill(project, name)
    outer = 'catalogBudget = 9\ndisabled = ["b"]\n[permissions]\ndeny = ["a"]'
    write(project, {".git/HEAD": "", "skills-ls.toml": outer, "sub/skills-ls.toml": "exclude = []"})
    assert [outcome(project / "sub", name) for name in "abc"] == [6, 9, "activated"]
    assert Skills(project / "sub", trust=True).catalog()["budget"] == 15_000


def test_a_host_command_wins_over_a_skill_of_its_name(project):
    add_skill(project, "a")
    assert outcome(project, hostCommands=["/a"]) == 5
    assert Skills(project, trust=True, settings={"hostCommands": ["a"]}).catalog()["text"] is None
