import os
import unicodedata

import pytest

from skills_ls import Skills
from skills_ls.spec import limits
from tests.support.needs import not_on_windows
from tests.support.trees import add_skill, skill, write


def listed(*folders, trust=True, **settings):
    return Skills(*folders, trust=trust, settings=settings).list()


def rows(*folders, keys=("name", "scope", "status"), **more):
    return [tuple(s[key] for key in keys) for s in listed(*folders, **more)["skills"]]


def test_scopes_go_from_project_to_library(project, home, tmp_path):
    add_skill(project, "a", root="lib")
    add_skill(tmp_path, "a", root="more")
    add_skill(home, "a")
    winner = add_skill(project, "a")
    skills = listed(project, paths=[str(tmp_path / "more")])["skills"]
    assert [(s["scope"], s["status"]) for s in skills] == [
        ("project", "active"),
        ("user", "shadowed"),
        ("extra", "shadowed"),
        ("library", "library"),
    ]
    assert str(winner) in skills[1]["reason"]
    assert [bool(s["reason"]) for s in skills] == [False, True, True, True]


def test_the_clients_root_comes_first_and_other_assistants_last(project):
    roots = [".acme/skills", ".agents/skills", ".claude/skills", ".gemini/skills"]
    files = [str(add_skill(project, "a", root=root)) for root in roots]
    assert [row[0] for row in rows(project, keys=["location"], client="acme")] == files


@pytest.mark.parametrize("root", ["codex", "github", "cursor", "goose", "opencode", "gemini"])
def test_every_assistants_root_is_served(project, root):
    add_skill(project, "a", root=f".{root}/skills")
    assert rows(project) == [("a", "project", "active")]


def test_parents_count_only_up_to_the_repository_root(project):
    inner = project / "apps/web"
    add_skill(project.parent, "outside")
    add_skill(project, "a", "Far.")
    add_skill(inner, "a", "Near.", root=".claude/skills")
    assert rows(inner, keys=["description"]) == [("Near.",)]
    (project / ".git").write_text("gitdir: elsewhere")
    assert rows(inner, keys=["description", "status"]) == [
        ("Near.", "active"),
        ("Far.", "shadowed"),
    ]


def test_the_home_directory_is_the_users_even_as_a_workspace(home):
    add_skill(home, "a")
    assert rows(home, trust=False) == rows(trust=False) == [("a", "user", "active")]


@pytest.mark.parametrize(
    ("variable", "root"),
    [
        ("CLAUDE_CONFIG_DIR", "skills"),
        ("CODEX_HOME", "skills"),
        ("COPILOT_HOME", "skills"),
        ("GEMINI_CLI_HOME", ".gemini/skills"),
        ("XDG_CONFIG_HOME", "opencode/skills"),
    ],
)
def test_variables_move_user_roots(tmp_path, monkeypatch, variable, root):
    add_skill(tmp_path, "a", root=root)
    monkeypatch.setenv(variable, str(tmp_path))
    assert rows() == [("a", "user", "active")]


def test_grouping_folders_are_searched_but_skills_are_not(project):
    add_skill(project, "flat")
    add_skill(project, "grouped", root=".agents/skills/web")
    add_skill(project, "inner", root=".agents/skills/flat/examples")
    assert rows(project) == [
        ("flat", "project", "active"),
        ("grouped", "project", "active"),
        ("inner", "library", "library"),
    ]


def test_a_stray_file_in_a_root_hides_nothing(project):
    write(project, {".agents/skills/SKILL.md": "# Notes"})
    add_skill(project, "a")
    assert ("a", "project", "active") in rows(project)


def test_dependency_and_environment_folders_are_never_entered(project):
    for root in ("node_modules/x", ".git", "env/lib", ".agents/skills/node_modules"):
        add_skill(project, "a", root=root)
    write(project, {"env/pyvenv.cfg": ""})
    assert rows(project) == []


def test_links_are_followed_at_the_root_the_folder_and_the_file(project, tmp_path):
    outside = tmp_path.resolve() / "outside"
    add_skill(outside, "by-root", root="root")
    add_skill(outside, "by-folder", root="src")
    write(outside, {"a.md": skill("by-file")})
    (project / ".agents/skills/by-file").mkdir(parents=True)
    (project / ".agents/skills/by-file/SKILL.md").symlink_to(outside / "a.md")
    (project / ".agents/skills/by-folder").symlink_to(outside / "src/by-folder")
    (project / ".claude").mkdir()
    (project / ".claude/skills").symlink_to(outside / "root")
    assert rows(project, keys=["location", "status"]) == [
        (str(project / ".agents/skills/by-file/SKILL.md"), "active"),
        (str(outside / "src/by-folder/SKILL.md"), "active"),
        (str(outside / "root/by-root/SKILL.md"), "active"),
    ]


def test_one_file_reached_twice_is_one_skill(project):
    file = add_skill(project, "a")
    (project / ".claude").mkdir()
    (project / ".claude/skills").symlink_to("../.agents/skills")
    assert rows(project, keys=["location", "status"]) == [(str(file), "active")]
    assert listed(project)["warnings"] == []


