"""A finding's severity and wording, taken from what the target assistants do about its cause."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from skills_ls.assistants import PROFILES, Profile, Reason
from skills_ls.config.settings import Severity
from skills_ls.index.subject import Subject
from skills_ls.rules.entries import parsed
from skills_ls.rules.rule import Finding
from skills_ls.text.words import series

Blame = Callable[[Reason], bool]
"""Picks, from an assistant's reasons, those that a finding is about."""

# Their loaders are known only from unreleased source or a manual.
_NEED_NAMING = frozenset({"zed", "goose", "cursor"})
_NEVER_SILENT = frozenset(
    {"byte-order-mark", "file-name-case", "not-utf8", "frontmatter-not-first", "field-ignored"}
)
_MILDEST_FIRST: tuple[Severity, ...] = ("hint", "info", "warning", "error")
_NAMES_LISTED = 4


class Effect(NamedTuple):
    profile: Profile
    reason: Reason


def by_target(subject: Subject, finding: Finding, blame: Blame) -> Finding:
    """The finding, whose message is a cause, led by what happens and to whom.

    Its own severity, by default a warning, is the least that it gets.
    """
    least = finding.severity or "warning"
    if found := effects(subject, blame):
        return with_effects(subject, finding, found)
    if least == "warning":
        others = (p for p in PROFILES.values() if p not in subject.targets and p.id != "spec")
        if names := _names(e for e in effects(subject, blame, others) if _is_sure_drop(e)):
            finding = _led(finding, f"{_listed(names)} would {_verb(names)} this skill")
    return finding._replace(message=sentence(finding.message), severity=least)


def unloadable(subject: Subject, finding: Finding, blame: Blame) -> Finding:
    """As `by_target`, for a fault that keeps skills-ls itself from serving the skill.

    Unless `targets` says whom the skill is for, skills-ls is one of its readers.
    """
    judged = by_target(subject, finding, blame)
    if judged.severity != "error" and not parsed(subject):
        # The rules about fields are silent, so whatever they would have said counts here.
        judged = by_target(subject, finding, lambda r: blame(r) or r.rule not in _NEVER_SILENT)
    if judged.severity == "error" or subject.settings.targets:
        return judged
    names = [*_names(filter(_is_sure_drop, effects(subject, blame))), "skills-ls"]
    return _led(finding, who(names, "drops", "drop") + " this skill")._replace(severity="error")


def with_effects(subject: Subject, finding: Finding, found: Sequence[Effect]) -> Finding:
    severities = (finding.severity or "warning", *(_severity(subject, e) for e in found))
    gravest = max(severities, key=_MILDEST_FIRST.index)
    return _led(finding, _outcome(found))._replace(severity=gravest)


def effects(
    subject: Subject, blame: Blame, profiles: Iterable[Profile] | None = None
) -> list[Effect]:
    """What is known to come of a cause, in the targets unless `profiles` are given."""
    return [
        Effect(profile, reason)
        for profile in (subject.targets if profiles is None else profiles)
        for reason in subject.prediction(profile).reasons
        if reason.effect in ("dropped", "altered") and blame(reason)
    ]


def blaming(*rules: str, key: str | None = None) -> Blame:
    """The reasons that name one of these rules, and this top-level key or none."""
    return lambda reason: reason.rule in rules and (key is None or reason.key in (key, None))


def title(profile: Profile) -> str:
    """Its name as it stands inside a sentence."""
    return f"the {profile.title}" if profile.id in ("skills-cli", "claude-api") else profile.title


def who(names: Sequence[str], singular: str, plural: str) -> str:
    """ "Zed drops", "Codex and Zed drop"."""
    return f"{_listed(names)} {singular if len(names) == 1 else plural}"


def sentence(text: str) -> str:
    return text if text.startswith("skills-ls") else text[:1].upper() + text[1:]


def _severity(subject: Subject, effect: Effect) -> Severity:
    is_doubted = effect.profile.id in _NEED_NAMING and not subject.settings.targets
    return "error" if _is_sure_drop(effect) and not is_doubted else "warning"


def _outcome(found: Sequence[Effect]) -> str:
    loaders = [effect for effect in found if effect.profile.id != "spec"]
    if not loaders:
        return "this breaches the specification"
    breach = ", and it breaches the specification" if len(loaders) < len(found) else ""
    if names := _names(filter(_is_sure_drop, loaders)):
        return f"{who(names, f'{_verb(names)}s', 'drop')} this skill{breach}"
    if names := _names(effect for effect in loaders if effect.reason.effect == "dropped"):
        return f"{_listed(names)} may {_verb(names)} this skill{breach}"
    return f"{who(_names(loaders), 'misreads', 'misread')} this skill{breach}"


def _verb(names: Sequence[str]) -> str:
    return "refuse" if names == [title(PROFILES["claude-api"])] else "drop"


def _is_sure_drop(effect: Effect) -> bool:
    return effect.reason.effect == "dropped" and effect.reason.certain


def _names(found: Iterable[Effect]) -> list[str]:
    return list(dict.fromkeys(title(effect.profile) for effect in found))


def _listed(names: Sequence[str]) -> str:
    if len(names) > _NAMES_LISTED:
        names = [*names[: _NAMES_LISTED - 1], f"{len(names) - _NAMES_LISTED + 1} others"]
    return series(names)


def _led(finding: Finding, outcome: str) -> Finding:
    return finding._replace(message=sentence(f"{outcome}: {finding.message}"))
