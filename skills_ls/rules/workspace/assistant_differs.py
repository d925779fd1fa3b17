from collections.abc import Iterator, Set
from dataclasses import replace
from functools import partial

from skills_ls.assistants import Reason
from skills_ls.assistants.causes import Cause
from skills_ls.index.checked import CheckedSkill
from skills_ls.index.kinds import PROMPTS
from skills_ls.rules.entries import parsed, skill_span
from skills_ls.rules.examples import pdf_skill
from skills_ls.rules.rule import Example, Fallback, Finding, Rule
from skills_ls.rules.targets import Effect, effects, with_effects
from skills_ls.rules.workspace.rewrites import rewrites
from skills_ls.syntax.document import parse
from skills_ls.text.edits import Fix, Span, apply_edits
from skills_ls.text.escape import printable

# The first is no fault, and the others' rules decide for themselves when there is something to say.
_NOT_OURS = (
    Cause.HIDDEN_ON_PURPOSE,
    Cause.IGNORED_KEY,
    Cause.FILE_NAME_CASE,
    Cause.NAME_UNLIKE_FOLDER,
    Cause.NO_BODY,
)
_MOST_CAUSES = 10


def check(skill: CheckedSkill, explained: Set[Reason]) -> Iterator[Finding]:
    if skill.document.fault or not parsed(skill):
        return
    for found in _unexplained(skill, explained)[:_MOST_CAUSES]:
        reason = found[0].reason
        span = reason.span or skill_span(skill)
        finding = Finding(span, printable(reason.message), tuple(_fixes(skill, found)))
        yield with_effects(skill, finding, found)


def _unexplained(skill: CheckedSkill, explained: Set[Reason]) -> list[list[Effect]]:
    """Each cause's effects, unless another rule has a finding for it, shown or not."""
    causes: dict[tuple[object, Span | None], list[Effect]] = {}
    for effect in effects(skill, partial(_is_ours, skill)):
        causes.setdefault((_kind(effect.reason), effect.reason.span), []).append(effect)
    return [found for found in causes.values() if not any(e.reason in explained for e in found)]


def _is_ours(skill: CheckedSkill, reason: Reason) -> bool:
    """A command or an agent shares only its YAML with a skill, and not the limits on its fields."""
    is_loss = reason.loses_every_field or reason.loses_restriction
    return reason.cause not in _NOT_OURS and (skill.kind == "skill" or is_loss)


def _kind(reason: Reason) -> Cause | str:
    """Parsers word one fault in several ways, but a quirk is known only by its words."""
    return reason.message if reason.cause is Cause.QUIRK else reason.cause


def _fixes(skill: CheckedSkill, found: list[Effect]) -> Iterator[Fix]:
    """The rewrites after which none of these assistants has this complaint."""
    reason, profiles = found[0].reason, [effect.profile for effect in found]
    for fix in rewrites(skill.document, reason):
        mended = replace(skill, document=parse(apply_edits(skill.document.text, fix.edits)))
        if parsed(mended) and not effects(mended, lambda r: _kind(r) == _kind(reason), profiles):
            yield fix


RULE = Rule[CheckedSkill](
    id="assistant-differs",
    severity="warning",
    doc="""A target drops or misreads the skill, and no other rule says why.

Each assistant has a parser and limits of its own. Copilot deletes text in angle brackets from a
description, and the skills installer 1.7.4 skips a skill with a space after its opening `---`.
Claude Code 2.1.358 ends the frontmatter at a `---` inside a value or a comment; that is an error if
it loses a restriction by it.
`skills-ls compat` shows what every assistant does, with a remedy for each cause.""",
    check=Fallback(check),
    bad=Example(pdf_skill(description="Fills in the form <name> of a PDF.")),
    good=Example(pdf_skill(description="Fills in the named form of a PDF.")),
    by_target=True,
    fix="Safe, where only the layout is at fault: writes the same YAML so that all read it alike",
    reads=PROMPTS,
)
