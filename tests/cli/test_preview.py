"""`preview` and the listing budgets. The figures are those that the real assistants sent."""

from itertools import groupby

import pytest

from tests.support.doors import run, run_json
from tests.support.rules import lint_tree
from tests.support.trees import add_skill, skill, write

CLAUDE, SHARED = ".claude/skills", ".agents/skills"
MANIFEST = {".claude-plugin/plugin.json": '{"name": "forms", "version": "1.0.0"}'}


def many(number, root, filler="x", length=300):
    names = [f"s{index:04}" for index in range(number)]
    return {
        f"{root}/{name}/SKILL.md": skill(name, f"D{name[1:]}".ljust(length, filler))
        for name in names
    }


def runs(result):
    states = (each["state"] for each in result["skills"])
    return [(state, len(list(group))) for state, group in groupby(states)]


@pytest.mark.parametrize(
    ("flags", "number", "states", "size"),
    [
        ("claude-code", 75, [("full", 75)], 29_700),
        ("claude-code", 80, [("full", 76), ("name-only", 4)], 29_969),
        ("claude-code", 200, [("full", 73), ("name-only", 127)], 29_962),
        ("claude-code --model claude-sonnet-4-5", 5, [("full", 5)], 8_000),
        ("claude-code --model claude-sonnet-4-5", 6, [("full", 5), ("name-only", 1)], 7_935),
        ("copilot-cli", 1000, [("full", 37), ("name-only", 708), ("omitted", 255)], None),
        ("codex", 700, [("name-only", 604), ("omitted", 96)], None),
        ("gemini-cli", 100, [("full", 100)], None),
        ("opencode", 100, [("full", 100)], None),
    ],
)
def test_each_assistant_cuts_its_listing_as_it_was_seen_to(project, flags, number, states, size):
    write(project, many(number, CLAUDE if "claude" in flags else SHARED))
    result = run_json("preview", "--as", *flags.split(), cwd=project)
    assert runs(result) == states
    assert size in (None, result["size"])


def test_korean_takes_twice_the_room_in_claude_code(project):
    write(project, many(100, CLAUDE, filler="가"))
    result = run_json("preview", "--as", "claude-code", cwd=project)
    assert runs(result) == [("full", 38), ("name-only", 62)]


@pytest.mark.parametrize(
    ("assistant", "first", "second"),
    [
        ("claude-code", "- aa (zz): Hi. - Now.", "- pdf: A &lt;b&gt; & 'c'"),
        ("copilot-cli", "<description>A &lt;b&gt; &amp; &apos;c&apos;<", "<name>zz<"),
        ("codex", "- pdf: (file: r0/pdf/SKILL.md)", "- zz: (file: r0/aa/SKILL.md)"),
        ("gemini-cli", "<description>A <b> & 'c'<", "<name>zz<"),
        ("opencode", "<description>A <b> & 'c'<", "<name>zz<"),
    ],
)
def test_entries_have_the_assistants_form_and_order(project, assistant, first, second):
    root = CLAUDE if assistant == "claude-code" else SHARED
    add_skill(project, "pdf", "A <b> & 'c'", root=root)
    write(project, {f"{root}/aa/SKILL.md": skill("zz", "Hi.", "when_to_use: Now.")})
    text = run("preview", "--as", assistant, cwd=project).stdout
    assert text.index(first) < text.index(second)


def test_a_published_plugin_is_shown_as_installed(project):
    add_skill(write(project, MANIFEST), "pdf", "Fills forms.", root="skills")
    add_skill(project, "deploy", None, "disable-model-invocation: true", root="skills")
    add_skill(project, "long", "x" * 2000, root="skills")
    assert run_json("preview", "--as", "claude-code", cwd=project)["skills"] == []
    result = run_json("preview", "--as", "claude-code", "--path", ".", cwd=project)
    assert result["text"].endswith("x…\n- forms:pdf: Fills forms.")
    assert [(each["name"], each["state"]) for each in result["skills"]] == [
        ("forms:long", "shortened"),
        ("forms:pdf", "full"),
        ("forms:deploy", "hidden"),
    ]


