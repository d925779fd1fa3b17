"""`Bash(…)`. A script is allowed only if we understand all of it, and each command has a rule."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from skills_ls.permissions.files import Surroundings, decide_file
from skills_ls.permissions.operands import decide_operands
from skills_ls.permissions.plain import is_plain
from skills_ls.permissions.rules import (
    ASK,
    Decision,
    Rules,
    decided,
    first,
    fits_command,
    spelt_out,
    strictest,
)
from skills_ls.syntax.shell import Command, Word, parse_shell
from skills_ls.syntax.wrappers import Unwrapped, Wrapper, unwrap

LONGEST_SCRIPT = 10_000

# A rule for `make` covers `timeout 5 make`, but not `sudo make` or `env make`.
_SEEN_THROUGH = (
    *("timeout", "time", "nice", "nohup", "stdbuf"),
    *("command", "builtin", "noglob", "xargs"),
)
_HARMLESS_VARIABLE = re.compile(r"(?:NODE_ENV|CI|NO_COLOR|TZ|LANG|LC_ALL)=[\w.-]*")
# Commands that can start another, or that evaluate their arguments. Only an exact rule allows one.
# Keywords are among them, as the parser takes one that follows `time` for a program.
_RUNS_OTHERS = re.compile(
    r"(?s)(?:\S*/)?(?:watch|setsid|ionice|flock|coproc"
    r"|eval|exec|source|\.|trap|alias|hash|enable|let|read|readarray|mapfile"
    r"|declare|typeset|local|readonly|export|unset|set|shopt|getopts|wait|jobs|fc|compgen"
    r"|!|if|then|elif|else|while|until|do|for|select|case|function"
    r"|(?:printf|test|\[) (?:.* )?-v.*"
    r"|\[\[ (?:.* )?-(?:v|eq|ne|[lg][et]) .*"
    r"|find .*-(?:exec|ok|delete|fprint|fls|files0-from).*)(?: .*)?"
)
_DEPENDS_ON_ITS_WORDS = ("find", "printf", "test", "[", "[[", "tee")
_RUNS_TEXT = re.compile(r"(?s)(?:\S*/)?(?:(?:ba|da|k|z)?sh|su|env)(?: .*)? -[A-Za-z]*[cS].*")


def decide_bash(rules: Rules, source: object, around: Surroundings) -> Decision:
    if not isinstance(source, str) or len(source) > LONGEST_SCRIPT:
        return ASK
    script, own = parse_shell(source), rules.on("Bash", "Monitor")
    has_moved = any(unwrap(each.words).program in ("cd", "pushd") for each in script.commands)
    denies_files = bool(rules.on("Read", "Edit").deny)
    decisions = []
    for command in script.commands:
        decisions.append(_decide_command(own, command, source))
        decisions += _decide_redirections(rules, command, around, has_moved)
        decisions += decide_operands(rules, command, around, has_moved=has_moved)
        if denies_files and _hides_a_command(command):
            decisions.append(ASK)
    allows_any = any(rule.pattern is None for rule in own.allow) and not (own.deny or denies_files)
    if not (script.is_clean and (allows_any or is_plain(script, source))):
        decisions.append(ASK)
    return strictest(decisions)


def _decide_command(rules: Rules, command: Command, source: str) -> Decision:
    if rule := first(rules.deny, lambda pattern: _is_denied(pattern, command, source)):
        return decided(rule, None)
    if first(rules.deny, lambda pattern: _may_be_denied(pattern, command)):
        return ASK
    if rule := first(rules.allow, lambda pattern: _is_allowed(pattern, command, source)):
        return decided(None, rule)
    return Decision("ask", uncovered=_as_rules_see_it(command).words)


def _is_denied(pattern: str, command: Command, source: str) -> bool:
    """A deny rule looks through every wrapper, through quotes, and past a program's folder."""
    spellings = [_written([*command.assignments, *command.words], source)]
    words = command.words
    for length in (0, *(len(wrapper.words) for wrapper in unwrap(words).wrappers)):
        words = words[length:]
        texts = [word.text for word in words]
        spellings += (_written(words, source), " ".join(texts), _without_folder(texts))
    return any(fits_command(spelling, pattern) for spelling in spellings)


def _may_be_denied(pattern: str, command: Command) -> bool:
    """Whether what we cannot see of a command could make it fit."""
    unwrapped = unwrap(command.words)
    if _fits_without_options(pattern, [word.text for word in unwrapped.words]):
        return True
    if _is_known(unwrapped) and not _hides_a_command(command):
        return False
    known = [word.text for word in takewhile(lambda word: word.is_literal, unwrapped.words)]
    starts = [""] if _hides_a_command(command) else [" ".join(known), _without_folder(known)]
    fixed = spelt_out(pattern).partition("*")[0]
    return any(fixed.startswith(start) or start.startswith(fixed) for start in starts)


