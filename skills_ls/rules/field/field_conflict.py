from collections.abc import Iterator

from skills_ls.index.checked import CheckedSkill
from skills_ls.rules.entries import is_blank, parsed, shown
from skills_ls.rules.examples import pdf_skill
from skills_ls.rules.rule import Example, Finding, Related, Rule
from skills_ls.rules.spelling import is_misspelt
from skills_ls.syntax.tool_lists import disallowed_tools, list_items


def check(skill: CheckedSkill) -> Iterator[Finding]:
    if not (frontmatter := parsed(skill)):
        return
    for key in ("agent", "background"):
        entry = frontmatter.get(key)
        # Any other `context` is a slip that its own rule reports.
        if not entry or is_blank(entry) or skill.document.field("context") not in (None, "inline"):
            continue
        if not is_misspelt(skill, "context"):
            yield Finding(entry.key.span, f"`{key}` has no effect without `context: fork`")

    user, model = frontmatter.get("user-invocable"), frontmatter.get("disable-model-invocation")
    if user and model and frontmatter.flag(model.name) and frontmatter.flag(user.name) is False:
        message = "Neither the user nor the model may invoke this skill"
        yield Finding(
            user.span, message, related=(Related("This shuts out the model", model.span),)
        )

    taken = {item.text: item.span for item in disallowed_tools(frontmatter)}
    if not taken:
        return
    for item in list_items(frontmatter, "allowed-tools"):
        if item.text in taken:
            message = f"{shown(item.text)} is pre-approved, but `disallowed-tools` takes it away"
            yield Finding(
                item.span, message, related=(Related("Taken away here", taken[item.text]),)
            )


RULE = Rule(
    id="field-conflict",
    severity="warning",
    doc="""One field undoes another, or needs one that is not set.

By Claude Code's manual, `agent` and `background` apply only with `context: fork`.
`user-invocable: false` with `disable-model-invocation: true` leaves nobody who can invoke the
skill. A tool in `disallowed-tools` cannot run, even if it is pre-approved.""",
    check=check,
    bad=Example(pdf_skill("agent: Explore")),
    good=Example(pdf_skill("context: fork", "agent: Explore")),
    reads=("skill", "command"),
)