@pytest.mark.parametrize("holder", ["a", "group"])
def test_a_link_loop_is_one_warning(project, holder):
    add_skill(project, "a")
    (project / ".agents/skills/group").mkdir()
    (project / f".agents/skills/{holder}/again").symlink_to(".")
    [warning] = listed(project)["warnings"]
    assert "again is a link loop" in warning
    assert rows(project) == [("a", "project", "active")]


def test_a_link_that_leads_nowhere_is_named(project):
    add_skill(project, "a")
    (project / ".agents/skills/gone").symlink_to("missing")
    (project / ".agents/skills/self").symlink_to("self")
    assert len(listed(project)["warnings"]) == 2


def test_a_skill_is_served_from_its_strongest_trusted_place(project, home):
    file = add_skill(project, "a")
    (home / ".agents/skills").mkdir(parents=True)
    (home / ".agents/skills/a").symlink_to(file.parent)
    assert rows(project, trust=False) == [("a", "user", "active")]
    assert rows(project) == [("a", "project", "active")]


def test_a_name_clash_has_a_fixed_winner(project):
    write(
        project / ".agents/skills", {"y/SKILL.md": skill("a", "Y."), "x/SKILL.md": skill("a", "X.")}
    )
    assert rows(project, keys=["description", "status"]) == [("X.", "active"), ("Y.", "shadowed")]


def test_untrusted_and_invalid_skills_shadow_nothing(project, home):
    add_skill(project, "a")
    add_skill(home, "a")
    assert rows(project, trust=False) == [("a", "project", "untrusted"), ("a", "user", "active")]
    write(project, {".agents/skills/a/SKILL.md": b"\xff"})
    assert rows(project) == [("a", "project", "invalid"), ("a", "user", "active")]


def test_trust_covers_subfolders_and_the_repositorys_roots(project):
    (project / ".git").mkdir()
    add_skill(project, "far")
    add_skill(inner := project / "app", "near")
    for trusted in (project, inner):
        found = rows(inner, keys=["status"], trust=False, trustedFolders=[str(trusted)])
        assert found == [("active",), ("active",)]
    assert ("active",) not in rows(
        inner, keys=["status"], trust=False, trustedFolders=[f"{inner}-2"]
    )


@not_on_windows("has no user ids")
def test_trust_does_not_reach_another_users_parent_root(project, monkeypatch):
    (project / ".git").mkdir()
    add_skill(project, "far")
    add_skill(inner := project / "app", "near")
    monkeypatch.setattr(os, "geteuid", lambda: os.getuid() + 1)
    found = rows(inner, keys=["name", "status"], trust=False, trustedFolders=[inner.as_uri()])
    assert found == [("near", "active"), ("far", "untrusted")]


def test_a_file_name_in_another_case_is_invalid_and_says_so(project):
    write(project, {".agents/skills/a/skill.md": skill("a"), "docs/skill.md": "# About skills"})
    [(status, reason)] = rows(project, keys=["status", "reason"])
    assert (status, reason) == ("invalid", "The file is named skill.md, not SKILL.md.")


def test_a_missing_name_is_the_folders_composed(project):
    folder = unicodedata.normalize("NFD", "회의록")
    write(project, {f".agents/skills/{folder}/SKILL.md": "---\ndescription: 정리\n---\n본문"})
    assert rows(project) == [("회의록", "project", "active")]
    assert Skills(project, trust=True).activate(folder)["success"]


def test_commands_are_served_below_skills(project, home):
    write(
        project / ".claude/commands", {"a/b.md": "\n# Fix the build\n\nGo.", "same.md": "Command."}
    )
    add_skill(home, "same", "Skill.")
    assert rows(project, keys=["name", "kind", "description", "status"]) == [
        ("same", "skill", "Skill.", "active"),
        ("same", "command", "Command.", "shadowed"),
        ("a:b", "command", "Fix the build", "active"),
    ]


def test_folder_narrows_to_one_workspace_folder(project, tmp_path):
    add_skill(project, "a", "First.")
    add_skill(other := tmp_path / "other", "a", "Second.")
    skills = Skills(project, other, trust=True)
    assert [s["description"] for s in skills.catalog()["skills"]] == ["First."]
    assert [s["description"] for s in skills.catalog(folder=other)["skills"]] == ["Second."]


def test_the_depth_limit_is_reported(home):
    add_skill(home, "six", root=".agents/skills/1/2/3/4/5")
    add_skill(home, "seven", root=".agents/skills/1/2/3/4/5/6")
    assert rows() == [("six", "user", "active")]
    assert "more than 6 levels" in listed()["warnings"][0]


def test_the_folder_limit_is_reported_and_spares_trusted_roots(project, home, monkeypatch):
    monkeypatch.setattr(limits, "SCAN_FOLDERS", 10)
    add_skill(home, "mine")
    for number in range(20):
        add_skill(project, f"s{number}")
    assert ("mine", "user", "active") in rows(project, trust=False)
    assert "stopped at 10 folders" in listed(project)["warnings"][0]


def test_a_skill_too_deep_in_a_linked_root_is_explained_once(project):
    add_skill(project, "seven", root=".agents/skills/1/2/3/4/5/6")
    (project / ".claude").symlink_to(".agents")
    result = listed(project)
    assert len(result["warnings"]) == 1
    assert result["skills"][0]["reason"] == "It lies more than 6 levels below .agents/skills."
