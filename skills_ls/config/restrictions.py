"""Reading a restriction that has a slip in it. It is honoured, or it denies every skill."""

import re
from collections.abc import Iterator, Mapping

from skills_ls.text.words import nearest

_WORDS = ("permissions", "disabled", "deny", "denied", "disallowed", "blocked", "hostcommands")
# So short or so common that only the very word counts.
_EXACT_WORDS = ("ask", "default")
_SKILL_RULE = re.compile(r"skills?\s*\(([^()]*)\)?", re.IGNORECASE)
_OTHER_RULE = re.compile(r"\w+\(")


def names_meant(entry: str) -> list[str] | None:
    """The name globs that an entry stands for, itself first. None if it is no skill's name.

    People write `/deploy` and `$deploy` as they invoke a skill, `Skill(deploy)`, `Skill(deploy *)`
    and a bare `Skill` as in an assistant's own permissions, and `skills/deploy/` as in a shell.
    """
    globs = [entry]
    for part in re.split("[,;]", entry):
        name = part.strip()
        if name == "Skill":
            name = "*"
        elif rule := _SKILL_RULE.fullmatch(name):
            name = rule[1].strip() or "*"
            globs.append(name.removesuffix(":*"))
        elif _OTHER_RULE.match(name):
            return None
        name = name.strip("\"'`").removesuffix(" *").replace("\\", "/")
        name = name.removesuffix("/SKILL.md").rstrip("/").rpartition("/")[2]
        globs.append(name.lstrip("$@"))
    return [glob for glob in dict.fromkeys(globs) if glob]


def holds_restriction(value: object) -> bool:
    """Whether settings that were rejected have, at any depth, a key that would restrict."""
    return any(map(_names_restriction, _keys_in(value)))


def text_holds_restriction(text: str) -> bool:
    """The same for a file that does not parse."""
    keys = re.findall(r"(?<![\w-])([\w-]++)[\"']?\s*+[=:.\]\[]", text)
    return "permissions" in text or "disabled" in text or any(map(_names_restriction, set(keys)))


def _keys_in(value: object) -> Iterator[str]:
    pending = [value]
    while pending:
        match pending.pop():
            case Mapping() as entries:
                for key, inner in entries.items():
                    yield from str(key).split(".")
                    pending.append(inner)
            case [*items]:
                pending += items


def _names_restriction(key: str) -> bool:
    word = re.sub("[-_ ]", "", key.lower()).removesuffix("skills").removesuffix("list")
    return word in _EXACT_WORDS or bool(nearest(word, _WORDS, limit=1, cutoff=0.75))
