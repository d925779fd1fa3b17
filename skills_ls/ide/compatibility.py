"""What each assistant does with one skill: its verdict on the text, and whether it finds it."""

from collections.abc import Iterable
from typing import NamedTuple

from skills_ls.assistants import PROFILES, Prediction, Profile, Reason
from skills_ls.index.rivals import absence
from skills_ls.index.subject import Subject


class Outlook(NamedTuple):
    profile: Profile
    prediction: Prediction
    absence: Reason | None
    """Why it does not get to this copy; None if it does."""


def outlooks(subject: Subject) -> list[Outlook]:
    return [
        Outlook(profile, subject.prediction(profile), absence(subject, profile))
        for profile in PROFILES.values()
    ]


def headline(subject: Subject) -> str:
    """Such as "Loads in 7 · dropped by OpenCode, Zed"; for the `targets`, if they are set."""
    profiles: Iterable[Profile] = subject.explicit_targets or PROFILES.values()
    titles: dict[str, list[str]] = {"loads": [], "dropped": [], "altered": [], "unknown": []}
    for profile in profiles:
        titles[subject.prediction(profile).verdict].append(profile.title)
    loads, dropped, altered, unknown = titles.values()
    if not (dropped or altered or unknown) and len(loads) > 1:
        return f"Loads in all {len(loads)}"
    parts = [f"Loads in {len(loads)}"]
    parts += [f"dropped by {_few(dropped)}"] if dropped else []
    parts += [f"altered by {_few(altered)}"] if altered else []
    parts += [f"{len(unknown)} unknown"] if unknown else []
    return " · ".join(parts)


def _few(titles: list[str]) -> str:
    return (
        ", ".join(titles)
        if len(titles) < 4
        else f"{', '.join(titles[:2])} and {len(titles) - 2} more"
    )