def _fits_without_options(pattern: str, texts: list[str]) -> bool:
    """As `git -C . push` may fit `git push *`. Which options take a value is not known."""
    for at in range(2, len(texts)):
        if not (texts[at - 1].startswith("-") or texts[at - 2].startswith("-")):
            break
        if fits_command(_without_folder([texts[0], *texts[at:]]), pattern):
            return True
    return False


def _is_allowed(pattern: str, command: Command, source: str) -> bool:
    seen = _as_rules_see_it(command)
    if not seen.words or (seen.gets_more_words and not pattern.endswith("*")):
        return False
    before = [*command.assignments, *(word for each in seen.wrappers for word in each.words)]
    lead = "".join(f"{word.span.of(source)} " for word in before)
    as_written = _written(seen.words, source)
    if pattern == lead + as_written:
        return True
    if pattern.startswith(lead):
        pattern = pattern.removeprefix(lead)
    elif not all(_HARMLESS_VARIABLE.fullmatch(v.span.of(source)) for v in command.assignments):
        return False
    if "*" in pattern and (_runs_others(seen) or not seen.words[0].is_literal):
        return False
    if fits_command(as_written, pattern):
        return True
    # Without its quotes, the one word `"go vet"` would pass for two.
    texts = [word.text for word in seen.words]
    keeps_its_words = _is_known(seen) and not any(" " in text for text in texts)
    return keeps_its_words and fits_command(" ".join(texts), pattern)


def _as_rules_see_it(command: Command) -> Unwrapped:
    """Without only those wrappers that an allow rule looks through."""
    wrappers = tuple(takewhile(_is_seen_through, unwrap(command.words).wrappers))
    return Unwrapped(wrappers, command.words[sum(len(each.words) for each in wrappers) :])


def _is_seen_through(wrapper: Wrapper) -> bool:
    has_options = wrapper.program == "xargs" and len(wrapper.words) > 1
    return wrapper.words[0].text in _SEEN_THROUGH and wrapper.is_certain and not has_options


def _runs_others(command: Unwrapped) -> bool:
    if not command.words:
        return False
    line = " ".join(word.text for word in command.words)
    is_wrapper = command.program in _SEEN_THROUGH and not re.match("command -[vV] ", line)
    is_unclear = command.program in _DEPENDS_ON_ITS_WORDS and not _is_known(command)
    is_assignment = "=" in command.words[0].text
    return is_wrapper or is_unclear or is_assignment or bool(_RUNS_OTHERS.fullmatch(line))


def _hides_a_command(command: Command) -> bool:
    """Whether it may run one that no deny rule gets to see."""
    unwrapped = unwrap(command.words)
    is_certain = all(wrapper.is_certain for wrapper in unwrapped.wrappers)
    line = " ".join(word.text for word in unwrapped.words)
    return not is_certain or _runs_others(unwrapped) or bool(_RUNS_TEXT.fullmatch(line))


def _is_known(command: Unwrapped) -> bool:
    return not command.gets_more_words and all(word.is_literal for word in command.words)


def _written(words: Sequence[Word], source: str) -> str:
    return " ".join(word.span.of(source) for word in words)


def _without_folder(texts: Sequence[str]) -> str:
    return " ".join([*map(posixpath.basename, texts[:1]), *texts[1:]])


def _decide_redirections(
    rules: Rules, command: Command, around: Surroundings, has_moved: bool
) -> Iterator[Decision]:
    """What the command reads or writes through a redirection or `tee`."""
    files = []
    for redirection in command.redirections:
        target = redirection.target
        if target is None or (target.text == "/dev/null" and target.is_literal):
            continue
        if redirection.writes_file:
            yield ASK
        if redirection.writes_file or redirection.operator == "<":
            files.append((target, redirection.writes_file))
    if (unwrapped := unwrap(command.words)).program == "tee":
        operands = unwrapped.words[1:]
        files += [(word, True) for word in operands if word.text not in ("-a", "/dev/null")]
    allows_any = any(rule.pattern is None for rule in rules.on("Bash").allow)
    for file, writes in files:
        decision = decide_file(rules, file.text, around, writes=writes)
        is_certain = file.is_literal and not has_moved and not file.text.startswith("/dev/")
        if decision.decision == "deny":
            yield decision
        elif not allows_any or rules.on("Read", "Edit").deny:
            yield decision if is_certain else ASK
