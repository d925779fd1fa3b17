import pytest

from tests.support.headers import CLAUDE, fenced, only, pdf, targets
from tests.support.rules import rules_of


@pytest.mark.parametrize("lines", [[], ["description:"], ['description: " "'], ["description: ~"]])
def test_a_missing_description_is_an_error_and_is_never_invented(lines):
    seen = only("description-missing", fenced("name: pdf", *lines))
    assert (seen.severity, seen.fixes) == ("error", {})


def test_skills_ls_is_a_reader_unless_targets_are_named():
    seen = only("description-missing", fenced("name: pdf"), path=CLAUDE)
    assert (seen.severity, seen.message[:26]) == ("error", "skills-ls drops this skill")
    named = {"path": CLAUDE, "settings": targets("claude-code")}
    assert only("description-missing", fenced("name: pdf"), **named).severity == "warning"


@pytest.mark.parametrize("value", ["語" * 400, "가" * 1024, f">\n  {'a' * 1024}"], ids=len)
def test_the_limit_is_not_counted_in_bytes(value):
    assert rules_of(pdf(description=value), settings=targets("spec", "codex")) == []


@pytest.mark.parametrize("form", ["{}초과 🚀", '"{}초과 🚀"', ">-\n  {}초과 🚀"])
def test_an_over_long_description_gives_its_length_and_marks_the_excess(form):
    seen = only("description-too-long", pdf(description=form.format("a" * 1024)))
    assert (seen.severity, seen.underlined) == ("error", "초과 🚀")
    assert seen.message.endswith("is 1,028 characters long, and the limit is 1,024")


def test_compatibility_has_its_own_limit():
    assert rules_of(pdf(f"compatibility: {'a' * 500}")) == []
    assert only("compatibility-too-long", pdf(f"compatibility: {'a' * 500}bc")).underlined == "bc"


@pytest.mark.parametrize(
    "value",
    [
        *("TODO", '"TODO: say what it does"', '"[TODO: explain]"', "Description goes here."),
        *("Replace with a description of the skill.", '"{{description}}"', "설명을 입력하세요"),
        *("TODO say what this skill does and when to use it", "pdf", "The PDF skill."),
    ],
)
def test_template_text_and_the_bare_name_are_placeholders(value):
    only("description-placeholder", pdf(description=value))


@pytest.mark.parametrize(
    "value",
    ["Todo lists as PDFs.", "TODO comments to PDF.", "Replace text in a PDF.", "PDF forms."],
)
def test_a_short_real_description_is_not_a_placeholder(value):
    assert rules_of(pdf(description=value)) == []


def test_overlap_ignores_word_order_but_needs_both_in_the_catalog():
    def other(*fields):
        return {"../forms/SKILL.md": pdf(*fields, name="forms", description="PDF forms, fills in")}

    assert only("description-overlap", pdf(), files=other()).message.startswith("`forms` is")
    assert rules_of(pdf(), files=other("disable-model-invocation: true")) == []
