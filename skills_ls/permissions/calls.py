"""The decision on a call of any tool, by Claude Code's grammar of rules."""

import json
import re
from collections.abc import Mapping, Sequence

from skills_ls.permissions.bash import decide_bash
from skills_ls.permissions.files import Surroundings, decide_file
from skills_ls.permissions.rules import (
    ASK,
    Decision,
    Rule,
    Rules,
    decided,
    first,
    fits,
    fits_command,
    read_rules,
    spelt_out,
)

Input = Mapping[str, object]

_READERS = ("Read", "Grep", "Glob", "LSP")
_WRITERS = ("Edit", "Write", "MultiEdit", "NotebookEdit")
_PATH_KEYS = ("file_path", "filePath", "notebook_path", "path")
_MAIN_KEYS = (*_PATH_KEYS, "command", "url")
_KIN = {
    "Monitor": ("Bash",),
    "Agent": ("Task",),
    "Task": ("Agent",),
    **dict.fromkeys(_READERS, ("Read",)),
    **dict.fromkeys(_WRITERS, ("Edit",)),
}


def decide(
    allowed: Sequence[str], disallowed: Sequence[str], tool: str, given: Input, around: Surroundings
) -> Decision:
    """Any deny comes before any allow, and without a rule the user is asked."""
    names = (tool, *_KIN.get(tool, ()))
    allow, deny = [r for r in read_rules(allowed) if not r.is_broken], read_rules(disallowed)
    concerning = [rule for rule in deny if any(_names(rule.tool.lower(), n.lower()) for n in names)]
    if rule := first(concerning, lambda pattern: _fits_parameter(pattern, given)):
        return decided(rule, None)
    try:
        decision = _decide_by_tool(Rules(allow, deny), tool, given, around)
    except (ValueError, re.error):  # a pattern or a path that cannot be read
        return ASK
    is_in_doubt = any(map(_is_unclear, concerning)) or not all(rule.tool for rule in deny)
    return ASK if is_in_doubt and decision.decision == "allow" else decision


def paths_in(given: Input) -> list[object]:
    """What a call of a tool for files says to read or write."""
    return [given[key] for key in _PATH_KEYS if given.get(key) is not None]


def _is_unclear(rule: Rule) -> bool:
    """Whether a deny rule matches nothing by the grammar, though its author meant something."""
    tool, pattern = rule.tool.lower(), rule.pattern
    if rule.is_broken or pattern is None:
        return rule.is_broken
    if tool == "webfetch":
        return not (pattern.isascii() and re.fullmatch(r"(?i)domain:[^/:]+", pattern))
    if tool == "skill":
        return len(spelt_out(pattern).removesuffix(" *").split()) > 1
    takes_no_path = tool in map(str.lower, (*_READERS[1:], *_WRITERS[1:]))
    return takes_no_path and not re.match(r"\w\w+:", pattern)


def _decide_by_tool(rules: Rules, tool: str, given: Input, around: Surroundings) -> Decision:
    own = rules.on(tool, *_KIN.get(tool, ()))
    if tool in ("Bash", "Monitor"):
        allow = [rule for rule in rules.allow if tool == "Monitor" or rule.tool != "Monitor"]
        return decide_bash(rules._replace(allow=allow), given.get("command"), around)
    if tool in (*_READERS, *_WRITERS):
        return _decide_file_tool(rules, tool, given, around)
    if tool == "PowerShell":
        return _decide_powershell(own, given.get("command"))
    if tool == "WebFetch":
        if (host := _host_of(given.get("url"))) is None:
            return ASK
        return decided(*(first(r, lambda p: _fits_domain(host, p)) for r in (own.deny, own.allow)))
    if tool in ("Skill", "Agent", "Task"):
        keys = ("skill", "command", "name") if tool == "Skill" else ("subagent_type",)
        words = next((str(given[key]) for key in keys if given.get(key)), "").split()
        default = "" if tool == "Skill" else "general-purpose"
        name = words[0].removeprefix("/") if words else default
        deny = first(own.deny, lambda pattern: denies_name(pattern, name))
        return decided(deny, first(own.allow, lambda pattern: fits_command(name, pattern)))
    if any(rule.pattern and not re.match(r"\w+:", rule.pattern) for rule in own.deny):
        return ASK  # we do not know what this tool's patterns mean
    return decided(None, next((rule for rule in rules.allow if _allows_tool(rule, tool)), None))


