"""The skill around the examples of rules that concern only its body."""

from collections.abc import Mapping

from skills_ls.rules.rule import Example

_HEADER = "---\nname: pdf\ndescription: Fills in PDF forms. Use when the user has one.\n---\n"


def with_body(body: str, *files: str, settings: Mapping[str, object] | None = None) -> Example:
    return Example(f"{_HEADER}{body}\n", dict.fromkeys(files, "") or None, settings)
