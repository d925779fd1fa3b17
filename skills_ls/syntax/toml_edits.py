"""Adds and removes one table in a TOML text's list, and leaves every other character as it is."""

import re
import tomllib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from copy import deepcopy
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from skills_ls.syntax.json_edits import WrongShape
from skills_ls.text.lines import newline_of

Table = Mapping[str, Any]


def with_table(text: str, keys: Sequence[str], table: Table) -> str:
    newline = newline_of(text)
    block = newline.join([f"[[{'.'.join(keys)}]]", *tomlkit.dumps(table).splitlines()])
    if text.endswith("\n") or not text:
        appended = text + (newline if text else "") + block + newline
    else:
        appended = text + newline * 2 + block

    def add(tables: list[Any]) -> None:
        tables.append(table)

    return _first_that_does([appended], text, keys, add)


def without_table(text: str, keys: Sequence[str], index: int) -> str:
    def remove(tables: list[Any]) -> None:
        del tables[index]

    return _first_that_does(list(_without_a_block(text, keys)), text, keys, remove)


def _without_a_block(text: str, keys: Sequence[str]) -> Iterator[str]:
    """tomlkit would also remove the comments after a table, which belong to the next."""
    header = r"\[\[\s*" + r"\s*\.\s*".join(keys) + r"\s*\]\]"
    block = rf"(?m)^[ \t]*{header}[^\r\n]*(?:\s*\n[ \t]*[\w\"'-][^\r\n]*)*(\r?\n)?"
    for found in reversed(list(re.finditer(block, text))):
        # With the blank line above it, and the line end before that if it has none of its own.
        lead = r"(?<=\n)\r?\n\Z" if found[1] else r"(?:\r?\n){1,2}\Z"
        yield re.sub(lead, "", text[: found.start()]) + text[found.end() :]


def _first_that_does(
    candidates: list[str], text: str, keys: Sequence[str], change: Callable[[list[Any]], None]
) -> str:
    """Each is parsed to see that it means just that change. A list written inline is tomlkit's."""
    wanted = deepcopy(tomllib.loads(text))
    change(_tables(wanted, keys))
    with suppress(TOMLKitError, ValueError):
        document = tomlkit.parse(text)
        change(_tables(document, keys))
        candidates = [*candidates, tomlkit.dumps(document)]
    for candidate in candidates:
        with suppress(ValueError):
            found = tomllib.loads(candidate)
            _tables(found, keys)  # so that a list that is empty equals one that is gone
            if found == wanted:
                return candidate
    raise WrongShape(f"`{'.'.join(keys)}` is written in a way that cannot be edited safely")


def _tables(document: Any, keys: Sequence[str]) -> list[Any]:
    for key in keys[:-1]:
        if not isinstance(document := document.setdefault(key, {}), dict):
            raise WrongShape(f"`{key}` is not a table")
    if not isinstance(tables := document.setdefault(keys[-1], []), list):
        raise WrongShape(f"`{'.'.join(keys)}` is not a list")
    return tables
