"""`Bash(…)`. A script is allowed only if we understand all of it, and each command has a rule."""

import re
from collections.abc import Iterator, Sequence

from skills_ls.runtime.permissions.files import Surroundings, decide_file
from skills_ls.runtime.permissions.rules import (
    ASK,
    Decision,
    Rules,
    decided,
    first,
    fits_command,
    spelt_out,
    strictest,
)
from skills_ls.syntax.shell import Command, Redirection, Script, Word, parse_shell

LONGEST_SCRIPT = 10_000

# The parser overlooks commands in some places, such as backticks in a here-document. So a word
# must also have one of these forms, and only operators may stand between commands.
_EXPANSION = r"""\$(?:[A-Za-z_]\w*+|\{[A-Za-z_]\w*+\}|\?|\((?:[ \w./:=@%+,-]|'[ \w./-]*+')++\))"""
_PLAIN_WORD = re.compile(
    rf"""(?:[^\x00-\x20\x7f'"`$\\;&|<>()#]|(?<=.)#|\\[^\x00-\x1f]|'[^'\0]*+'|{_EXPANSION}"""
    rf"""|"(?:[^"`$\\\0]|\\[^\0]|{_EXPANSION}|\$(?="))*+")++"""
)
_BLANKS = r"(?:[ \t]++(?:\\\n)?)"
_PLAIN_OPERATOR = re.compile(rf"[0-9]?(?:>>?|&>>?|>&|<|<<<){_BLANKS}*+")
_BETWEEN_WORDS = re.compile(f"{_BLANKS}++")
_BETWEEN_COMMANDS = re.compile(rf"(?:{_BLANKS}|[\n;&|)]|\((?![ \t]*+[()]))*+")

# Each runs the rest of its words as a command.
_WRAPPER = re.compile(
    r"(?:timeout(?: (?:--foreground|--preserve-status|-v|-[sk] ?\w+|--(?:signal|kill-after)=\w+))*"
    r" [0-9.]+[smhd]?|time(?: -p)?|nice(?: -n ?-?[0-9]+| -[0-9]+)?|stdbuf(?: -[ioe] ?\w+)+"
    r"|nohup|command|builtin|noglob|xargs) (?!-)"
)
_HARMLESS_VARIABLE = re.compile(r"(?:NODE_ENV|CI|NO_COLOR|TZ|LANG|LC_ALL)=[\w.-]*")
# Commands that can start another, or that evaluate their arguments. Only an exact rule allows one.
# Keywords are among them, as the parser takes one that follows `time` for a program.
_RUNS_OTHERS = re.compile(
    r"(?s)(?:\S*/)?(?:watch|setsid|ionice|flock|timeout|time|nice|nohup|stdbuf|xargs|builtin|coproc"
    r"|command(?! -[vV] )|eval|exec|source|\.|trap|alias|hash|enable|let|read|readarray|mapfile"
    r"|declare|typeset|local|readonly|export|unset|set|shopt|getopts|wait|jobs|fc|compgen"
    r"|!|if|then|elif|else|while|until|do|for|select|case|function"
    r"|(?:printf|test|\[) (?:.* )?-v.*"
    r"|find .*-(?:exec|ok|delete|fprint|fls|files0-from).*)(?: .*)?"
)
_DEPENDS_ON_ITS_WORDS = ("find", "printf", "test", "[", "tee")


def decide_bash(rules: Rules, source: object, around: Surroundings) -> Decision:
    if not isinstance(source, str) or len(source) > LONGEST_SCRIPT:
        return ASK
    script, own = parse_shell(source), rules.on("Bash", "Monitor")
    decisions = []
    for command in script.commands:
        decisions.append(_decide_command(own, command, source))
        decisions += _decide_files(rules, command, script, around)
    allows_any = not own.deny and any(rule.pattern is None for rule in own.allow)
    if not (script.is_clean and (allows_any or _is_plain(script, source))):
        decisions.append(ASK)
    return strictest(decisions)


