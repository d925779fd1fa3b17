import os
import unicodedata

import pytest

from tests.support.headers import CLAUDE, LIBRARY, fenced, first_fix, only, pdf, targets, within
from tests.support.rules import lint, rules_of

DESCRIPTION = "description: Fills in PDF forms."


@pytest.mark.parametrize("lines", [[], ["name:"], ["name: ~"]])
def test_a_missing_name_is_taken_from_the_folder(lines):
    seen = only("name-missing", fenced(*lines, DESCRIPTION))
    assert (seen.severity, first_fix(seen)) == ("error", pdf())


def test_a_missing_name_is_a_warning_for_a_target_that_takes_the_folder():
    seen = only("name-missing", fenced(DESCRIPTION), settings=targets("codex"))
    assert seen.severity == "warning"


def test_a_folder_name_that_reads_as_a_number_is_quoted():
    seen = only("name-missing", fenced(DESCRIPTION), path=within("2048"))
    assert first_fix(seen) == pdf(name='"2048"')


def test_a_name_unlike_the_folder_can_change_either():
    seen = only("name-mismatch", pdf(name="'acme-pdf' # ours"))
    renamed, [move] = seen.fixes.values()
    assert (seen.severity, renamed) == ("warning", pdf(name="'pdf' # ours"))
    assert (os.path.basename(move.old), os.path.basename(move.new)) == ("pdf", "acme-pdf")


def test_a_name_unlike_the_folder_breaches_the_specification():
    assert only("name-mismatch", pdf(name="forms"), settings=targets("spec")).severity == "error"


def test_a_checkout_may_have_any_name():
    assert rules_of(pdf(name="forms"), files={".git/HEAD": ""}, path=LIBRARY) == []


@pytest.mark.parametrize(
    ("name", "fault"),
    [
        ("PDF", "capitals"),
        ("p df", "spaces"),
        ("p_df", "`_`"),
        ("p--df", "`--`"),
        ("pdf-", "a hyphen at either end"),
        ("pdf\u00a0", "spaces"),
        ("[pdf]", "`[`"),
    ],
)
def test_a_malformed_name_is_not_also_unlike_its_folder(name, fault):
    seen = only("name-invalid", pdf(name=name))
    assert seen.message.endswith(f"not {fault}")
    assert first_fix(seen) == pdf()


def test_zed_alone_makes_an_error_only_when_it_is_named():
    assert only("name-invalid", pdf(name="PDF")).severity == "warning"
    assert only("name-invalid", pdf(name="PDF"), settings=targets("zed")).severity == "error"


def test_a_malformed_folder_is_renamed_with_the_name():
    seen = only("name-invalid", pdf(name="My_PDF"), path=within("My_PDF"))
    assert list(seen.fixes) == ["Change the name and the folder to `my-pdf`"]


@pytest.mark.parametrize(
    ("named", "severities"), [([], ["hint"]), (["zed"], ["error"]), (["spec", "codex"], [])]
)
def test_a_korean_name_is_valid_even_in_a_decomposed_folder(named, severities):
    folder = unicodedata.normalize("NFD", "양식-작성")
    seen = lint(pdf(name="양식-작성"), path=within(folder), settings=targets(*named))
    assert [found.severity for found in seen] == severities


def test_a_long_name_is_an_error_from_its_65th_character():
    assert rules_of(pdf(name="a" * 64), path=within("a" * 64)) == []
    name = "a" * 60 + "-forms"
    seen = only("name-too-long", pdf(name=name), path=within(name))
    assert (seen.severity, seen.underlined) == ("error", "ms")


def test_a_built_in_command_is_reserved_only_by_a_target_that_has_it():
    text, path = pdf(name="compact"), CLAUDE.replace("pdf", "compact")
    assert rules_of(text, path=within("compact")) == []
    assert only("name-reserved", text, path=path).severity == "info"
    named = only("name-reserved", text, path=path, settings=targets("claude-code"))
    assert named.severity == "warning"


def test_names_that_are_refused_are_errors():
    text, path = pdf(name="claude-pdf"), within("claude-pdf")
    assert rules_of(text, path=path) == []
    upload = only("name-reserved", text, path=path, settings=targets("claude-api"))
    assert (upload.severity, upload.message[:22]) == ("error", "The Claude API refuses")
    synced = only("name-reserved", pdf(name="synced"), path=CLAUDE.replace("pdf", "synced"))
    assert synced.severity == "error"


def test_a_folder_is_not_offered_a_name_that_is_taken():
    neighbour = {"../other/SKILL.md": pdf(name="third", description="Merges files.")}
    seen = only("name-mismatch", pdf(name="other"), files=neighbour)
    assert list(seen.fixes) == ["Change the name to `pdf`"]
