"""One mistyped line in a valid skill: only that line is marked, and no other field changes."""

import re

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from skills_ls.index.bundle import Bundle
from skills_ls.rules.fix_all import fix_all
from skills_ls.rules.runner import check
from skills_ls.syntax.document import parse
from skills_ls.syntax.values import to_json
from tests.support import invariants
from tests.support.headers import fenced, first_fix, only
from tests.support.rules import lint

DESCRIPTIONS = [
    "description: Reviews code.",
    'description: "Reviews code."',
    "description: 'Use when: a review is due.'",
    "description: 코드를 검토합니다.",
    "description: >\n  Reviews code,\n  line by line.",
    'description: "Reviews code,\n  line by line."',
]
OTHER_FIELDS = [
    "disable-model-invocation: true",
    "allowed-tools: Read Grep",
    'argument-hint: "[file]"',
    "paths: [docs, src]",
    "arguments:\n  - file\n  - format",
    "license: MIT",
    "effort: high",
    "metadata:\n  owner: docs\n  team: web",
]
SLIPS = {
    "no space": lambda line: line.replace(": ", ":", 1),
    "no colon": lambda line: line.replace(":", "", 1),
    "equals sign": lambda line: line.replace(":", " =", 1),
    "wide colon": lambda line: line.replace(":", "\uff1a", 1),
    "half a key": lambda line: line.partition(":")[0][:-2],
    "only the key": lambda line: line.partition(":")[0],
    "swapped letters": lambda line: re.sub(r"^(\w)(\w)(\w)", r"\1\3\2", line),
    "capital": lambda line: line[0].upper() + line[1:],
    "indented": lambda line: f" {line}",
    "tab": lambda line: f"\t{line.lstrip()}",
    "colon in the value": lambda line: f"{line} when: asked",
    "no closing sign": lambda line: line.rstrip("\"']"),
    "no opening sign": lambda line: re.sub(r": [\"'\[]", ": ", line, count=1),
    "stray quote": lambda line: line.replace(": ", ': "', 1),
    "backtick": lambda line: line.replace(": ", ": `", 1),
    "open bracket": lambda line: line.replace(": ", ": [", 1),
}


@st.composite
def mistyped_skills(draw):
    """The valid text, the mistyped one, the number of its faulty line, and that line's field."""
    others = draw(st.lists(st.sampled_from(OTHER_FIELDS), unique=True, min_size=1, max_size=3))
    entries = draw(st.permutations(["name: pdf", draw(st.sampled_from(DESCRIPTIONS)), *others]))
    index = draw(st.integers(0, len(entries) - 1))
    first, *rest = entries[index].split("\n")
    slipped = SLIPS[draw(st.sampled_from(list(SLIPS)))](first)
    assume(slipped != first)
    mistyped = [*entries[:index], "\n".join([slipped, *rest]), *entries[index + 1 :]]
    line = 1 + sum(entry.count("\n") + 1 for entry in entries[:index])
    return fenced(*entries), fenced(*mistyped), line, first.partition(":")[0]


def checked_skill(text):
    return invariants.checked_skill(text, Bundle(invariants.FOLDER))


def values(document):
    return {entry.name: to_json(entry.value) for entry in document.frontmatter.entries}


@settings(max_examples=600)
@given(mistyped_skills())
def test_one_slip_marks_one_line_and_a_safe_fix_keeps_the_other_fields(case):
    valid, mistyped, line, field = case
    skill = checked_skill(mistyped)
    lines = skill.document.lines
    marked = {lines.line_of(found.finding.span.start) for found in check(skill)}
    assert marked <= {line}, [found.finding.message for found in check(skill)]

    fixed = fix_all(skill)
    if fixed.applied:
        after = values(fixed.file.document)
        for key, value in values(parse(valid)).items():
            assert key == field or after[key] == value


@pytest.mark.parametrize("description", ['"Reviews code."', "'Reviews code.'", "Reviews code."])
def test_a_restriction_with_no_space_is_not_folded_into_the_description(description):
    above = ["name: pdf", f"description: {description}"]
    seen = only("invalid-yaml", fenced(*above, "disable-model-invocation:true"))
    assert seen.message.endswith(
        "the colon after `disable-model-invocation` needs a space after it"
    )
    assert seen.underlined == "disable-model-invocation:"
    assert first_fix(seen) == fenced(*above, "disable-model-invocation: true")


@pytest.mark.parametrize("description", ['"Reviews code.', "Use when: asked", "[beta] Reviews."])
@pytest.mark.parametrize(
    "restriction",
    ["disable-model-invocation:true", "  disable_model_invocation = true", "user-invocable false"],
)
def test_no_fix_folds_a_line_that_looks_like_a_field_into_a_value(description, restriction):
    text = fenced("name: pdf", f"description: {description}", restriction)
    for unsafe in (False, True):
        fixed = fix_all(checked_skill(text), unsafe).file.document
        assert fixed.frontmatter.error or "invoca" not in fixed.field("description")


def test_a_half_typed_key_under_a_quoted_value_is_the_one_finding():
    seen = only("invalid-yaml", fenced("name: pdf", 'description: "Reviews code."', "allowed-t"))
    assert seen.underlined == "allowed-t"


def test_a_key_that_runs_on_to_a_colon_in_its_value_is_not_a_missing_field():
    seen = only("field-misspelt", fenced("name: pdf", "description:'Use when: asked'"))
    assert (seen.severity, seen.underlined) == ("error", "description:")
    assert first_fix(seen) == fenced("name: pdf", "description: 'Use when: asked'")


def test_a_byte_order_mark_and_an_unquoted_colon_mark_no_correct_line():
    text = "\ufeff" + fenced("name: pdf", "description: Use when: asked")
    assert [(seen.rule, seen.underlined) for seen in lint(text)] == [
        ("byte-order-mark", "\ufeff"),
        ("unquoted-value", ":"),
    ]
