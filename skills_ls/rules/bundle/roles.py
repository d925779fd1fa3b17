"""What one mention of a path is for: the first step that knows, in `_STEPS`, decides."""

import re
from functools import cached_property
from typing import Literal

from skills_ls.index.checked import CheckedSkill
from skills_ls.rules.body.fences import Pairing
from skills_ls.rules.bundle.commands import Argument, argument_at, folder_entered
from skills_ls.rules.bundle.context import Context, context_of
from skills_ls.syntax.body import SHELLS, CodeBlock
from skills_ls.syntax.references import PathReference

Role = Literal[
    "quoted",  # in a template, a comment, a quotation, a program's output or its source
    "output",  # the skill makes the file
    "linked",
    "example",
    "prefixed",  # after `{baseDir}/` or its like
    "elsewhere",  # in the user's project, in another skill, or perhaps nowhere
    "run",
    "read",
    "listed",
    "named",  # nothing more is said
]

_PLAIN_BLOCKS = SHELLS | {"", "text", "txt", "powershell", "pwsh", "bat", "cmd"}
_PROJECT_TOOLS = frozenset(
    {"pytest", "black", "pylint", "eslint", "make", "docker", "kubectl", "helm", "terraform"}
)


class PathMention:
    """A path in the body, with its surroundings, which are parsed when a step asks for them."""

    def __init__(self, skill: CheckedSkill, reference: PathReference, fences: Pairing) -> None:
        self.skill, self.reference, self.fences = skill, reference, fences
        self.start = reference.span.start

    @cached_property
    def role(self) -> Role:
        return next((role for step in _STEPS if (role := step(self))), "named")

    @cached_property
    def context(self) -> Context:
        document = self.skill.document
        link = document.body.link_at(self.start) if self.reference.is_link else None
        return context_of(document, link or self.reference.span)

    @cached_property
    def argument(self) -> Argument | None:
        text, (start, end) = self.skill.document.text, self.reference.span
        is_whole_span = text.endswith("`", 0, start) and text.startswith("`", end)
        if is_whole_span or self.reference.is_link:
            return None
        return argument_at(self.skill.document, start)

    @cached_property
    def is_run(self) -> bool:
        if self.context.follows_runner:
            return True
        if self.argument is None or not self.argument.is_program:
            return False
        return self.context.language in SHELLS or self.argument.has_arguments


def _quoted(mention: PathMention) -> Role | None:
    context = mention.context
    is_spilled_template = context.language is None and mention.fences.holds(mention.start)
    is_comment = context.before.rfind("<!--") > context.before.rfind("-->")
    if is_spilled_template or is_comment or context.language in ("markdown", "md"):
        return "quoted"
    if context.is_in_quotation:
        return "quoted"
    is_line_number = context.language is not None and re.match(r":\d", context.after)
    return "quoted" if is_line_number or (context.is_printed and not mention.is_run) else None


def _output(mention: PathMention) -> Role | None:
    context = mention.context
    if mention.argument and mention.argument.is_written:
        return "output"
    is_title_of_listing = context.before.strip() in ("#", "//") and not context.after.strip()
    if context.language is not None and is_title_of_listing:
        return "example"
    return "output" if context.is_output and not mention.is_run else None


def _linked(mention: PathMention) -> Role | None:
    return "linked" if mention.reference.is_link else None


def _example(mention: PathMention) -> Role | None:
    context = mention.context
    is_example = context.is_example or context.is_in_list_of_examples
    # "Example: `python scripts/a.py`" shows how to run a real script, if the skill has scripts.
    top = mention.reference.path.partition("/")[0]
    if is_example and not (mention.is_run and mention.skill.bundle.find(top)):
        return "example"
    return None


def _prefixed(mention: PathMention) -> Role | None:
    return "prefixed" if mention.reference.is_prefixed else None


def _in_source_code(mention: PathMention) -> Role | None:
    language = mention.context.language
    is_source = language is not None and language not in _PLAIN_BLOCKS
    return "quoted" if is_source and not mention.context.is_pointed_to else None


def _elsewhere_by_command(mention: PathMention) -> Role | None:
    skill, argument = mention.skill, mention.argument
    if argument is None:
        return None
    folder = folder_entered(skill.document, mention.start)
    is_own = folder and (re.search(r"(?i)skill|baseDir", folder) or folder.endswith(skill.name))
    # A script that installs the skill lies outside it.
    installs_skill = f"--skill {skill.name}" in mention.context.after
    if (folder and not is_own) or installs_skill:
        return "elsewhere"
    return "example" if argument.option and not mention.is_run else None


def _elsewhere_by_code_block(mention: PathMention) -> Role | None:
    """In a script for the user to save, or among the commands that build a project."""
    document = mention.skill.document
    block = document.body.code_at(mention.start)
    script = document.body.script_at(mention.start)
    if not isinstance(block, CodeBlock) or script is None:
        return None
    is_whole_script = re.match(r".*\s+#!/", block.span.of(document.text))
    tools = {word.text for command in script.commands for word in command.words[:3]}
    is_build = len(tools & _PROJECT_TOOLS) > 1
    return "elsewhere" if is_whole_script or is_build else None


def _elsewhere_by_words(mention: PathMention) -> Role | None:
    context = mention.context
    if context.language is not None:
        has_folder = mention.skill.bundle.find(mention.reference.path.partition("/")[0])
        return "elsewhere" if context.is_introduced_as_projects and not has_folder else None
    if context.is_in_project or context.is_optional or _names_another_skill(mention):
        return "elsewhere"
    # "a `references/schema.md` file", or `other-skill:references/a.md`
    is_indefinite = re.search(r"(?:\w:|\b[Aa]n? [`*]*)\Z", context.before)
    return "example" if is_indefinite or context.is_in_list_of_outputs else None


def _names_another_skill(mention: PathMention) -> bool:
    names = re.findall(r"[`*]([\w-]+)[`*]|([\w-]+) skill", mention.context.sentence)
    others = {quoted or plain for quoted, plain in names} - {mention.skill.name}
    return any(map(mention.skill.lookups.named, others))


def _used(mention: PathMention) -> Role | None:
    if mention.is_run:
        return "run"
    if mention.context.is_pointed_to:
        return "read"
    return "listed" if mention.context.is_listed else None


_STEPS = (
    _quoted,
    _output,
    _linked,
    _example,
    _prefixed,
    _in_source_code,
    _elsewhere_by_command,
    _elsewhere_by_code_block,
    _elsewhere_by_words,
    _used,
)
