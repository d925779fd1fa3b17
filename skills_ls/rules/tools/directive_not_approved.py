import re
from collections.abc import Iterator

from skills_ls.index.checked import CheckedSkill
from skills_ls.rules.entries import first_entry, parsed, shown
from skills_ls.rules.examples import as_file, pdf_skill
from skills_ls.rules.rule import Example, Finding, Rule
from skills_ls.rules.targets import who
from skills_ls.syntax.nodes import Scalar
from skills_ls.syntax.placeholders import find_directives
from skills_ls.syntax.shell import Command, parse_shell
from skills_ls.syntax.tool_lists import Item, list_items
from skills_ls.text.edits import Fix, insert

# Claude Code runs many uses of these without a rule. Its own list is not published.
_MAY_ONLY_READ = """
    [ [[ awk basename cat cd command cut date df diff dirname docker du echo env false fd file find
    gh git grep head hostname id jq ls nl paste printenv printf ps pwd readlink realpath rg sed seq
    sleep sort stat tail test tr tree true type uname uniq wc which whoami xargs
    : break continue exit export local read return set
"""
_VERSION_OR_HELP = re.compile(r"--?(?:v|V|version|h|help)")


def check(skill: CheckedSkill) -> Iterator[Finding]:
    names = [p.in_sentence for p in skill.targets if p.has_listed_tools and p.runs_shell_directives]
    if not names or "!" not in skill.document.text or skill.document.field("shell") == "powershell":
        return
    frontmatter = skill.document.frontmatter
    if frontmatter and not parsed(skill):
        return
    rules = [item for item in list_items(frontmatter, "allowed-tools") if item.tool == "Bash"]
    for directive in find_directives(skill.document):
        script = None if directive.quoted else parse_shell(directive.command)
        commands = script.commands if script and script.is_clean else ()
        if command := next((each for each in commands if _needs_rule(each, rules)), None):
            rule = f"Bash({' '.join(_leading_words(command))}:*)"
            message = (
                f"No rule in `allowed-tools` covers {shown(command.program)}, so unless the user's"
                f" settings do, {who(names, 'stops', 'stop')} this {skill.kind} as it loads"
            )
            yield Finding(directive.span, message, _adding(skill, rule))


def _needs_rule(command: Command, rules: list[Item]) -> bool:
    words = [word.text for word in command.words]
    is_harmless = not words or words[0] in _MAY_ONLY_READ.split()
    if is_harmless or any(map(_VERSION_OR_HELP.fullmatch, words)):
        return False
    # A rule may cover the command if its text up to the first wildcard does.
    starts = (re.split(r":?\*|\)\Z", rule.text.partition("(")[2])[0] for rule in rules)
    return not any(" ".join(words).startswith(start.replace('"', "").rstrip()) for start in starts)


def _leading_words(command: Command) -> list[str]:
    """The program, and its subcommand or script."""
    words = [word.text for word in command.words[:2]]
    return words if words[1:] and re.fullmatch(r"[\w$][\w${}./-]*", words[1]) else words[:1]


def _adding(skill: CheckedSkill, rule: str) -> tuple[Fix, ...]:
    frontmatter = skill.document.frontmatter
    if frontmatter is None or not re.fullmatch(r"Bash\([\w${}./ -]+:\*\)", rule):
        return ()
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
the model if a command is not allowed. Commands that only read, such as `ls` and `git status`, need
no rule.""",
    check=check,
    bad=_example(),
    good=_example("allowed-tools: Bash(pdftk:*)"),
    fix="Adds the rule",
    reads=("skill", "command"),
)
