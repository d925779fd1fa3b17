"""A rule such as `Bash(git add *)`, and the decision that rules lead to."""

import re
from collections.abc import Callable, Iterable, Sequence
from fnmatch import fnmatchcase
from typing import Literal, NamedTuple

from skills_ls.syntax.shell import Word
from skills_ls.syntax.tool_lists import split_list


class Rule(NamedTuple):
    text: str
    tool: str
    pattern: str | None
    """What stands in its parentheses. None for a rule on the whole tool."""
    is_broken: bool


class Decision(NamedTuple):
    decision: Literal["allow", "ask", "deny"]
    rule: str | None = None
    uncovered: tuple[Word, ...] = ()
    """The shell command that no rule covers, if that is why the user is asked."""


ASK = Decision("ask")


class Rules(NamedTuple):
    """Those that concern one kind of call."""

    allow: Sequence[Rule]
    deny: Sequence[Rule]

    def on(self, *tools: str) -> "Rules":
        return Rules(
            [rule for rule in self.allow if rule.tool in tools],
            [rule for rule in self.deny if rule.tool.lower() in map(str.lower, tools)],
        )


def read_rules(entries: Iterable[str]) -> list[Rule]:
    rules = []
    for text, is_balanced in (item for entry in entries for item in split_list(entry)):
        tool, opening, rest = text.partition("(")
        pattern = rest.removesuffix(")").strip() if opening else "*"
        is_broken = not (is_balanced and tool and pattern) or bool(opening and rest[-1:] != ")")
        rules.append(Rule(text, tool, None if pattern == "*" else pattern, is_broken))
    return rules


def first(rules: Iterable[Rule], covers: Callable[[str], bool]) -> Rule | None:
    """The first rule that is on the whole tool, or whose pattern covers the call."""
    return next((rule for rule in rules if rule.pattern is None or covers(rule.pattern)), None)


def decided(deny: Rule | None, allow: Rule | None) -> Decision:
    if deny:
        return Decision("deny", deny.text)
    return Decision("allow", allow.text) if allow else ASK


def strictest(decisions: Sequence[Decision]) -> Decision:
    order = ("deny", "ask", "allow")
    return min(decisions, key=lambda each: order.index(each.decision), default=ASK)


def fits(text: str, pattern: str) -> bool:
    """`*` is any text, and nothing else is special. `fnmatch` never backtracks for long."""
    return fnmatchcase(text, re.sub(r"[?\[]", r"[\g<0>]", pattern))


def fits_command(text: str, pattern: str) -> bool:
    """`go *` and `go:*` cover `go vet`, and `go` alone."""
    pattern = spelt_out(pattern)
    return fits(text, pattern) or (pattern.count("*") == 1 and f"{text} *" == pattern)


def spelt_out(pattern: str) -> str:
    return re.sub(r":\*$", " *", pattern)
