"""Places and clashes for the assistants that cannot be run, and the roots derived from all."""

import pytest

from skills_ls.assistants import (
    PROFILES,
    Cause,
    Place,
    clash_key,
    overlooks,
    readers,
    winners,
)

CLAUDE = Place("project", ".claude/skills", ("mail",))
AGENTS = CLAUDE._replace(root=".agents/skills")
HOME = CLAUDE._replace(area="user")
PLUGIN = Place("plugin", "", ("mail",))
LIBRARY = Place("elsewhere", "", ("mail",))
GROUPED = CLAUDE._replace(folders=("office", "mail"))


def test_readers_go_by_the_root_alone():
    assert [p.id for p in readers(GROUPED)] == [
        "opencode",
        "claude-code",
        "copilot",
        "copilot-cli",
        "cursor",
        "goose",
        "cline",
    ]
    assert [p.id for p in readers(PLUGIN)] == ["claude-code"]
    assert readers(LIBRARY) == readers(LIBRARY._replace(root="skills")) == ()


@pytest.mark.parametrize(
    ("assistant", "place", "expected"),
    [
        ("claude-code", CLAUDE._replace(level=2, linked_folder=True), None),
        ("claude-code", PLUGIN, None),
        ("claude-code", AGENTS, "it does not read `.agents/skills`"),
        ("claude-code", GROUPED, "it does not read skills more than 1 folder below a root"),
        ("codex", HOME, "it does not read `~/.claude/skills`"),
        ("codex", LIBRARY, "the skill is outside the folders that it reads"),
        ("openclaw", LIBRARY._replace(root="skills"), None),
        (
            "codex",
            LIBRARY._replace(root="skills"),
            "the skill is outside the folders that it reads",
        ),
        ("cursor", GROUPED, None),
        ("cursor", AGENTS._replace(level=-1), None),
        (
            "cursor",
            CLAUDE._replace(linked_folder=True),
            "nothing says that it reads a linked folder",
        ),
        (
            "zed",
            AGENTS._replace(level=1),
            "it does not read roots above the folder that it starts in",
        ),
        ("skills-cli", LIBRARY, None),
        (
            "skills-cli",
            LIBRARY._replace(inside_skill=True),
            "it does not read a skill inside another",
        ),
        ("claude-api", LIBRARY._replace(inside_skill=True), None),
        ("spec", HOME, None),
    ],
)
def test_overlooks(assistant, place, expected):
    reason = overlooks(PROFILES[assistant], place)
    assert (reason and reason.message) == expected
    if reason:
        assert (reason.cause, reason.certain) == (
            Cause.NOT_DISCOVERED,
            "nothing says" not in expected,
        )


@pytest.mark.parametrize(
    ("assistant", "places", "expected"),
    [
        ("claude-code", [CLAUDE, HOME], (1,)),
        ("claude-code", [CLAUDE, HOME, PLUGIN, CLAUDE._replace(level=-1)], (1, 2, 3)),
        ("claude-code", [CLAUDE, CLAUDE._replace(level=1)], (0,)),
        ("copilot", [HOME, CLAUDE, AGENTS], (2,)),
        ("goose", [HOME, CLAUDE], (1,)),
        ("cursor", [HOME, CLAUDE], None),
        ("cursor", [HOME], (0,)),
        ("spec", [HOME, CLAUDE], (0, 1)),
    ],
)
def test_winners(assistant, places, expected):
    assert winners(PROFILES[assistant], places) == expected


def test_some_assistants_compare_folders():
    by_folder = [p.id for p in PROFILES.values() if clash_key(p, "post", GROUPED) == "mail"]
    assert by_folder == ["claude-code", "copilot"]


def test_a_key_is_ignored_only_on_evidence():
    ignoring = [p.id for p in PROFILES.values() if p.ignores("user-invocable")]
    assert ignoring == ["codex", "gemini-cli", "opencode", "zed", "goose", "pi", "cline"]
