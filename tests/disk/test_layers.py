"""What each layer of settings may say, and what comes of several."""

import os

import pytest

from skills_ls.config.keys import Bases
from skills_ls.config.layers import merge, read_layer
from skills_ls.config.restrictions import holds_restriction, names_meant, text_holds_restriction

FOLDER = os.path.abspath("/work/project")


def layer(given, author="user"):
    return read_layer(given, "here", author, Bases(None, FOLDER))


def merged(*layers):
    return merge(map(layer, layers))


@pytest.mark.parametrize("given", [None, {"disabled": None}, {"$schema": "x"}, {"version": 1}])
def test_what_sets_nothing_is_no_problem(given):
    assert layer(given) == ({}, ())


@pytest.mark.parametrize(
    ("given", "problem"),
    [
        ({"version": 2}, "`version` must be 1 in this release"),
        ({"zebra": 1}, "`zebra` is not a setting"),
        ({"pined": []}, "`pined` is not a setting; did you mean `pinned`?"),
        (
            {"disable": []},
            "`disable` is not a setting; did you mean `disabled`? "
            "Meanwhile, every skill is denied until this is fixed",
        ),
        (
            {"zebra": {"deny": []}},
            "`zebra` is not a setting; every skill is denied until this is fixed",
        ),
    ],
)
def test_a_slip_is_named(given, problem):
    assert layer(given).problems == (f"here: {problem}",)


def test_an_untrusted_project_cannot_deny_the_users_skills_by_a_slip():
    assert layer({"disable": ["a"]}, "untrusted-project").values == {}
    assert layer({"rules": {"disabled": ["a"]}}, "untrusted-project").values == {"rules": {}}


@pytest.mark.parametrize("key", ["ask", "deny"])
def test_a_later_list_adds_to_the_users(key):
    user = layer({"permissions": {key: ["a"]}})
    project = layer({"permissions": {key: ["b"]}}, "trusted-project")
    assert list(map(merge([user, project]).permissions.of, "abc")) == [key, key, "auto"]


def test_an_allow_list_holds_until_another_replaces_it():
    first = {"permissions": {"allow": ["a"]}}
    assert merged(first, {"permissions": {"ask": ["b"]}}).permissions.of("a") == "allow"
    assert merged(first, {"permissions": {"allow": []}}).permissions.of("a") == "auto"


def test_a_bad_default_denies_and_says_why_whatever_follows():
    found = merged({"permissions": {"default": "no"}}, {"permissions": {"ask": ["b"]}}).permissions
    assert found.of("a") == "deny"
    assert "must be allow, auto, ask or deny" in found.fault.replace("`", "")


@pytest.mark.parametrize("passed_over", [None, ["a"]])
def test_a_projects_restrictions_count_after_an_entry_that_does_not(passed_over):
    given = {"permissions": {"allow": passed_over, "deny": ["b"], "default": "ask"}}
    permissions = merge([layer(given, "trusted-project")]).permissions
    assert list(map(permissions.of, "ab")) == ["ask", "deny"]


def test_pins_rules_and_overrides_of_all_layers_apply():
    def setting(name, rule):
        overrides = [{"files": [f"/{name}/"], "rules": {rule: "off"}}]
        return {"pinned": [name], "rules": {rule: "hint"}, "overrides": overrides}

    settings = merged(setting("a", "file-not-found"), setting("b", "name-too-long"))
    assert settings.pinned == ("a", "b")
    assert settings.rules == {"file-not-found": "hint", "name-too-long": "hint"}
    levels = settings.levels_for(os.path.join(FOLDER, "a", "SKILL.md"))
    assert levels == {"file-not-found": "off", "name-too-long": "hint"}


@pytest.mark.parametrize(
    ("globs", "path", "is_excluded"),
    [
        ([], "a/x", False),
        (["/a"], "a/x", True),
        (["/a"], "b/a/x", False),
        (["work"], "a/x", False),
        (["**/work/other/x"], "../other/x", True),
    ],
)
def test_globs_start_at_the_project_and_see_the_whole_of_other_paths(globs, path, is_excluded):
    whole = os.path.normpath(os.path.join(FOLDER, path))
    assert merged({"exclude": globs}).exclude.match(whole) == is_excluded


@pytest.mark.parametrize(
    ("given", "hides"),
    [
        ({"rules": {"file-not-found": "error"}}, False),
        ({"rules": {"file-not-found": "hint"}}, True),
        ({"exclude": ["a"]}, True),
    ],
)
def test_settings_that_can_hide_a_finding_are_known(given, hides):
    assert merged(given).hides_findings == hides


@pytest.mark.parametrize(
    ("entry", "name"),
    [
        ("Skill", "*"),
        ("Skill()", "*"),
        ("skills\\deploy\\SKILL.md", "deploy"),
        ("skills/deploy/", "deploy"),
        ("'$XboX'", "XboX"),
    ],
)
def test_a_name_is_found_however_it_is_written(entry, name):
    assert names_meant(entry) == [entry, name]


@pytest.mark.parametrize(
    "value", [{"a": [{"deny": 1}]}, {"a.ask": 1}, {"ask_list": 1}, {"Ask-Skills": 1}]
)
def test_a_misplaced_restriction_is_recognised(value):
    assert holds_restriction(value)


@pytest.mark.parametrize("text", ["[permissions\n", 'disabled "a"'])
def test_a_restriction_is_recognised_without_its_punctuation(text):
    assert text_holds_restriction(text)
