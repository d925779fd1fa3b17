"""The one table of settings, which feeds validation and the JSON Schema."""

import os
import re
from collections.abc import Callable, Collection, Mapping
from typing import Any, Literal, NamedTuple, get_args

from skills_ls.assistants import PROFILES
from skills_ls.config.restrictions import names_meant
from skills_ls.config.settings import (
    ArchiveSource,
    GitSource,
    Level,
    Override,
    PathGlobs,
    Severity,
    Source,
    compile_globs,
)
from skills_ls.text.paths import is_within, path_from_uri
from skills_ls.text.words import composed, series

LEVELS = (*get_args(Severity), "off")
_CLIENT = "^[a-z0-9-]*$"


class BadValue(ValueError):
    """Its text completes "`key` …"."""


class Bases(NamedTuple):
    """What the relative paths and globs in one layer of settings start from."""

    home: str | None
    workspace: str
    config_folder: str | None = None


class Key(NamedTuple):
    attribute: str
    reach: Literal["user", "trusted", "diagnostics"]
    """Whether no project, a trusted project or any project may set it."""
    read: Callable[[object, Bases], object]
    schema: Mapping[str, Any]
    description: str


def strings(value: object, _: Bases | None = None) -> tuple[str, ...]:
    if isinstance(value, list | tuple) and all(_is_text(item) for item in value):
        return tuple(value)
    raise BadValue("must be a list of strings")


def names(value: object, _: Bases | None = None) -> tuple[str, ...]:
    return tuple(map(composed, strings(value)))


def restricted_names(value: object, _: Bases | None = None) -> tuple[str, ...]:
    globs: list[str] = []
    for entry in names(value):
        if not (meant := names_meant(entry)):
            raise BadValue(f"has `{entry}`, which is not a skill's name")
        globs += meant
    return tuple(globs)


def table(value: object, keys: Collection[str] | None = None) -> Mapping[str, object]:
    if value == []:  # Lua has one empty table for both
        return {}
    if not isinstance(value, Mapping):
        raise BadValue("must be a table")
    for key in value:
        if keys is not None and key not in keys:
            raise BadValue(f"has no key `{key}`; it takes {series(list(keys))}")
    return value


def _is_text(value: object) -> bool:
    return isinstance(value, str) and bool(value) and "\0" not in value


def _boolean(value: object, _: Bases) -> bool:
    if isinstance(value, bool):
        return value
    raise BadValue("must be true or false")


def _budget(value: object, _: Bases) -> int:
    if type(value) is int and value >= 0:
        return value
    raise BadValue("must be a whole number, 0 or more")


def _client(value: object, _: Bases) -> str | None:
    if isinstance(value, str) and re.fullmatch(_CLIENT, value):
        return value or None
    raise BadValue("must be lower-case letters, digits and hyphens")


def _path(written: str, bases: Bases) -> str:
    path = path_from_uri(written) or written
    if bases.home and re.match(r"~($|[/\\])", path):
        path = bases.home + path[1:]
    return os.path.normpath(os.path.join(bases.config_folder or "", path))


def _paths(value: object, bases: Bases) -> tuple[str, ...]:
    return tuple(_path(written, bases) for written in strings(value))


def _absolute_paths(value: object, bases: Bases) -> tuple[str, ...]:
    paths = _paths(value, bases)
    if all(map(os.path.isabs, paths)):
        return paths
    raise BadValue("must hold absolute paths")


def _sources(value: object, bases: Bases) -> tuple[Source, ...]:
    if not isinstance(value, list | tuple):
        raise BadValue("must be a list of tables")
    return tuple(_source(item, bases) for item in value)


def _source(value: object, bases: Bases) -> Source:
    is_archive = "archive" in table(value)
    keys = (ArchiveSource if is_archive else GitSource)._fields
    given: Mapping[str, Any] = table(value, keys)
    if keys[0] not in given or not all(map(_is_text, given.values())):
        raise BadValue("needs `git` or `archive` in each entry, and strings as values")
    parts = [part for part in re.split(r"[/\\]", given.get("path", "")) if part not in ("", ".")]
    if any(part == ".." or ":" in part for part in parts):
        raise BadValue("has a `path` that leaves its source")
    if is_archive:
        return ArchiveSource(_absolute_paths([given["archive"]], bases)[0], "/".join(parts))
    is_local = given["git"].startswith((".", "~"))
    url = _absolute_paths([given["git"]], bases)[0] if is_local else given["git"]
    return GitSource(url, given.get("ref"), "/".join(parts))


def _targets(value: object, _: Bases) -> tuple[str, ...]:
    for target in (targets := strings(value)):
        if target not in PROFILES:
            raise BadValue(f"has no assistant `{target}`; choose from {', '.join(PROFILES)}")
    return tuple(dict.fromkeys(targets))


def _levels(value: object, _: Bases) -> Mapping[str, Level]:
    levels: Mapping[str, Any] = table(value)
    for rule, level in levels.items():
        if level not in LEVELS:
            raise BadValue(f"must set `{rule}` to {series(LEVELS, 'or')}")
    return dict(levels)


