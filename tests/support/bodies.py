"""Checking a skill of which only the body and the bundled files matter."""

from tests.support.rules import lint
from tests.support.trees import skill


def findings(rule, body, *files, fields=(), also=(), **more):
    """What one rule says of `body`, with each fix's result cut down to the body.

    `also` lists the other rules that fire, once for each finding. Any other finding fails the test.
    """
    header = skill("pdf", None, *fields, body="")
    found = lint(f"{header}{body}\n", dict.fromkeys(files, ""), **more)
    others = [seen for seen in found if seen.rule != rule]
    assert sorted(seen.rule for seen in others) == sorted(also), others

    def cut(result):
        return result[len(header) : -1] if isinstance(result, str) else result

    return [
        seen._replace(fixes={title: cut(result) for title, result in seen.fixes.items()})
        for seen in found
        if seen.rule == rule
    ]


def underlined(rule, body, *files, **more):
    return [seen.underlined for seen in findings(rule, body, *files, **more)]