@pytest.mark.parametrize(
    ("assistant", "body", "arguments", "text", "commands"),
    [
        ("claude-code", r"$0/$1/$2 $1.50 \$1", 'x "y z"', "x/y z/$2 $1.50 $1\n", []),
        ("claude-code", "$ARGUMENTS[1] $first/$second", "x", "$ARGUMENTS[1] x/\n", []),
        ("claude-code", "Plain.", "x y", "Plain.\n\n\nARGUMENTS: x y", []),
        ("claude-code", "!`touch $0` x!`no`", "ran", "!`touch ran` x!`no`\n", ["touch ran"]),
        ("copilot-cli", "$0 !`touch ran`", "x", "$0 !`touch ran`\n", []),
        ("gemini-cli", "$ARGUMENTS", "x", "$ARGUMENTS", []),
        ("opencode", "$1 !`ls`", "", "$1 !`ls`", []),
        ("opencode", "$0 $1.50 $2 x!`ls`", "x y z", "undefined x.50 y z x!`ls`", ["ls"]),
    ],
)
def test_a_body_is_filled_in_and_nothing_runs(project, assistant, body, arguments, text, commands):
    add_skill(project, "pdf", None, "arguments: [first, second]", body=f"{body}\n")
    result = run_json("preview", "--as", assistant, "pdf", "--arguments", arguments, cwd=project)
    assert (result["text"], result["commands"]) == (text, commands)
    assert not list(project.rglob("ran"))


def test_codex_sends_the_whole_file(project):
    file = add_skill(project, "pdf")
    assert run("preview", "--as", "codex", "pdf", cwd=project).stdout == file.read_text()


def test_what_was_not_measured_is_not_guessed(project):
    result = run_json("preview", "--as", "cursor", cwd=project)
    assert result["text"] is None and "not measured" in result["reason"]


@pytest.mark.parametrize(
    ("flags", "key"),
    [
        ("--as nobody", "`assistant`"),
        ("--as claude-code --model other", "`model`"),
        ("--as codex --path gone", "`location`"),
        ("--as codex gone", "`name`"),
        ("--as codex --arguments x", "`arguments`"),
    ],
)
def test_a_wrong_request_names_its_key(project, flags, key):
    assert key in run("preview", *flags.split(), cwd=project, status=2).stderr


def overflows(files, settings=None):
    return [seen for seen in lint_tree(files, settings) if seen.rule == "listing-overflow"]


def test_a_plugins_own_descriptions_overflow_claude_codes_listing():
    [seen] = overflows(many(100, "skills") | MANIFEST, {"targets": ["claude-code"]})
    assert seen.severity == "warning"
    assert seen.message.startswith("The plugin `forms` alone overflows the listing: Claude Code")
    assert "needs 38,050 characters and its budget is 30,000" in seen.message


def test_one_warning_names_every_target_that_cuts_and_the_skills_to_shorten():
    longest = {f"{CLAUDE}/wordy/SKILL.md": skill("wordy", "y" * 900)}
    [seen] = overflows(many(80, CLAUDE) | longest)
    assert seen.file == f"{CLAUDE}/wordy/SKILL.md"
    assert "Claude Code shows 5 skills by name only" in seen.message
    assert "Copilot CLI shows 44 skills by name only" in seen.message
    assert "descriptions, `wordy` (900), `s0000` (300)" in seen.message


@pytest.mark.parametrize(
    ("files", "targets"),
    [
        (many(37, SHARED), []),
        (many(40, SHARED), ["codex", "claude-code"]),
        (many(40, "skills") | MANIFEST, []),  # Copilot CLI can read it, but it is not meant to
        (many(40, "skills"), []),
    ],
)
def test_no_warning_where_no_target_cuts(files, targets):
    assert not overflows(files, {"targets": targets})


def test_commands_and_the_users_skills_share_the_listing(project, home):
    add_skill(home, "zip", "Zips.", root=CLAUDE)
    add_skill(project, "pdf", "Fills.", root=CLAUDE)
    add_skill(project, "zip", "Loses to the user's.", root=CLAUDE)
    write(project, {".claude/commands/go.md": "Go on\n"})
    result = run_json("preview", "--as", "claude-code", cwd=project)
    assert result["text"] == "- zip: Zips.\n- pdf: Fills.\n- go: Go on"
    assert runs(result) == [("full", 3), ("omitted", 1)]
    listed = run_json("preview", "--as", "copilot-cli", cwd=project)["skills"]
    assert [(each["name"], each["state"]) for each in listed][-1] == ("go", "full")
