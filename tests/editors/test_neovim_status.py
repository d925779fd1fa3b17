"""`:Skills status`, and the quick fixes that link and switch."""

import json
import re

import pytest

from tests.support.trees import add_skill, skill, write

TARGETS = {"targets": ["claude-code", "gemini-cli"]}


@pytest.fixture
def nvim(start, project, home):
    add_skill(project, "notes")
    write(home, {".claude/skills/회의록/SKILL.md": skill("회의록", body="Long. " * 99)})
    nvim = start(project, settings=TARGETS)
    nvim.command("Skills status")
    nvim.report("status")
    return nvim


def shows(nvim, pattern):
    nvim.until(lambda: re.search(pattern, nvim.text(), re.MULTILINE))


def press(nvim, pattern, keys):
    """On the line that matches."""
    lines = nvim.text().splitlines()
    number = next(n for n, line in enumerate(lines, 1) if re.search(pattern, line))
    nvim.type(f"{number}G{keys}")


def test_a_row_is_linked_and_switched_and_each_is_undone(nvim, project, home):
    shows(nvim, r"^Claude Code +█+░+ \d+% +1 listed +0 cut")
    shows(nvim, r"^notes +full \d+ +not-found")
    press(nvim, "^notes", "a")
    assert nvim.choose("link")["rows"] == ["disable for Gemini CLI", "link for Claude Code"]
    nvim.notice("`u` undoes it")
    shows(nvim, r"^notes +full \d+ +full")
    nvim.type("u")
    shows(nvim, r"^notes +full \d+ +not-found")
    assert not (project / ".claude/skills/notes").exists()

    press(nvim, "^notes", "a")
    nvim.choose("disable")
    shows(nvim, r"^notes +off +not-found")
    press(nvim, "^notes", "K")
    floats = "return vim.api.nvim_buf_get_lines(vim.fn.winbufnr(vim.fn.winnr('$')), 0, -1, true)"
    nvim.until(lambda: "Gemini CLI: `~/.gemini/settings.json` switches it off" in nvim.lua(floats))


def test_a_step_that_fails_leaves_the_last_change_to_undo(nvim, project):
    write(project, {".claude/skills": "a file, in the way of a link"})
    press(nvim, "^notes", "a")
    nvim.choose("disable")
    shows(nvim, r"^notes +off +not-found")
    press(nvim, "^notes", "a")
    nvim.choose("link")
    nvim.notice(".claude")
    nvim.type("u")
    shows(nvim, r"^notes +full \d+ +not-found")


def test_it_follows_a_switch_and_mends_what_needs_attention(nvim, project, home):
    write(home, {".gemini/settings.json": '{"skills": {"disabled": ["notes"]}}'})
    shows(nvim, r"^notes +off +not-found")
    press(nvim, "Claude Code does not find", "<CR>")
    nvim.choose("Yes")
    shows(nvim, r"^notes +off +full")
    press(nvim, "^notes", "<CR>")
    nvim.until(lambda: nvim.name().endswith("notes/SKILL.md"))


def test_it_sorts_filters_and_counts_uses_only_when_asked(nvim, home):
    shows(nvim, r"^notes .*\n회의록 ")
    nvim.type("s")
    nvim.choose("Body")
    shows(nvim, r"^회의록 .*\nnotes ")
    nvim.type("f")
    nvim.answer("PROJECT")
    shows(nvim, r"1 of 2 skills")
    assert "회의록  " not in nvim.text()

    typed = {"role": "user", "content": "Hello"}
    record = {"type": "user", "uuid": "1", "timestamp": "2026-03-04T05:06:07Z", "message": typed}
    write(home, {".claude/projects/a/b.jsonl": json.dumps(record) + "\n"})
    assert "Uses" not in nvim.text()
    nvim.type("U")
    shows(nvim, r"no log, so use is unknown\n.*uses since 2026-03-04")
    shows(nvim, r"Body +Uses")


def test_the_quick_fix_links_the_skill(start, project):
    file = add_skill(project, "notes")
    nvim = start(project, settings=TARGETS)
    nvim.edit(file, line=2)
    nvim.until(lambda: "not-discovered" in nvim.diagnostics())
    nvim.type("gra")
    nvim.choose("Link the skill for Claude Code")
    nvim.until(lambda: "not-discovered" not in nvim.diagnostics())
    assert (project / ".claude/skills/notes").resolve() == file.parent
