"""The settings in force, after validation and merging."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from functools import lru_cache
from typing import TYPE_CHECKING, Literal, NamedTuple

from skills_ls.text.paths import is_within, relative

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

Severity = Literal["error", "warning", "info", "hint"]
SEVERITIES: tuple[Severity, ...] = ("error", "warning", "info", "hint")
Level = Severity | Literal["off"]
Permission = Literal["allow", "auto", "ask", "deny"]
"""From the loosest to the strictest."""


class Permissions(NamedTuple):
    allow: tuple[str, ...] | None = None
    """None if unset, which leaves an earlier layer's list in force."""
    ask: tuple[str, ...] = ()
    deny: tuple[str, ...] = ()
    default: Permission | None = None
    fault: str = ""
    """The bad rule that made these fail closed."""

    def of(self, name: str) -> Permission:
        if matches_any(name, self.deny):
            return "deny"
        if matches_any(name, self.ask):
            return "ask"
        return "allow" if matches_any(name, self.allow or ()) else self.default or "auto"


class GitSource(NamedTuple):
    git: str
    ref: str | None = None
    path: str = ""


class ArchiveSource(NamedTuple):
    archive: str
    """An absolute path."""
    path: str = ""


Source = GitSource | ArchiveSource


class PathGlobs(NamedTuple):
    """Patterns as in `.gitignore`, for the paths below `base`."""

    base: str = ""
    patterns: tuple[str, ...] = ()

    def match(self, path: str) -> bool:
        if not self.patterns:
            return False
        inside = self.base and is_within(path, self.base)
        seen = relative(path, self.base) if inside else path.replace(os.sep, "/")
        return compile_globs(self.patterns).match_file(seen)


class Override(NamedTuple):
    files: PathGlobs
    rules: Mapping[str, Level]


@dataclass(frozen=True)
class Settings:
    client: str | None = None
    trusted_folders: tuple[str, ...] = ()
    paths: tuple[str, ...] = ()
    """Absolute, or relative to each workspace folder and then subject to its trust."""
    sources: tuple[Source, ...] = ()
    builtin_skills: bool = False
    disabled: tuple[str, ...] = ()
    host_commands: tuple[str, ...] = ()
    permissions: Permissions = field(default_factory=Permissions)
    catalog_budget: int = 15_000
    pinned: tuple[str, ...] = ()
    targets: tuple[str, ...] = ()
    rules: Mapping[str, Level] = field(default_factory=dict)
    overrides: tuple[Override, ...] = ()
    exclude: PathGlobs = field(default_factory=PathGlobs)
    baseline: str | None = None
    """An absolute path."""
    known_fields: tuple[str, ...] = ()
    workspace_diagnostics: bool = False

    @property
    def hides_findings(self) -> bool:
        tables = (self.rules, *(override.rules for override in self.overrides))
        is_lowered = any(level != "error" for table in tables for level in table.values())
        return is_lowered or bool(self.exclude.patterns)

    def is_host_command(self, name: str) -> bool:
        return name in self.host_commands or f"/{name}" in self.host_commands

    def levels_for(self, *paths: str) -> Mapping[str, Level]:
        """The rules whose level the user has set for any of these files."""
        levels = dict(self.rules)
        for override in self.overrides:
            if any(map(override.files.match, paths)):
                levels |= override.rules
        return levels


def matches_any(name: str, globs: Iterable[str]) -> bool:
    """Letter case is ignored, so that `Deploy` cannot slip past a rule for `deploy`."""
    return any(name == glob or fnmatchcase(name.lower(), glob.lower()) for glob in globs)


@lru_cache(maxsize=256)
def compile_globs(patterns: tuple[str, ...]) -> "GitIgnoreSpec":
    from pathspec import GitIgnoreSpec  # 12 ms of every start, though few have globs

    return GitIgnoreSpec.from_lines(patterns)
