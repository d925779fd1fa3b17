"""Dead paths into a project, and the many missing paths that are no fault."""

import pytest

from tests.support.repositories import commit
from tests.support.rules import lint_tree
from tests.support.trees import skill

STOCK = ".claude/skills/stock/SKILL.md"
SOURCES = ("src/stock/count.py", "src/stock/old.py", "scripts/sum.sh", "docs/guide.md", "a.md")


def after_changes(files, then=None):
    """The findings once `src/stock/count.py` has moved and the other sources but one are gone."""
    usual = {
        "moves": {"src/stock/count.py": "lib/재고/count.py"},
        "removed": ["src/stock/old.py", "scripts/sum.sh", "a.md"],
    }

    def prepare(folder):
        commit(folder, {path: f"The text of {path}.\n" for path in SOURCES})
        commit(folder, **usual | (then or {}))

    return lint_tree(files, prepare=prepare)


def in_skill(body, **more):
    return after_changes({STOCK: skill("stock", body=f"{body}\n")}, **more)


def test_a_good_link_is_quiet_and_a_dead_one_is_a_warning_even_without_git():
    body = "See [it](../../../docs/guide.md), [that](../../../docs/gone.md), [so](docs/guide.md).\n"
    [seen] = lint_tree({STOCK: skill("stock", body=body), "docs/guide.md": ""})
    assert seen[:3] == ("project-path-dead", "warning", "../../../docs/gone.md")


@pytest.mark.parametrize(
    "body",
    [
        "Counting is in `{}`.",
        "{}를 읽으세요.",
        "Read @{} first.",
        "See [`{0}`](../../../{0}#L3).",
        "```sh\npython ${{CLAUDE_PROJECT_DIR}}/{} --all\n```",
    ],
)
def test_the_fix_follows_a_move(body):
    [seen] = in_skill(body.format("src/stock/count.py"))
    assert (seen.rule, seen.severity) == ("project-path-dead", "warning")
    assert list(seen.fixes.values()) == [
        skill("stock", body=body.format("lib/재고/count.py") + "\n")
    ]


def test_a_folder_is_followed():
    [seen] = in_skill("Look in `src/stock/`.", then={"moves": {"src": "app"}, "removed": []})
    assert "`app/stock/`." in seen.fixes["Change to `app/stock`"]


@pytest.mark.parametrize(
    "body", ["Run `scripts/sum.sh`.", "```powershell\npwsh scripts/sum.sh\n```"]
)
def test_a_removed_script_of_the_project_is_not_called_the_skills(body):
    [seen] = in_skill(body)
    assert (seen.rule, seen.severity, seen.fixes) == ("project-path-dead", "warning", {})
    assert "was removed from the project in commit" in seen.message


@pytest.mark.parametrize(
    "path",
    [".claude/commands/count.md", ".claude/agents/count.md", ".claude/skills/stock/more.md"],
)
def test_commands_agents_and_bundled_pages_are_checked(path):
    files = {
        STOCK: skill("stock", body="See `more.md`.\n"),
        path: skill("count", body="`src/stock/old.py`"),
    }
    assert [s.file for s in after_changes(files) if s.rule == "project-path-dead"] == [path]


def test_a_published_skill_speaks_of_other_projects():
    assert after_changes({"skills/stock/SKILL.md": skill("stock", body="`src/stock/old.py`")}) == []


@pytest.mark.parametrize(
    "body",
    [
        "Read `src/stock/never.py`.",
        "`src/stock/old.py` has been removed.",
        "`src/stock/old.py`는 삭제되었습니다.",
        "Write the totals to `src/stock/old.py`, and then read `src/stock/old.py`.",
        "Read `src/stock/old.py` if it exists.",
        "Never edit `src/stock/old.py`.",
        "Read `src/stock/*.py` and `src/**/old.py`.",
        "Each folder has an `a.md`.",
        "```sh\ncd web\npython src/stock/old.py\n```",
    ],
)
def test_what_is_not_meant_to_be_there_is_quiet(body):
    assert in_skill(body) == []


def test_a_path_that_may_start_in_a_package_is_quiet():
    assert in_skill("`src/stock/old.py`", then={"files": {"web/src/stock/old.py": ""}}) == []


def test_a_path_that_no_skill_named_when_it_left_is_a_note():
    def prepare(folder):
        commit(folder, {"src/stock/old.py": ""})
        commit(folder, removed=["src"])
        commit(folder, {STOCK: skill("stock", body="The choices: `src/stock/old.py`.\n")})

    assert [seen.severity for seen in lint_tree({}, prepare=prepare)] == ["info"]


def test_a_tools_usual_file_that_has_moved_is_a_note():
    def prepare(folder):
        commit(folder, {".cursor/mcp.json": "The servers.\n"})
        commit(folder, moves={".cursor/mcp.json": ".mcp.json"})

    body = "It stops when the reviewed repository contains `.cursor/mcp.json`.\n"
    found = lint_tree({STOCK: skill("stock", body=body)}, prepare=prepare)
    assert [seen.severity for seen in found] == ["info"]
