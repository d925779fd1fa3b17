"""The rules' documentation, for `skills-ls rule` and `docs/rules.md`."""

import json
from inspect import cleandoc

from skills_ls.rules.registry import all_rules
from skills_ls.rules.rule import AnyRule, Example
from skills_ls.text.escape import markdown_block

_INTRODUCTION = """\
# Rules

<!-- Generated from the rules' own modules: run the tests with UPDATE_GENERATED=1. -->

`skills-ls rule ID` prints any section of this page. [Checking](checking.md) explains the
severities, the fixes and how to silence a rule.

| Rule | Severity | Fires when |
|---|---|---|
"""


def rules_manual() -> str:
    rules = all_rules().values()
    rows = (f"| [`{r.id}`](#{r.id}) | {severity_of(r)} | {r.summary} |\n" for r in rules)
    return "\n".join([_INTRODUCTION + "".join(rows), *map(rule_page, rules)])


def rule_page(rule: AnyRule) -> str:
    facts = f"Severity: {severity_of(rule)}." + (f" {rule.fix.rstrip('.')}." if rule.fix else "")
    parts = [f"## {rule.id}", cleandoc(rule.doc), facts]
    for title, example in (("Bad", rule.bad), ("Good", rule.good)):
        if example:
            parts += (
                f"{title}{_setting(example)}:",
                markdown_block(_brief(example.text), _language(example.path or "SKILL.md")),
            )
    return "\n\n".join(parts) + "\n"


def severity_of(rule: AnyRule) -> str:
    return "by target" if rule.by_target else rule.severity


def _setting(example: Example) -> str:
    notes = [f"in the folder `{example.folder}`"] if example.folder != "pdf" else []
    notes += [f"as `{example.path}`"] if example.path else []
    notes += [f"beside `{path}`" for path in example.files or ()]
    notes += [
        f"with `{key} = {json.dumps(value)}`" for key, value in (example.settings or {}).items()
    ]
    return "".join(f", {note}" for note in notes)


def _language(path: str) -> str:
    return {"md": "markdown", "json": "json", "sh": "sh"}.get(path.rpartition(".")[2], "text")


def _brief(text: str) -> str:
    """An example of too much is not shown whole."""
    lines = [line if len(line) <= 120 else f"{line[:100]} …" for line in text.splitlines()]
    return "\n".join(lines if len(lines) <= 20 else [*lines[:10], "…"])
