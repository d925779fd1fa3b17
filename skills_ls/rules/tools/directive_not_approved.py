import re
from collections.abc import Iterator

from skills_ls.index.checked import CheckedSkill
from skills_ls.permissions.calls import decide
from skills_ls.permissions.files import Surroundings
from skills_ls.rules.entries import first_entry, parsed, shown
from skills_ls.rules.examples import as_file, pdf_skill
from skills_ls.rules.rule import Example, Finding, Rule
from skills_ls.rules.targets import who
from skills_ls.syntax.nodes import Scalar
from skills_ls.syntax.placeholders import (
    VARIABLES,
    declared_arguments,
    find_directives,
    find_placeholders,
)
from skills_ls.syntax.shell import Word
from skills_ls.syntax.tool_lists import list_items
from skills_ls.text.edits import Edit, Fix, Span, apply_edits, insert
from skills_ls.text.lines import LINE_END

# Claude Code runs many uses of these without a rule. Its own list is not published.
_MAY_ONLY_READ = """
    [ [[ awk basename cat cd command cut date df diff dirname docker du echo false fd file find gh
    git grep head hostname id jq ls nl paste printenv printf ps pwd readlink realpath rg sed seq
    sleep sort stat tail test tr tree true type uname uniq wc which whoami : exit
"""
_VERSION_OR_HELP = ("-v", "-V", "--version", "-h", "--help")
BUILT_IN_RULES = (
    "Read",
    *(f"Bash({program} *)" for program in _MAY_ONLY_READ.split()),
    *(f"Bash(* {option})" for option in _VERSION_OR_HELP),
)

_MOST_RULES = 10
_ARGUMENT = "_argument_"
_STAND_INS = {variable: f"/_folder_{n}_/_" for n, variable in enumerate(VARIABLES)}


def check(skill: CheckedSkill) -> Iterator[Finding]:
    names = [p.in_sentence for p in skill.targets if p.has_listed_tools and p.runs_shell_directives]
    if not names or "!" not in skill.document.text or skill.document.field("shell") == "powershell":
        return
    frontmatter = skill.document.frontmatter
    if frontmatter and not parsed(skill):
        return
    directives = [each for each in find_directives(skill.document) if not each.quoted]
    rules = [item.text for item in list_items(frontmatter, "allowed-tools")]
    # Under a rule for all of Bash, Claude Code also runs what `authorize` asks about.
    if not directives or "Bash" in rules or "Bash(*)" in rules:
        return
    stops = f"{who(names, 'stops', 'stop')} this {skill.kind} as it loads"
    for directive in directives:
        missing = _missing_rules(skill, rules, LINE_END.sub("\n", directive.command))
        if missing is None:
            message = "No rule can cover a loop, a nested command or a write in a directive"
            yield Finding(directive.span, f"{message}, so {stops}; move this into a script")
        elif missing:
            message = (
                f"No rule in `allowed-tools` covers {shown(missing[0][0])}, so unless the user's"
                f" settings do, {stops}"
            )
            yield Finding(directive.span, message, _adding(skill, list(map(_rule_for, missing))))


def _missing_rules(skill: CheckedSkill, rules: list[str], command: str) -> list[list[str]] | None:
    """The leading words of each command that lacks a rule. None if no rule would help."""
    folder = skill.lookups.workspace_folder(skill.path) or skill.placement.directory
    around = Surroundings(folder, folder, skill.lookups.real_path, skill.lookups.is_folder)
    given = {"command": _filled_in(skill, command)}
    missing: list[list[str]] = []
    while len(missing) < _MOST_RULES:
        allowed = [_filled_in(skill, rule) for rule in (*rules, *map(_rule_for, missing))]
        ruling = decide([*allowed, *BUILT_IN_RULES], (), "Bash", given, around)
        if ruling.decision == "allow":
            break
        if not ruling.uncovered or (words := _leading_words(ruling.uncovered)) in missing:
            return None
        missing.append(words)
    return missing


def _rule_for(words: list[str]) -> str:
    return f"Bash({' '.join(words)}:*)"


def _filled_in(skill: CheckedSkill, text: str) -> str:
    """Claude Code puts in folders and arguments before it judges a command."""
    found = find_placeholders(text, Span(0, len(text)), declared_arguments(skill.document))
    edits = (Edit(each.span, _STAND_INS.get(each.text, _ARGUMENT)) for each in found)
    return apply_edits(text, edits)


def _as_typed(text: str) -> str:
    for variable, stand_in in _STAND_INS.items():
        text = text.replace(stand_in, variable)
    return text


def _leading_words(command: tuple[Word, ...]) -> list[str]:
    """The program, and its subcommand or script."""
    words = [word.text for word in command[:2]]
    is_named = words[1:] and words[1] != _ARGUMENT and re.fullmatch(r"[\w/][\w./-]*", words[1])
    return list(map(_as_typed, words if is_named else words[:1]))


def _adding(skill: CheckedSkill, rules: list[str]) -> tuple[Fix, ...]:
    frontmatter = skill.document.frontmatter
    is_plain = all(re.fullmatch(r"Bash\([\w${}./ -]+:\*\)", rule) for rule in rules)
    if frontmatter is None or not is_plain:
        return ()
    rule = ", ".join(rules)
    edit = None
    if (entry := frontmatter.get("allowed-tools")) is None:
        edit = first_entry(frontmatter, f"allowed-tools: {rule}")
    elif isinstance(value := entry.value, Scalar) and not value.style and not value.is_null:
        edit = insert(value.span.end, f", {rule}")
    return (Fix(f"Pre-approve `{rule}`", (edit,)),) if edit else ()


def _example(*fields: str) -> Example:
    text = pdf_skill(*fields).replace("Read the form first.", "Fields: !`pdftk form.pdf dump_data`")
    return as_file(".claude/skills/pdf/SKILL.md", text)


RULE = Rule(
    id="directive-not-approved",
    severity="warning",
    doc="""A shell directive runs a command that `allowed-tools` does not cover.

Claude Code 2.1.358 checks each `` !`command` `` as the skill loads, and does not send the skill to
the model if a command is not allowed. A command is judged as `skills-ls authorize` judges it,
except that commands that only read, such as `ls` and `git status`, need no rule.""",
    check=check,
    bad=_example(),
    good=_example("allowed-tools: Bash(pdftk:*)"),
    fix="Adds the rule",
    reads=("skill", "command"),
)
