"""Among very many names, one that is a slip away is no evidence."""

import pytest

from tests.support.rules import lint_tree
from tests.support.trees import skill


@pytest.mark.parametrize(("others", "rules"), [(298, ["mention-not-found"]), (299, [])])
def test_a_slip_is_reported_in_a_folder_of_at_most_300_skills(others, rules):
    names = ["fill-forms", *(f"s{number}" for number in range(others))]
    files = {f"skills/{name}/SKILL.md": skill(name) for name in names}
    files["skills/caller/SKILL.md"] = skill("caller", body="Run `/fill-froms` first.\n")
    assert [seen.rule for seen in lint_tree(files) if seen.severity == "warning"] == rules
