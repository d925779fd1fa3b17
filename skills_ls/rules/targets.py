"""A finding's severity and wording, taken from what the target assistants do about its cause."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from skills_ls.assistants import PROFILES, Cause, Profile, Reason
from skills_ls.config.settings import Severity
from skills_ls.index.checked import CheckedSkill
from skills_ls.rules.entries import parsed
from skills_ls.rules.rule import Finding
from skills_ls.text.words import series

Blame = Callable[[Reason], bool]
"""Picks, from an assistant's reasons, those that a finding is about."""

# Their rules speak even when the frontmatter cannot be parsed.
_NEVER_SILENT = (
    Cause.BYTE_ORDER_MARK,
    Cause.FILE_NAME_CASE,
    Cause.NOT_UTF8,
    Cause.TEXT_BEFORE_FRONTMATTER,
    Cause.IGNORED_KEY,
)
# Broken YAML or a lost description, which no author means, whomever the skill is for.
_BROKEN_ANYWHERE = (
    Cause.NO_FRONTMATTER,
    Cause.TEXT_BEFORE_FRONTMATTER,
    Cause.UNCLOSED_FRONTMATTER,
    Cause.INVALID_YAML,
    Cause.UNQUOTED_VALUE,
    Cause.CUT_BY_COMMENT,
    Cause.DUPLICATE_KEY,
    Cause.NO_DESCRIPTION,
)
_MILDEST_FIRST: tuple[Severity, ...] = ("hint", "info", "warning", "error")
_NAMES_LISTED = 4


class Effect(NamedTuple):
    profile: Profile
    reason: Reason


def by_target(skill: CheckedSkill, finding: Finding, blame: Blame) -> Finding:
    """The finding, whose message is a cause, led by what happens and to whom.

    Its own severity, by default a warning, is the least that it gets.
    """
    least = finding.severity or "warning"
    if found := effects(skill, blame):
        return with_effects(skill, finding, found)
    if skill.kind != "skill":
        # Its one reader forgives this or, if it is another host's, is not known to mind.
        least = "hint" if skill.targets else "info"
    elif least == "warning":
        others = (p for p in PROFILES.values() if p not in skill.targets and p.role != "standard")
        if drops := [effect for effect in effects(skill, blame, others) if _is_sure_drop(effect)]:
            finding = _led(finding, f"{_listed(_names(drops))} would {_verb(drops)} this skill")
            least = _for_bystanders(drops) if skill.is_for_its_plugin_alone else least
    return finding._replace(message=sentence(finding.message), severity=least)


def unloadable(skill: CheckedSkill, finding: Finding, blame: Blame) -> Finding:
    """As `by_target`, for a fault that keeps skills-ls itself from serving the skill.

    Unless `targets` or a manifest says whom the skill is for, skills-ls is one of its readers.
    """
    judged = by_target(skill, finding, blame)
    if judged.severity != "error" and not parsed(skill):
        # The rules about fields are silent, so whatever they would have said counts here.
        judged = by_target(skill, finding, lambda r: blame(r) or r.cause not in _NEVER_SILENT)
    if judged.severity == "error":
        return judged
    if skill.settings.targets or skill.kind != "skill" or skill.is_for_its_plugin_alone:
        return judged._replace(severity="warning")
    names = [*_names(filter(_is_sure_drop, effects(skill, blame))), "skills-ls"]
    finding = finding._replace(explains=judged.explains)
    return _led(finding, who(names, "drops", "drop") + " this skill")._replace(severity="error")


def with_effects(skill: CheckedSkill, finding: Finding, found: Sequence[Effect]) -> Finding:
    finding = explaining(finding, found)
    meant = [effect for effect in found if not skill.is_guest(effect.profile)]
    if not meant:
        return _led(finding, _outcome(found, skill.kind))._replace(severity=_for_bystanders(found))
    severities = (finding.severity or "warning", *(_severity(skill, e) for e in meant))
    gravest = max(severities, key=_MILDEST_FIRST.index)
    return _led(finding, _outcome(meant, skill.kind))._replace(severity=gravest)


def explaining(finding: Finding, found: Iterable[Effect]) -> Finding:
    """The finding as it is worded, known to account for these effects."""
    return finding._replace(explains=(*finding.explains, *(effect.reason for effect in found)))


