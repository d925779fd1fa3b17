"""Each rule's documentation is true: its bad example fires, and its good one is clean."""

import pytest

from skills_ls.rules.registry import all_rules
from tests.support.rules import lint, lint_tree

WITH_EXAMPLES = [rule for rule in all_rules().values() if rule.bad]


def rules_in(example):
    if example.path:
        files = {**(example.files or {}), example.path: example.text}
        return {seen.rule for seen in lint_tree(files, example.settings)}
    path = f".agents/skills/{example.folder}/SKILL.md"
    return {seen.rule for seen in lint(example.text, example.files, example.settings, path)}


@pytest.mark.parametrize("rule", WITH_EXAMPLES, ids=lambda rule: rule.id)
def test_the_bad_example_fires_only_its_rule(rule):
    assert rules_in(rule.bad) == {rule.id}


@pytest.mark.parametrize("rule", WITH_EXAMPLES, ids=lambda rule: rule.id)
def test_the_good_example_is_clean(rule):
    assert rules_in(rule.good) == set()


def test_every_rule_explains_more_than_its_summary():
    rules = all_rules().values()
    assert [rule.id for rule in rules if len(rule.doc.strip()) <= len(rule.summary) + 40] == []
