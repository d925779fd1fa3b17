"""`Read(…)` and `Edit(…)`: patterns as in `.gitignore`."""

import os
import re
from collections.abc import Callable
from typing import NamedTuple

from skills_ls.config.settings import compile_globs
from skills_ls.runtime.permissions.rules import ASK, Decision, Rule, Rules, decided, first
from skills_ls.text.paths import is_on_drive_of
from skills_ls.text.words import composed


class Surroundings(NamedTuple):
    folder: str
    """The working directory."""
    home: str
    real_path: Callable[[str], str]


def decide_file(rules: Rules, path: object, around: Surroundings, *, writes: bool) -> Decision:
    """A link is allowed only if its target is too, and denied if either is."""
    if not isinstance(path, str) or not path or "\0" in path:
        return ASK
    path = re.sub(r"^~(?=/|$)", lambda _: around.home, path.replace(os.sep, "/"))
    joined = os.path.join(around.folder, path)
    whole = os.path.abspath(joined)  # on Windows, this also drops the dots that end a name
    is_alias = _may_be_an_alias(whole, around)
    spellings = {whole} if is_alias else {whole, around.real_path(joined)}
    denying = (rules.on("Read", "Edit") if writes else rules.on("Read")).deny
    allowing = (rules.on("Edit") if writes else rules.on("Read", "Edit")).allow
    try:
        for spelling in spellings:
            if rule := _denying_rule(list(denying), spelling, around):
                return decided(rule, None)
        allow = first(allowing, lambda glob: all(_allows(glob, s, around) for s in spellings))
    except (ValueError, re.error):  # a pattern that cannot be read
        return ASK
    return ASK if is_alias else decided(None, allow)


def _may_be_an_alias(path: str, around: Surroundings) -> bool:
    """On Windows, a device path, a share or a stream can name a denied file in another way."""
    drive, rest = os.path.splitdrive(path)
    is_known = len(drive) == len("C:")
    is_known |= any(is_on_drive_of(path, base) for base in (around.folder, around.home))
    return os.name == "nt" and (not is_known or ":" in rest)


def _denying_rule(rules: list[Rule], path: str, around: Surroundings) -> Rule | None:
    found = None
    for rule in rules:
        if rule.pattern is None:
            return rule
        if rule.pattern.startswith("!"):
            if _allows(rule.pattern[1:], path, around):
                found = None
        elif _denies(rule.pattern, path, around):
            if rule.pattern.startswith(("/", "~/")):  # only a relative rule has exemptions
                return rule
            found = rule
    return found


def _allows(pattern: str, path: str, around: Surroundings) -> bool:
    glob, paths = _anchored(pattern, path, around)
    # To git, `docs/*` covers `docs/a/b` through its folder. A rule's `*` stays in one segment.
    if re.search(r"/[^/]*(?<!\*)\*$", glob) and "**" not in glob:
        paths = [each for each in paths if each.count("/") == glob.lstrip("/").count("/")]
    return any(map(compile_globs((glob,)).match_file, paths))


def _denies(pattern: str, path: str, around: Surroundings) -> bool:
    """At any depth, and in any letter case, as macOS and Windows open files so."""
    glob, paths = _anchored(pattern, path, around)
    globs = compile_globs((glob.lower() if glob.startswith("/") else f"**/{glob.lower()}",))
    return any(globs.match_file(each.lower()) for each in paths)


def _anchored(pattern: str, path: str, around: Surroundings) -> tuple[str, list[str]]:
    """The glob, and the path as seen from the folder that the pattern starts at."""
    if pattern.startswith("//"):
        glob, bases = pattern[1:], [""]
    elif pattern.startswith("~/"):
        glob, bases = pattern[1:], [around.home, around.real_path(around.home)]
    else:
        glob, bases = re.sub(r"^\./", "/", pattern), [around.folder]
    path, prefixes = _posix(path), [_posix(base).rstrip("/") + "/" for base in bases]
    return composed(glob), [path[len(each) :] for each in prefixes if path.startswith(each)]


def _posix(path: str) -> str:
    """`C:\\x` is `/c/x`."""
    slashed = composed(path).replace(os.sep, "/")
    return re.sub(r"^([A-Za-z]):", lambda drive: f"/{drive[1].lower()}", slashed)