def as_validated(skill: CheckedSkill, finding: Finding, key: str) -> Finding:
    """An error, if the wrong value of this field fails the check of the plugin's own host."""
    for profile in skill.targets:
        is_checked = profile in skill.publications and key in profile.validated_fields
        if is_checked and finding.severity != "error":
            message = f"{finding.message}; `{profile.validator}` fails on it"
            return finding._replace(message=message, severity="error")
    return finding


def effects(
    skill: CheckedSkill, blame: Blame, profiles: Iterable[Profile] | None = None
) -> list[Effect]:
    """What is known to come of a cause, in the targets unless `profiles` are given."""
    return [
        Effect(profile, reason)
        for profile in (skill.targets if profiles is None else profiles)
        for reason in skill.prediction(profile).reasons
        if reason.effect in ("dropped", "altered") and blame(reason)
    ]


def blaming(*causes: Cause, key: str | None = None) -> Blame:
    """The reasons that have one of these causes, and this top-level key or none."""
    return lambda reason: reason.cause in causes and (key is None or reason.key in (key, None))


def about(key: str, *causes: Cause) -> Blame:
    """The reasons that have one of these causes, and this very key."""
    return lambda reason: reason.cause in causes and reason.key == key


def who(names: Sequence[str], singular: str, plural: str) -> str:
    """ "Zed drops", "Codex and Zed drop"."""
    return f"{_listed(names)} {singular if len(names) == 1 else plural}"


def sentence(text: str) -> str:
    return text if text.startswith("skills-ls") else text[:1].upper() + text[1:]


def _for_bystanders(found: Sequence[Effect]) -> Severity:
    """For effects in assistants that the plugin was not written for."""
    return "warning" if any(effect.reason.cause in _BROKEN_ANYWHERE for effect in found) else "info"


def _severity(skill: CheckedSkill, effect: Effect) -> Severity:
    is_doubted = effect.profile.warns_unless_named and not skill.settings.targets
    reason = effect.reason
    is_grave = _is_sure_drop(effect) or reason.loses_every_field or reason.loses_restriction
    return "error" if is_grave and not is_doubted else "warning"


def _outcome(found: Sequence[Effect], noun: str) -> str:
    loaders = [effect for effect in found if effect.profile.role != "standard"]
    if not loaders:
        return "this breaches the specification"
    breach = ", and it breaches the specification" if len(loaders) < len(found) else ""
    if drops := list(filter(_is_sure_drop, loaders)):
        verb = _verb(drops)
        # A lost restriction is worse than a drop, so a drop elsewhere must not hide it.
        losses = _losses([effect for effect in loaders if effect.reason.loses_restriction])
        also = f", and {losses}" if losses else breach
        return f"{who(_names(drops), f'{verb}s', verb)} this {noun}{also}"
    if drops := [effect for effect in loaders if effect.reason.effect == "dropped"]:
        return f"{_listed(_names(drops))} may {_verb(drops)} this {noun}{breach}"
    if losses := _losses(loaders):
        return f"{losses} of this {noun}{breach}"
    return f"{who(_names(loaders), 'misreads', 'misread')} this {noun}{breach}"


def _losses(found: Sequence[Effect]) -> str:
    loaded = [effect for effect in found if effect.reason.effect == "altered"]
    if names := _names(effect for effect in loaded if effect.reason.loses_every_field):
        return f"{who(names, 'loses', 'lose')} every field"
    if names := _names(effect for effect in loaded if effect.reason.loses_restriction):
        return f"{who(names, 'loses', 'lose')} a restriction"
    return ""


def _verb(drops: Sequence[Effect]) -> str:
    return "refuse" if all(effect.profile.role == "upload" for effect in drops) else "drop"


def _is_sure_drop(effect: Effect) -> bool:
    return effect.reason.effect == "dropped" and effect.reason.certain


def _names(found: Iterable[Effect]) -> list[str]:
    return list(dict.fromkeys(effect.profile.in_sentence for effect in found))


def _listed(names: Sequence[str]) -> str:
    if len(names) > _NAMES_LISTED:
        names = [*names[: _NAMES_LISTED - 1], f"{len(names) - _NAMES_LISTED + 1} others"]
    return series(names)


def _led(finding: Finding, outcome: str) -> Finding:
    return finding._replace(message=sentence(f"{outcome}: {finding.message}"))