def denies_name(pattern: str, name: str) -> bool:
    """Whether a deny rule such as `Skill(pattern)` covers the skill or agent of that name."""
    return fits_command(name, pattern.removeprefix("skill:"))


def _names(pattern: str, tool: str) -> bool:
    """`mcp__server` is every tool of that server."""
    is_server = pattern.startswith("mcp__") and pattern.count("__") == 1
    return fits(tool, pattern) or (is_server and tool.startswith(f"{pattern}__"))


def _allows_tool(rule: Rule, tool: str) -> bool:
    """A wildcard counts only after the name of an MCP server."""
    may_be_glob = "*" not in rule.tool or re.match(r"mcp__[^*]+?__", rule.tool)
    return rule.pattern is None and bool(may_be_glob) and _names(rule.tool, tool)


def _fits_parameter(pattern: str, given: Input) -> bool:
    """`model:opus` in `Agent(model:opus)`."""
    key, colon, wanted = (part.strip() for part in pattern.partition(":"))
    value = given.get(key)
    if not colon or key in _MAIN_KEYS or not isinstance(value, str | int | float):
        return False
    return fits(value if isinstance(value, str) else json.dumps(value), wanted)


def _decide_file_tool(rules: Rules, tool: str, given: Input, around: Surroundings) -> Decision:
    writes, searches = tool in _WRITERS, tool in ("Grep", "Glob")
    paths = paths_in(given) or ["." if searches else ""]
    # A bare `Write` allows this tool as `Edit` would. A path on it matches nothing.
    bare = [r for r in rules.allow if r.tool == tool and r.pattern is None]
    rules = rules._replace(allow=[*rules.allow, *(r._replace(tool=_KIN[tool][0]) for r in bare)])
    decision = decide_file(rules, paths[0], around, writes=writes) if len(paths) == 1 else ASK
    if searches and decision.decision == "allow":
        # A search enters folders, where a denied file may lie, and a glob can leave its folder.
        glob = str(given.get("pattern" if tool == "Glob" else "glob"))
        leaves = re.search(r"(?:^|[{,])(?:[/~\\]|\w:)|\.\.", glob) and "(" in (decision.rule or "")
        if leaves or rules.on("Read").deny:
            return ASK
    return decision


def _decide_powershell(rules: Rules, command: object) -> Decision:
    """We have no parser for it, so only one command without any operator can be allowed."""
    if not isinstance(command, str):
        return ASK
    parts = [" ".join(part.lower().split()) for part in re.split(r"[;|&\r\n(){}]", command)]

    def covers(pattern: str) -> bool:
        return any(fits_command(part, pattern.lower()) for part in parts)

    # An alias could get round a deny rule.
    is_plain = not rules.deny and re.fullmatch(r"[\w .:/\\*?,'-]+", command)
    return decided(first(rules.deny, covers), first(rules.allow, covers) if is_plain else None)


def _host_of(url: object) -> str | None:
    """None where parsers disagree on it, as they do for `https://a.org\\@b.org`."""
    plain = isinstance(url, str) and re.match(r"(?ai)https?://([\w.-]+)(:\d+)?([/?#]|\Z)", url)
    return plain[1].lower().removesuffix(".") if plain else None


def _fits_domain(host: str, pattern: str) -> bool:
    if not pattern.lower().startswith("domain:"):
        return False
    domain = pattern.lower().removeprefix("domain:").strip().removesuffix(".")
    labels, wanted = host.split("."), domain.split(".")
    if wanted[0] == "*":  # one label or more
        wanted = ["*"] * max(len(labels) - len(wanted), 0) + wanted
    return len(labels) == len(wanted) and all(map(fits, labels, wanted))
