"""`Read(…)` and `Edit(…)`: patterns as in `.gitignore`."""

import os
import re
from collections.abc import Callable
from typing import NamedTuple

from skills_ls.config.settings import compile_globs
from skills_ls.permissions.rules import ASK, Decision, Rule, Rules, decided, first
from skills_ls.spec.protected import PROTECTED_FILES, PROTECTED_FOLDERS, UNPROTECTED_FOLDER
from skills_ls.text.paths import is_on_drive_of, is_within
from skills_ls.text.words import composed


class Surroundings(NamedTuple):
    folder: str
    """The working directory."""
    home: str
    real_path: Callable[[str], str]
    is_folder: Callable[[str], bool]


def decide_file(rules: Rules, path: object, around: Surroundings, *, writes: bool) -> Decision:
    """A link is allowed only if its target is too, and denied if either is."""
    if not isinstance(path, str) or not path or "\0" in path:
        return ASK
    if rule := denial(rules, path, around, writes=writes):
        return decided(rule, None)
    allowing = (rules.on("Edit") if writes else rules.on("Read", "Edit")).allow
    spellings = _spellings(path, around)
    allow = first(allowing, lambda glob: all(_allows(glob, each, around) for each in spellings))
    is_alias = _may_be_an_alias(whole_path(path, around), around)
    return ASK if is_alias or (writes and is_protected(path, around)) else decided(None, allow)


def denial(rules: Rules, path: str, around: Surroundings, *, writes: bool) -> Rule | None:
    denying = list((rules.on("Read", "Edit") if writes else rules.on("Read")).deny)
    found = (_denying_rule(denying, spelling, around) for spelling in _spellings(path, around))
    return next(filter(None, found), None)


def is_protected(path: str, around: Surroundings) -> bool:
    """The folders above the working directory do not count, as it may itself lie in one."""
    for spelling in _spellings(path, around):
        is_inside = is_within(spelling, around.folder)
        seen = _posix(spelling[len(around.folder) :] if is_inside else spelling).lower()
        seen = f"/{seen}/".replace(f"/{UNPROTECTED_FOLDER}/", "/")
        if any(f"/{name}/" in seen for name in (*PROTECTED_FOLDERS, *PROTECTED_FILES)):
            return True
    return False


def whole_path(path: str, around: Surroundings) -> str:
    """On Windows, this also drops the dots that end a name."""
    return os.path.abspath(joined_path(path, around))


def joined_path(path: str, around: Surroundings) -> str:
    path = re.sub(r"^~(?=/|$)", lambda _: around.home, path.replace(os.sep, "/"))
    return os.path.join(around.folder, path)


def _spellings(path: str, around: Surroundings) -> list[str]:
    """As written, and with its links followed. Even a look at another host's share connects."""
    whole = whole_path(path, around)
    if _may_be_an_alias(whole, around):
        return [whole]
    return [whole, around.real_path(joined_path(path, around))]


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
        elif any(_denies(each, path, around) for each in _readings(rule.pattern, around)):
            if rule.pattern.startswith(("/", "~/")):  # only a relative rule has exemptions
                return rule
            found = rule
    return found


def _readings(pattern: str, around: Surroundings) -> list[str]:
    """By the grammar, `../a` matches nothing and `/a` starts at the workspace. In a deny rule they
    also mean what they would in a shell, as `${CLAUDE_SKILL_DIR}/a` becomes the second.
    """
    pattern = pattern.replace(os.sep, "/")
    if ".." in pattern.split("/") or re.match(r"/[^/]|[A-Za-z]:/", pattern):
        return [pattern, "/" + _posix(whole_path(pattern, around))]
    return [pattern]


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
