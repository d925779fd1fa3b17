"""Adds and removes one table in a TOML text's list, and leaves every other character as it is."""

import re
import tomllib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from copy import deepcopy
from functools import reduce
from operator import getitem
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import AoT

from skills_ls.syntax.json_edits import WrongShape
from skills_ls.text.lines import newline_of

Table = Mapping[str, Any]


def with_table(text: str, keys: Sequence[str], table: Table) -> str:
    newline = newline_of(text)
    block = newline.join([f"[[{'.'.join(keys)}]]", *tomlkit.dumps(table).split("\n")[:-1]])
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

    rest = _first_that_does(list(_without_a_block(text, keys)), text, keys, remove)
    return _without_an_empty_list(rest, keys)


def _without_an_empty_list(text: str, keys: Sequence[str]) -> str:
    """After `b = []` in `[a]`, a table that the user adds as `[[a.b]]` would break the file."""
    with suppress(TOMLKitError, KeyError):
        document: Any = tomlkit.parse(text)
        is_empty = not reduce(getitem, keys[:-1], document).pop(keys[-1])
        shorter = tomlkit.dumps(document)
        if is_empty and shorter.count("#") == text.count("#"):  # a comment keeps its line
            return shorter
    return text


def _without_a_block(text: str, keys: Sequence[str]) -> Iterator[str]:
    """The text without each table of the list in turn. Comments on lines of their own stay."""
    dotted = r"\s*\.\s*".join(rf"""["']?{key}["']?""" for key in keys)
    header = rf"^[ \t]*\[\[\s*{dotted}\s*\]\][^\r\n]*"
    pair = r"""(?:\s|#[^\r\n]*+)++[\w"'-][^\r\n]*"""  # after any blank lines and comments
    blocks = re.finditer(rf"(?m){header}(?:{pair})*(?P<line_end>\r?\n)?", text)
    for block in reversed(list(blocks)):
        before, after = text[: block.start()], text[block.end() :]
        if comments := re.findall(r"(?m)^[ \t]*#.*\n", block[0]):
            yield before + "".join(comments) + after
        elif block["line_end"]:  # the blank line above it goes too
            yield re.sub(r"(?<=\n)\r?\n\Z", "", before) + after
        else:  # and so does the line end before that, as the text had no last one
            yield re.sub(r"(?:\r?\n){1,2}\Z", "", before) + after


def _first_that_does(
    candidates: list[str], text: str, keys: Sequence[str], change: Callable[[list[Any]], None]
) -> str:
    """Each is parsed to see that it means just that change. A list written inline is tomlkit's."""
    wanted = deepcopy(tomllib.loads(text))
    change(_tables(wanted, keys))
    with suppress(TOMLKitError, ValueError):
        document = tomlkit.parse(text)
        tables = _tables(document, keys)
        # With a table under a header, tomlkit would remove the comments above the next one.
        if not isinstance(tables, AoT):
            change(tables)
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
