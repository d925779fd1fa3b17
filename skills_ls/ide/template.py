"""The text of a new skill."""

import re

from skills_ls.syntax.quoting import as_scalar

_UNDESCRIBED = "TODO say what this skill does and when to use it"
_STEPS = "List the steps to follow, in order."


def new_skill(name: str, description: str = "") -> str:
    return _text(name, as_scalar(description or _UNDESCRIBED), _STEPS)


def new_skill_snippet(name: str) -> str:
    name = re.sub(r"[$\\}]", "", name)
    return _text(name, f"${{1:{_UNDESCRIBED}}}", f"${{2:{_STEPS}}}")


def _text(name: str, description: str, steps: str) -> str:
    title = name.replace("-", " ").capitalize()
    return (
        f"---\nname: {as_scalar(name)}\ndescription: {description}\n---\n\n# {title}\n\n{steps}\n"
    )
