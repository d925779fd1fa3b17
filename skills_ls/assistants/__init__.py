"""What each assistant does with a skill: whether it finds it, loads it, and reads it as meant.

Pure: it judges documents and places that are passed in. Where evidence ends it says "unknown".
To add an assistant, add a module to `profiles/` that defines `PROFILE`.
"""

import pkgutil
from collections.abc import Mapping
from functools import lru_cache
from importlib import import_module
from types import MappingProxyType

from skills_ls.assistants import profiles
from skills_ls.assistants.causes import Cause
from skills_ls.assistants.model import Area, Place, Prediction, Reason, Verdict
from skills_ls.assistants.places import clash_key, overlooks, reads_root, winners
from skills_ls.assistants.profile import Profile

__all__ = [
    "PROFILES",
    "PROJECT_ROOTS",
    "Area",
    "Cause",
    "Place",
    "Prediction",
    "Profile",
    "Reason",
    "Verdict",
    "clash_key",
    "overlooks",
    "readers",
    "winners",
]


def readers(place: Place) -> tuple[Profile, ...]:
    """The assistants that read the place's root, whatever its depth."""
    return _readers(Place(place.area, place.root, ()))


@lru_cache(maxsize=256)
def _readers(root: Place) -> tuple[Profile, ...]:
    """Cached, as each keystroke asks."""
    return tuple(profile for profile in PROFILES.values() if reads_root(profile.search, root))


def _all_profiles() -> Mapping[str, Profile]:
    modules = pkgutil.iter_modules(profiles.__path__, f"{profiles.__name__}.")
    found: list[Profile] = [import_module(module.name).PROFILE for module in modules]
    found.sort(key=lambda profile: (profile.rank, profile.id))
    return MappingProxyType({profile.id: profile for profile in found})


PROFILES = _all_profiles()
_ALL_ROOTS = (root for profile in PROFILES.values() for root in profile.search.project)
PROJECT_ROOTS = tuple(dict.fromkeys(root for root in _ALL_ROOTS if root.startswith(".")))
"""Those that tell whom a skill is for, as `skills/` does not. `spec/roots.py` has those served."""