def _globs(value: object, bases: Bases) -> PathGlobs:
    patterns = strings(value)
    try:
        compile_globs(patterns)
    except (ValueError, re.error) as error:
        raise BadValue(f"has a bad pattern ({error})") from error
    return PathGlobs(bases.workspace, patterns)


def _baseline(value: object, bases: Bases) -> str | None:
    """Any repository may set it and `check` can write it, so it must stay in the project."""
    if value == "":
        return None
    path = os.path.normpath(os.path.join(bases.workspace, str(value)))
    if _is_text(value) and is_within(path, bases.workspace):
        return path
    raise BadValue("must be a path within the project")


def _overrides(value: object, bases: Bases) -> tuple[Override, ...]:
    if not isinstance(value, list | tuple):
        raise BadValue("must be a list of tables")
    entries = [table(item, Override._fields) for item in value]
    if any(len(entry) < len(Override._fields) for entry in entries):
        raise BadValue("needs `files` and `rules` in each entry")
    return tuple(Override(_globs(e["files"], bases), _levels(e["rules"], bases)) for e in entries)


def _list_of(items: Mapping[str, Any]) -> dict[str, Any]:
    return {"type": "array", "items": items, "default": []}


def _object(required: Collection[str], **properties: Mapping[str, Any]) -> dict[str, Any]:
    schema = {"type": "object", "properties": properties, "additionalProperties": False}
    return schema | ({"required": list(required)} if required else {})


_STRING = {"type": "string", "minLength": 1}
_STRINGS = _list_of(_STRING)
_FALSE = {"type": "boolean", "default": False}
_RULES = {"type": "object", "additionalProperties": {"enum": list(LEVELS)}, "default": {}}
_DEFAULT = {"enum": ["auto", "allow", "ask", "deny"], "default": "auto"}

PERMISSIONS_SCHEMA = _object((), allow=_STRINGS, ask=_STRINGS, deny=_STRINGS, default=_DEFAULT)

KEYS: Mapping[str, Key] = {
    "client": Key(
        "client",
        "trusted",
        _client,
        {"type": "string", "pattern": _CLIENT, "default": ""},
        "Your assistant's own folder name: `.<client>/skills` is searched before the other roots.",
    ),
    "trustedFolders": Key(
        "trusted_folders",
        "user",
        _absolute_paths,
        _STRINGS,
        "Folders whose project skills may reach an assistant, subfolders included.",
    ),
    "paths": Key("paths", "user", _paths, _STRINGS, "More folders to serve skills from."),
    "sources": Key(
        "sources",
        "user",
        _sources,
        _list_of(
            {
                "oneOf": [
                    _object(["git"], git=_STRING, ref=_STRING, path=_STRING),
                    _object(["archive"], archive=_STRING, path=_STRING),
                ]
            }
        ),
        "Git repositories and `.zip` or `.skill` archives that `skills-ls sync` fetches.",
    ),
    "builtinSkills": Key(
        "builtin_skills", "trusted", _boolean, _FALSE, "Serve the skill packaged with skills-ls."
    ),
    "disabled": Key(
        "disabled", "trusted", restricted_names, _STRINGS, "Name globs of skills to switch off."
    ),
    "hostCommands": Key(
        "host_commands",
        "trusted",
        names,
        _STRINGS,
        "The assistant's own commands, such as `clear`, which cannot be activated as skills.",
    ),
    "catalogBudget": Key(
        "catalog_budget",
        "trusted",
        _budget,
        {"type": "integer", "minimum": 0, "default": 15_000},
        "The most characters in the catalog; 0 for no limit.",
    ),
    "pinned": Key(
        "pinned",
        "trusted",
        names,
        _STRINGS,
        "Name globs of the skills that keep their descriptions longest when the catalog is cut.",
    ),
    "targets": Key(
        "targets",
        "diagnostics",
        _targets,
        _list_of({"type": "string", "enum": list(PROFILES)}),
        "The assistants to check skills for. By default, those that read the skill's folder.",
    ),
    "rules": Key("rules", "diagnostics", _levels, _RULES, "A severity, or `off`, by rule id."),
    "overrides": Key(
        "overrides",
        "diagnostics",
        _overrides,
        _list_of(_object(Override._fields, files=_STRINGS, rules=_RULES)),
        "Rule severities for the files that match path globs.",
    ),
    "exclude": Key(
        "exclude", "diagnostics", _globs, _STRINGS, "Path globs of files that are not checked."
    ),
    "baseline": Key(
        "baseline",
        "diagnostics",
        _baseline,
        {"type": "string", "default": ""},
        "The file of accepted findings for `check`, by its path in the project.",
    ),
    "knownFields": Key(
        "known_fields",
        "diagnostics",
        strings,
        _STRINGS,
        "Frontmatter keys of your own, which are not reported as unknown.",
    ),
    "workspaceDiagnostics": Key(
        "workspace_diagnostics",
        "diagnostics",
        _boolean,
        _FALSE,
        "Report problems in every skill of the workspace, not only in open files.",
    ),
}
