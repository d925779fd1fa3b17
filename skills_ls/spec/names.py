"""What a well-formed name is."""

import re
import unicodedata

from skills_ls.spec.limits import NAME_LENGTH

NAME_RULE = f"use up to {NAME_LENGTH} lower-case letters, digits and single inner hyphens"

PORTABLE_NAME = re.compile(r"[a-z0-9]++(?:-[a-z0-9]++)*+")


def normal(name: str) -> str:
    return unicodedata.normalize("NFKC", name)


def is_portable(name: str) -> bool:
    """Whether every assistant takes the name."""
    return len(name) <= NAME_LENGTH and PORTABLE_NAME.fullmatch(name) is not None


def is_valid_name(name: str) -> bool:
    """Whether the specification takes the name, as it does lower-case letters of any script."""
    return bool(name) and len(normal(name)) <= NAME_LENGTH and slug(name) == normal(name)


def slug(name: str) -> str:
    """The nearest name of valid characters; empty if nothing is left."""
    letters = (c if unicodedata.category(c)[0] in "LMN" else " " for c in normal(name).lower())
    return "-".join("".join(letters).split())
