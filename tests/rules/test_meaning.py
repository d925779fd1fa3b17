"""Text that only looks like a rule's target is left alone, and a fix keeps what it means."""

import unicodedata

import pytest

from tests.support.bodies import findings, underlined
from tests.support.doors import run
from tests.support.headers import CLAUDE
from tests.support.rules import lint
from tests.support.trees import add_skill, skill, write

MISSING, CASE, ABSOLUTE = "file-not-found", "file-wrong-case", "absolute-path"
ARGUMENT, UNEXPANDED = "accidental-placeholder", "placeholder-not-expanded"


@pytest.mark.parametrize("body", ["Update the user's TODO.md.", "Read TODO.md in their checkout."])
def test_the_users_file_is_not_a_bundled_namesake(body):
    assert findings(CASE, body, "todo.md") == []


@pytest.mark.parametrize(
    ("body", "is_safe"),
    [("[a](TODO.md)", True), ("Read {baseDir}/TODO.md.", True), ("Read TODO.md.", False)],
)
def test_a_change_of_case_is_safe_only_where_the_bundled_file_is_meant(project, body, is_safe):
    file = add_skill(project, "pdf", body=body)
    write(file.parent, {"todo.md": ""})
    run("check", "--fix", cwd=project)
    assert ("TODO" not in file.read_text()) == is_safe


@pytest.mark.parametrize("before", ["cd /tmp && ", "cd /tmp\n", "pushd /tmp; "])
def test_no_path_is_made_relative_after_a_change_of_folder(before):
    body = f"```sh\n{before}sh ~/.claude/skills/pdf/scripts/x.sh\n```"
    assert [seen.fixes for seen in findings(ABSOLUTE, body, "scripts/x.sh")] == [{}]


@pytest.mark.parametrize(
    ("rule", "body"),
    [
        ("accidental-shell", "```js\nf(`Hi!`, `x`)\n```"),
        (ARGUMENT, "```\nfunction f() { return s.replace(/(a)/, `<$1>`) }\n```"),
        (ARGUMENT, "Hashes start with `$2b$10$`."),
    ],
)
@pytest.mark.parametrize("path", [CLAUDE, ".agents/skills/pdf/SKILL.md"])
def test_a_string_in_code_keeps_its_value(rule, body, path):
    (seen,) = findings(rule, body, path=path)
    assert seen.fixes == {}
    assert "price" not in seen.message and "shell parameter" not in seen.message


def test_an_argument_before_a_pattern_is_no_formula():
    assert findings(ARGUMENT, '`echo "$1" | grep -E "^(a|b)$"`', path=CLAUDE) == []
    (seen,) = findings(ARGUMENT, "It grows as $2^n$.", path=CLAUDE)
    assert seen.message.endswith("part of a formula")


def test_link_text_that_repeats_the_target_changes_with_it():
    (seen,) = findings(MISSING, "See [fom.md](references/fom.md).", "references/form.md")
    assert next(iter(seen.fixes.values())) == "See [form.md](references/form.md)."
    (seen,) = findings("project-path-dead", "See [../b/SKILL.md](../b/SKILL.md).")
    assert list(seen.fixes.values()) == ["See the `b` skill."]


@pytest.mark.parametrize(
    ("body", "paths"),
    [
        ("See [plan](PLANNING.md).", ["PLANNING.md"]),
        ("See [plan](PLAN-NN.md).", []),
        ("Never guess, read `references/a.md`.", ["references/a.md"]),
        ("Never read `references/a.md`.", []),
        ("Run `scripts/test.sh` in the user's codebase.", []),
        ("Run `scripts/test.sh` from the user's checkout.", []),
        ("Create [the notes](notes.md).", []),
        ("See [references/api.md](https://example.org).", []),
        ("Run the audit: `./scripts/audit.sh`", ["./scripts/audit.sh"]),
        ("They are in one place: `references/a.md`.", ["references/a.md"]),
        ("```sh\n#!/bin/sh\npython scripts/report.py\n```", []),
        ("```sh\npytest\npython scripts/train.py\ndocker build .\n```", []),
    ],
)
def test_the_words_around_a_path_say_whose_it_is(body, paths):
    assert underlined(MISSING, body) == paths


