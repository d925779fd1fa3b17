"""What keeps rules, profiles and look-ups apart."""

import ast

from skills_ls.assistants import PROFILES
from tests.support.trees import ROOT


def logic():
    """Each node inside a function of a rule. Documentation and examples stand outside."""
    for file in sorted((ROOT / "skills_ls" / "rules").rglob("*.py")):
        for function in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            if isinstance(function, ast.FunctionDef):
                body = function.body[1:] if ast.get_docstring(function) else function.body
                yield from ((file.name, node) for part in body for node in ast.walk(part))


def test_no_rule_looks_outside_its_file_without_a_record():
    unrecorded = {"snapshot", "unrecorded", "exists", "lexists", "isfile", "isdir", "realpath"}
    used = [
        (name, ast.unparse(node))
        for name, node in logic()
        if isinstance(node, ast.Attribute) and node.attr in unrecorded
    ]
    assert [use for use in used if "lookups.exists" not in use[1]] == []


def test_no_rule_names_an_assistant():
    titles = [profile.title for profile in PROFILES.values() if profile.role != "standard"]
    texts = [
        (name, node.value)
        for name, node in logic()
        if isinstance(node, ast.Constant) and isinstance(node.value, str)
    ]
    assert len(texts) > 500
    named = [
        (name, text)
        for name, text in texts
        if text in PROFILES or any(f" {title} " in f" {text} " for title in titles)
    ]
    assert named == []
