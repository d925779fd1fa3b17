"""What each assistant does with one skill: its verdict on the text, and whether it finds it."""

from collections.abc import Collection
from typing import NamedTuple

from skills_ls.assistants import PROFILES, Prediction, Profile, Reason
from skills_ls.index.reach import absence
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
    profiles: Collection[Profile] = subject.explicit_targets or PROFILES.values()
    titles: dict[str, list[str]] = {"loads": [], "dropped": [], "altered": [], "unknown": []}
    for profile in profiles:
        titles[subject.prediction(profile).verdict].append(profile.title)
    loads, dropped, altered, unknown = titles.values()
    is_everywhere = len(loads) > 1 and not (dropped or altered or unknown)
    parts = [f"Loads in {'all ' * is_everywhere}{len(loads)}"]
    parts += [f"dropped by {_few(dropped)}"] if dropped else []
    parts += [f"altered by {_few(altered)}"] if altered else []
    parts += [f"{len(unknown)} unknown"] if unknown else []
    if not dropped and subject.placement.root.scope != "library":
        missing = [p.title for p in profiles if (why := absence(subject, p)) and why.certain]
        parts += [f"not found here by {_few(missing)}"] if missing else []
    return " · ".join(parts)


def _few(titles: list[str]) -> str:
    return (
        ", ".join(titles)
        if len(titles) < 4
        else f"{', '.join(titles[:2])} and {len(titles) - 2} more"
    )