def test_a_guide_to_skills_whose_files_are_real_can_miss_one():
    rows = "".join(f"| Topic | `references/{name}.md` |\n" for name in "abcde")
    body = "Keep SKILL.md short. " * 5 + f"\n\n| For | File |\n|-|-|\n{rows}"
    files = {f"references/{name}.md": "" for name in "abcd"}
    found = lint(skill("pdf", "Helps to write new skills.", body=body), files)
    assert [(seen.rule, seen.underlined) for seen in found] == [(MISSING, "references/e.md")]


def test_another_word_is_no_typing_slip():
    (seen,) = findings(MISSING, "See [Azure](deploy-to-azure.md).", "deploy-to-aws.md")
    assert "did you mean" not in seen.message
    assert list(seen.fixes) == ["Create `deploy-to-azure.md`"]


@pytest.mark.parametrize(
    ("body", "homes"),
    [
        ("Open /Users/myriam/a.txt", ["/Users/myriam"]),
        ("Open /Users/myuser/a.txt", []),
        ("Output:\n\n```\nSaved /Users/maria/a.pdf\n```", []),
    ],
)
def test_a_home_is_a_persons_unless_it_stands_in_or_is_printed(body, homes):
    assert underlined(ABSOLUTE, body) == homes


def test_each_repeat_is_listed_once_and_many_are_counted(project):
    add_skill(project, "pdf", body="[a](b.md) " * 30)
    assert "also here" not in run("check", cwd=project).stdout
    add_skill(project, "pdf", body="[a](b.md) [a](b.md)\n" * 9)
    report = run("check", cwd=project).stdout
    assert report.count("also here") == 5 and "on 3 later lines" in report


def test_arguments_and_directives_that_a_target_leaves_as_text():
    body = "Fix $ARGUMENTS and $ARGUMENTS[1]. Branch: !`git branch`"
    found = underlined(UNEXPANDED, body, settings={"targets": ["codex"]})
    assert found == ["$ARGUMENTS", "$ARGUMENTS[1]", "!`git branch`"]


@pytest.mark.parametrize(
    ("body", "fixed"), [("Open $flie.", "Open $file."), ("Fix $ARGUMENT.", "Fix $ARGUMENTS.")]
)
def test_a_placeholder_with_a_slip_is_respelt(body, fixed):
    (seen,) = findings("placeholder-misspelt", body, fields=["arguments: [file]"], path=CLAUDE)
    assert list(seen.fixes.values()) == [fixed]


def test_a_backslash_in_a_link_works_only_on_windows():
    (seen,) = findings(CASE, "[a](references\\a.md)", "references/a.md")
    assert "only on Windows" in seen.message
    assert list(seen.fixes.values()) == ["[a](references/a.md)"]


@pytest.mark.parametrize(("written", "on_disk"), [("NFC", "NFD"), ("NFD", "NFC")])
def test_another_unicode_form_is_not_found_on_linux(written, on_disk):
    link, file = (unicodedata.normalize(form, "café.md") for form in (written, on_disk))
    (seen,) = findings(CASE, f"[a]({link})", file)
    assert seen.underlined == link and "not found on Linux" in seen.message


def test_an_anchor_in_a_bundled_file():
    body = "[a](b.md#nope) [b](b.md#yes) [c](b.md#yess)"
    found = lint(skill("pdf", body=body), {"b.md": "# Yes\n"})
    assert [(seen.rule, seen.underlined, *seen.fixes) for seen in found] == [
        ("anchor-not-found", "nope"),
        ("anchor-not-found", "yess", "Change to `#yes`"),
    ]
