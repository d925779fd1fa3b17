"""What each assistant does with one skill: its verdict on the text, and whether it finds it."""

from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

from skills_ls.assistants import PROFILES, Cause, Prediction, Profile, Reason
from skills_ls.assistants.model import Outcome
from skills_ls.index.checked import CheckedSkill
from skills_ls.index.reach import absence


class Outlook(NamedTuple):
    profile: Profile
    prediction: Prediction
    absence: Reason | None
    """Why it does not get to this copy; None if it does."""

    @property
    def outcome(self) -> Outcome:
        """One word for the file and its place. A drop is what to mend first."""
        if self.absence is None or self.prediction.verdict == "dropped":
            return self.prediction.verdict
        return "absent" if self.absence.certain else "unknown"


def outlooks(skill: CheckedSkill) -> list[Outlook]:
    return [
        Outlook(profile, skill.prediction(profile), absence(skill, profile))
        for profile in PROFILES.values()
    ]


def headline(skill: CheckedSkill) -> str:
    """Such as "Loads in 7 · dropped by OpenCode, Zed"; for the `targets`, if they are set."""
    profiles: Collection[Profile] = skill.explicit_targets or PROFILES.values()
    # Nobody expects a library skill to be found, unless `targets` says by whom.
    place_matters = skill.placement.root.scope != "library" or bool(skill.explicit_targets)
    titles: dict[str, list[str]] = defaultdict(list)
    for profile in sorted(profiles, key=lambda each: each not in skill.targets):
        why = absence(skill, profile) if place_matters else None
        outcome: str = Outlook(profile, skill.prediction(profile), why).outcome
        if outcome == "absent" and why and why.cause is Cause.SWITCHED_OFF:
            outcome = "off"
        titles[outcome].append(profile.title)
    loads = len(titles["loads"])
    amount = f"all {loads}" if 1 < loads == len(profiles) else str(loads)
    when = "" if place_matters else " once installed"
    parts = [f"Loads in {amount}{when}"] if loads else []
    if not (loads or titles["altered"] or titles["unknown"]):
        parts = ["Will not load here"]
    # A drop is what to mend first, and the line must leave room for the other lenses.
    for outcome in ["dropped"] if titles["dropped"] else ["altered", "absent"]:
        if titles[outcome]:
            words = "not found here" if outcome == "absent" else outcome
            parts.append(f"{words} by {_few(titles[outcome])}")
    if titles["off"]:
        parts.append(f"off in {_few(titles['off'])}")
    if titles["unknown"] and not titles["dropped"]:
        parts.append(f"{len(titles['unknown'])} unknown")
    return " · ".join(parts)


def _few(titles: list[str]) -> str:
    if len(titles) < 4:
        return ", ".join(titles)
    return f"{', '.join(titles[:2])} and {len(titles) - 2} more"
