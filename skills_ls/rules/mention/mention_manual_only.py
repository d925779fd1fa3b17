import re
from collections import defaultdict
from collections.abc import Iterator

from skills_ls.index.checked import CheckedSkill
from skills_ls.index.kinds import PROMPTS
from skills_ls.rules.body.repeats import also_at
from skills_ls.rules.bundle.context import context_of
from skills_ls.rules.entries import shown
from skills_ls.rules.examples import pdf_skill, with_body
from skills_ls.rules.rule import Example, Finding, Related, Rule
from skills_ls.syntax.document import Document
from skills_ls.syntax.mentions import Mention
from skills_ls.text.edits import Span

_FIELD = "disable-model-invocation"
_ORDER = r"(?i)(?:\A\W*|\b(?:then|and|first|must|always) )(?:{})(?: the)?(?: skill)?[\s`*/$]*\Z"
_CALLS = _ORDER.format("invoke|call|load|activate|delegate to|hand off to")
# "Run `/name`" alone is as often what the user is told.
_USES = _ORDER.format("run|use")
_CALLS_IN_KOREAN = r"[`*]* ?(?:스킬)?[을를]? ?호출(?:하세요|한다|하라|합니다|해)"
_LEFT_TO_THE_USER = (
    r"(?i)\b(?:users?|humans?|them|ask|tell|suggest|recommend|offer|manually|cannot|can't|not)\b"
    r"|사용자|안내"
)


def check(file: CheckedSkill) -> Iterator[Finding]:
    if not any(_FIELD in profile.fields for profile in file.targets):
        return
    calls = defaultdict[tuple[str, str], list[Span]](list)
    for mention in sorted(file.mentions):
        skill = None if mention.noun == "agent" else file.names.skill(mention.name)
        if skill is None or skill.summary.model_invocable or skill.identity == file.identity:
            continue
        if not file.names.is_look_alike(mention) and _is_an_order(file.document, mention):
            calls[skill.name, skill.placement.location].append(mention.span)
    for (name, location), spans in calls.items():
        message = f"{shown(name)} has `{_FIELD}`, so the model cannot invoke it"
        related = (Related("The skill", path=location), *also_at(file.document, spans))
        yield Finding(spans[0], f"{message}; only the user can", related=related)


def _is_an_order(document: Document, mention: Mention) -> bool:
    if mention.span.start < document.body_span.start:
        return False
    context = context_of(document, mention.span)
    if context.is_example or context.is_in_quotation or context.is_printed:
        return False
    if re.search(_LEFT_TO_THE_USER, f"{context.introduction} {context.sentence}"):
        return False
    if re.search(r"Skill\([^()]*\Z", context.before) or re.match(_CALLS_IN_KOREAN, context.after):
        return True
    is_called_a_skill = re.match(r"[`*]* skill\b|.* Skill tool", context.after)
    clause = context.clause_before
    return bool(re.search(_CALLS, clause) or (is_called_a_skill and re.search(_USES, clause)))


def _beside_manual_skill(body: str) -> Example:
    files = {"../sign/SKILL.md": pdf_skill(f"{_FIELD}: true", name="sign", description="Signs.")}
    return with_body(body)._replace(files=files)


RULE = Rule(
    id="mention-manual-only",
    severity="warning",
    doc="""The text tells the model to invoke a skill that only the user may.

A skill with `disable-model-invocation` is kept from the model, so the call is refused part-way
through the work. Tell the model to ask the user, or take the field off the other skill. Only a
plain order counts, such as "invoke `/name`" or "use the `name` skill". "Run `/name`" may be meant
for the user, and is left alone.""",
    check=check,
    bad=_beside_manual_skill("Fill in the form, and then invoke `/sign`."),
    good=_beside_manual_skill("Fill in the form, and ask the user to type `/sign`."),
    reads=PROMPTS,
)
