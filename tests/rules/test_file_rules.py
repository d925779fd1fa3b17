import os

import pytest

from skills_ls.disk.files import read_saved
from skills_ls.disk.inputs import Inputs
from skills_ls.rules.runner import check
from skills_ls.spec import limits
from skills_ls.workspace.checked_files import saved_skill
from skills_ls.workspace.state import Workspace
from tests.support.headers import CLAUDE, first_fix, only, pdf
from tests.support.rules import lint


def test_a_byte_order_mark_is_named_and_not_blamed_on_missing_fields():
    seen = only("byte-order-mark", "\ufeff" + pdf())
    assert seen.severity == "error"
    assert seen.message == "Codex and pi drop this skill: the file starts with a byte-order mark"
    assert first_fix(seen) == pdf()


def test_a_byte_order_mark_is_a_hint_where_no_target_minds():
    assert only("byte-order-mark", "\ufeff" + pdf(), path=CLAUDE).severity == "hint"


def test_a_doubled_byte_order_mark_goes_in_one_fix():
    [seen] = (found for found in lint("\ufeff\ufeff" + pdf()) if found.rule == "byte-order-mark")
    assert first_fix(seen) == pdf()


def test_utf_16_is_named_as_such():
    seen = only("not-utf8", pdf().encode("utf-16"))
    assert seen.severity == "error"
    assert seen.message.endswith("the file is UTF-16, not UTF-8")


def test_the_first_bad_byte_is_marked_and_its_line_named():
    seen = only("not-utf8", pdf(description="Fills in 양식 forms.").encode("cp949"))
    assert (seen.severity, seen.underlined) == ("error", "\ufffd")
    assert "line 3 holds the byte 0xBE" in seen.message


def test_a_file_past_the_limit_is_refused():
    assert "4 MiB" in only("file-too-large", pdf() + "x" * limits.FILE_BYTES).message


@pytest.mark.parametrize(
    ("lines", "limit"),
    [
        ([f"license: {'x' * limits.FRONTMATTER_BYTES}"], "64 KiB"),
        ([f"metadata: {'[' * 70}{']' * 70}"], "64 levels"),
        (["a0: &a0 [x]", *(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]" for n in range(20))], "10,000"),
    ],
    ids=["bytes", "depth", "aliases"],
)
def test_frontmatter_past_a_limit_names_the_limit(lines, limit):
    assert limit in only("file-too-large", pdf(*lines)).message


def test_a_file_that_cannot_be_opened_gives_the_reason(tmp_path):
    path = str(tmp_path / "pdf" / "SKILL.md")
    os.makedirs(path)
    assert read_saved(path).document.fault.kind == "unreadable"
    [found] = check(saved_skill(Workspace(Inputs((str(tmp_path),))).refresh(), path))
    assert (found.rule, found.severity) == ("file-unreadable", "error")
    assert found.finding.message.startswith("The file cannot be read (")


@pytest.mark.parametrize("name", ["skill.md", "Skill.md"])
def test_a_lower_case_file_name_does_not_fail_silently(name):
    seen = only("file-name-case", pdf(), path=f".agents/skills/pdf/{name}")
    [move] = first_fix(seen)
    assert seen.severity == "error"
    assert (os.path.basename(move.old), os.path.basename(move.new)) == (name, "SKILL.md")
