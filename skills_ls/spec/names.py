"""What makes a skill's name valid. Lower-case letters of any script count, Korean included."""

import unicodedata

from skills_ls.spec.limits import NAME_LENGTH

NAME_RULE = f"use up to {NAME_LENGTH} lower-case letters, digits and single inner hyphens"


def is_valid_name(name: str) -> bool:
    name = unicodedata.normalize("NFKC", name)
    are_words = all(part.isalnum() for part in name.split("-"))
    return are_words and name == name.lower() and len(name) <= NAME_LENGTH
