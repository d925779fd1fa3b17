"""The commands that print documentation: `rule` and `schema`."""

import sys
from argparse import Namespace

from skills_ls.cli.arguments import UsageError
from skills_ls.cli.terminal import painter, print_json
from skills_ls.config.schema import settings_schema
from skills_ls.rules.manual import rule_page, severity_of
from skills_ls.rules.registry import all_rules, unknown_rule
from skills_ls.rules.rule import AnyRule


def rule(args: Namespace) -> int:
    rules = all_rules()
    if args.id is not None and args.id not in rules:
        raise UsageError(unknown_rule(args.id))
    if args.json:
        print_json(_json(rules[args.id]) if args.id else {"rules": [*map(_json, rules.values())]})
    elif args.id:
        print(rule_page(rules[args.id]), end="")
    else:
        paint, widest = painter(sys.stdout), max(map(len, rules))
        for each in rules.values():
            severity = paint(each.severity, f"{severity_of(each):9}")
            print(f"{paint('bold', f'{each.id:{widest}}')}  {severity}  {each.summary}")
    return 0


def schema(_: Namespace) -> int:
    print_json(settings_schema())
    return 0


def _json(rule: AnyRule) -> dict[str, object]:
    return {
        "id": rule.id,
        "severity": rule.severity,
        "byTarget": rule.by_target,
        "summary": rule.summary,
        "documentation": rule_page(rule),
    }
