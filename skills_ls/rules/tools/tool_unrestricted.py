from collections.abc import Iterator
from itertools import zip_longest

from skills_ls.index.checked import CheckedSkill
from skills_ls.rules.entries import parsed
from skills_ls.rules.examples import pdf_skill
from skills_ls.rules.rule import Example, Finding, Rule
from skills_ls.syntax.tool_lists import list_items

_ANY_COMMAND = ("Bash", "Bash(*)", "PowerShell", "PowerShell(*)")


def check(skill: CheckedSkill) -> Iterator[Finding]:
    items = list_items(parsed(skill), "allowed-tools") if skill.fields else []
    for item, following in zip_longest(items, items[1:]):
        is_parted = following is not None and not following.tool  # `tool-syntax` has it
        if item.text in _ANY_COMMAND and not is_parted:
            message = f"`{item.text}` lets every command run without a prompt"
            yield Finding(item.span, f"{message}; `{item.tool}(git diff *)` would cover only one")


RULE = Rule(
    id="tool-unrestricted",
    severity="hint",
    doc="""`allowed-tools` pre-approves every shell command.

The field skips permission prompts and restricts nothing. By Claude Code's manual it applies even in
a folder that is not trusted. Name the commands that the skill needs.""",
    check=check,
    bad=Example(pdf_skill("allowed-tools: Read Bash")),
    good=Example(pdf_skill("allowed-tools: Read Bash(pdftk *)")),
    reads=("skill", "command"),
)