def _decide_command(rules: Rules, command: Command, source: str) -> Decision:
    def written(words: Sequence[Word]) -> list[str]:
        return [word.span.of(source) for word in words]

    words = _unwrapped(command.words)
    wrappers = command.words[: len(command.words) - len(words)]
    lead = "".join(f"{part} " for part in written([*command.assignments, *wrappers]))
    as_written, unquoted = " ".join(written(words)), " ".join(word.text for word in words)
    spellings = (as_written, unquoted, lead + as_written)
    if rule := first(rules.deny, lambda glob: any(fits_command(s, glob) for s in spellings)):
        return decided(rule, None)

    gets_more_words = any(word.text == "xargs" for word in wrappers)
    is_known = not gets_more_words and all(word.is_literal for word in words)
    program = words[0].text.rpartition("/")[2] if words else ""
    runs_others = bool(_RUNS_OTHERS.fullmatch(unquoted)) or "=" in as_written.partition(" ")[0]
    runs_others |= program in _DEPENDS_ON_ITS_WORDS and not is_known
    is_lead_harmless = all(map(_HARMLESS_VARIABLE.fullmatch, written(command.assignments)))
    # Without its quotes, the one word `"go vet"` would pass for two.
    keeps_its_words = not any(" " in word.text for word in words)

    def allows(pattern: str) -> bool:
        if not words or (gets_more_words and not pattern.endswith("*")):
            return False
        if pattern == lead + as_written:
            return True
        if pattern.startswith(lead):
            pattern = pattern.removeprefix(lead)
        elif not is_lead_harmless:
            return False
        if "*" in pattern and (runs_others or not words[0].is_literal):
            return False
        return fits_command(as_written, pattern) or (
            keeps_its_words and is_known and fits_command(unquoted, pattern)
        )

    if rules.deny and (runs_others or not is_known):
        start = "" if runs_others else _known_start(words)
        if first(rules.deny, lambda pattern: _may_fit(start, pattern)):
            return ASK
    return decided(None, first(rules.allow, allows))


def _unwrapped(words: Sequence[Word]) -> Sequence[Word]:
    """The command that `timeout 5 nice …` runs."""
    texts = [word.text if word.is_literal and " " not in word.text else "?" for word in words]
    line, end = " ".join(texts), 0
    while wrapper := _WRAPPER.match(line, end):
        end = wrapper.end()
    return words[line.count(" ", 0, end) :]


def _known_start(words: Sequence[Word]) -> str:
    known = next((n for n, word in enumerate(words) if not word.is_literal), len(words))
    return " ".join(word.text for word in words[:known])


def _may_fit(start: str, pattern: str) -> bool:
    """Whether a command of which we know only the start could fit the pattern."""
    fixed = spelt_out(pattern).partition("*")[0].rstrip()
    return fixed.startswith(start) or start.startswith(fixed)


def _decide_files(
    rules: Rules, command: Command, script: Script, around: Surroundings
) -> Iterator[Decision]:
    """What the command reads or writes through a redirection or `tee`."""
    allows_any = any(rule.pattern is None for rule in rules.on("Bash").allow)
    has_moved = any(word.text in ("cd", "pushd") for c in script.commands for word in c.words)
    files = []
    for redirection in command.redirections:
        target = redirection.target
        if target is None or (target.text == "/dev/null" and target.is_literal):
            continue
        if redirection.writes_file:
            yield ASK
        if redirection.writes_file or redirection.operator == "<":
            files.append((target, redirection.writes_file))
    if (words := _unwrapped(command.words)) and words[0].text == "tee":
        files += [(word, True) for word in words[1:] if word.text not in ("-a", "/dev/null")]
    for file, writes in files:
        decision = decide_file(rules, file.text, around, writes=writes)
        is_certain = file.is_literal and not has_moved and not file.text.startswith("/dev/")
        if decision.decision == "deny":
            yield decision
        elif not (allows_any and not rules.on("Read", "Edit").deny):
            yield decision if is_certain else ASK


def _is_plain(script: Script, source: str) -> bool:
    """Whether each character is accounted for by a part of a command, or by an operator."""
    done = 0
    for command in script.commands:
        if "command_substitution" in command.nesting:
            continue  # `_EXPANSION` admits only one simple command, which the parser does see
        if command.span.start < done or not _is_plain_command(command, source):
            return False
        if not _BETWEEN_COMMANDS.fullmatch(source, done, command.span.start):
            return False
        done = command.span.end
    return bool(_BETWEEN_COMMANDS.fullmatch(source, done))


def _is_plain_command(command: Command, source: str) -> bool:
    parts: list[Word | Redirection] = [*command.assignments, *command.words, *command.redirections]
    done = None
    for part in sorted(parts, key=lambda part: part.span):
        if done is not None and not _BETWEEN_WORDS.fullmatch(source, done, part.span.start):
            return False
        word = part.target if isinstance(part, Redirection) else part
        if word is None or not _PLAIN_WORD.fullmatch(word.span.of(source)):
            return False
        if word is not part and not _PLAIN_OPERATOR.fullmatch(
            source, part.span.start, word.span.start
        ):
            return False
        done = part.span.end
    return command.span == (min(part.span.start for part in parts), done)
