"""`link`, `enable` and `disable` as quick fixes, and the command that they run."""

from collections.abc import Iterator, Mapping
from functools import partial

from lsprotocol import types

from skills_ls.assistants import PROFILES
from skills_ls.index.checked import CheckedSkill
from skills_ls.index.reach import mending
from skills_ls.index.switches import remaining_excesses
from skills_ls.lsp.session import Session
from skills_ls.managing.changes import Step
from skills_ls.managing.linking import Linker
from skills_ls.operations.managing import Disable, Enable, Link
from skills_ls.operations.request import InvalidParams
from skills_ls.text.escape import printable
from skills_ls.text.words import series

MANAGE = "skillsLs.manage"

_REQUESTS: Mapping[str, type[Link | Enable | Disable]] = {
    "link": Link,
    "enable": Enable,
    "disable": Disable,
}


def remedies(ls: Session, skill: CheckedSkill, rule: str) -> list[types.CodeAction]:
    """For a finding of this rule."""
    if rule == "not-discovered":
        return list(_links(ls, skill))
    return list(_switches_off(skill)) if rule == "listing-overflow" else []


def switches_on(skill: CheckedSkill) -> Iterator[types.CodeAction]:
    """No finding goes with these, as a skill that the user switched off has no fault."""
    for profile in PROFILES.values():
        if profile.switch and mending(skill, profile) == "enable":
            step = Step("enable", [skill.identity], [profile.id])
            yield _action(f"Switch the skill on for {profile.title}", step)


async def manage(ls: Session, given: object) -> None:
    """Runs a step, and says what it changed and how to undo that."""
    match given:
        case {"operation": str(operation), **arguments} if operation in _REQUESTS:
            request = _REQUESTS[operation].from_json(arguments)
        case _:
            raise InvalidParams(f"`operation` must be {series(list(_REQUESTS), 'or')}")
    await ls.settled()
    result = await ls.off_loop(partial(request.run, ls.skills), in_turn=request.changes_files)
    sentences = [change["message"] for change in result["changes"]]
    if result["undo"]:
        sentences.append(f"To undo it, run {series([f'`{line}`' for line in result['undo']])}.")
    kind = types.MessageType.Info if result["success"] else types.MessageType.Warning
    ls.say(printable(" ".join(sentences)), kind)


def _links(ls: Session, skill: CheckedSkill) -> Iterator[types.CodeAction]:
    """A dry run tells for which targets a link would help."""
    if (saved := skill.snapshot.at(skill.identity)) is None:
        return
    linker = Linker(skill.snapshot, ls.skills.environment, is_dry_run=True)
    targets = [target for target in skill.explicit_targets if target not in skill.publications]
    for change in linker.link([saved], targets):
        if change.outcome == "changed":
            whom = series([PROFILES[target].title for target in change.targets])
            step = Step("link", [skill.identity], change.targets)
            yield _action(f"Link the skill for {whom}", step)


def _switches_off(skill: CheckedSkill) -> Iterator[types.CodeAction]:
    """For each of the longest descriptions. A plugin's skill has no switch."""
    overflow = skill.lookups.listing_overflow(skill.identity)
    if overflow is None or overflow.plugin:
        return
    for excess in remaining_excesses(overflow, skill):
        profile = PROFILES[excess.assistant]
        for name, _, path in overflow.longest:
            if profile.switch and path in excess.entries:
                step = Step("disable", [path], [profile.id])
                yield _action(f"Switch `{name}` off for {profile.title}", step)


def _action(title: str, step: Step) -> types.CodeAction:
    title = printable(title)
    command = types.Command(title=title, command=MANAGE, arguments=[step.as_json()])
    return types.CodeAction(title=title, kind=types.CodeActionKind.QuickFix, command=command)
