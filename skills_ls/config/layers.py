"""Validating one layer of settings, and merging layers. Restrictions only ever add up."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, Literal, NamedTuple, get_args

from skills_ls.config.keys import KEYS, BadValue, Bases, names, restricted_names, table
from skills_ls.config.restrictions import holds_restriction, text_holds_restriction
from skills_ls.config.settings import Permission, Permissions, Settings
from skills_ls.text.words import nearest, series

FORMAT_VERSION = 1

Author = Literal["user", "trusted-project", "untrusted-project"]
_REACH = {
    "user": ("user", "trusted", "diagnostics"),
    "trusted-project": ("trusted", "diagnostics"),
    "untrusted-project": ("diagnostics",),
}
_STRICTNESS: tuple[Permission, ...] = get_args(Permission)
_PERMISSION_KEYS = ("allow", "ask", "deny", "default")
_SUGGESTIONS = {name: name for name in (*KEYS, "permissions", "version")} | {
    name: f"permissions.{name}" for name in _PERMISSION_KEYS
}


class Layer(NamedTuple):
    values: Mapping[str, Any]
    """By `Settings` attribute."""
    problems: tuple[str, ...] = ()


def read_layer(given: object, origin: str, author: Author, bases: Bases) -> Layer:
    """Validate what `origin` (a path, or words such as "the editor's settings") sets."""
    try:
        entries = table({} if given is None else given)
    except BadValue:
        problem = f"{origin}: settings must be a table; these were ignored"
        return unreadable_layer(problem, author, text_holds_restriction(str(given)))
    layers = [
        _read_entry(name, value, origin=origin, author=author, bases=bases)
        for name, value in entries.items()
        if value is not None and name != "$schema"
    ]
    return Layer(_merged(layers), tuple(problem for each in layers for problem in each.problems))


def _read_entry(name: str, value: object, *, origin: str, author: Author, bases: Bases) -> Layer:
    where, key = f"{origin}: `{name}`", KEYS.get(name)
    if name == "permissions":
        if author == "untrusted-project":
            return _faults_once_trusted(name, value, origin, bases)
        permissions, problems = _read_permissions(value, origin, author)
        return Layer({name: permissions}, tuple(problems))
    if name == "version":
        is_known = value == FORMAT_VERSION
        return Layer({}, () if is_known else (f"{where} must be {FORMAT_VERSION} in this release",))
    if key is None:
        near = nearest(str(name), _SUGGESTIONS, limit=1, cutoff=0.75)
        hint = f"; did you mean `{_SUGGESTIONS[near[0]]}`?" if near else ""
        problem = f"{where} is not a setting{hint}"
        return unreadable_layer(problem, author, holds_restriction({name: value}))
    if key.reach not in _REACH[author]:
        if key.reach == "user":
            return Layer({}, (f"{where} is ignored, as only your own settings may set it",))
        return _faults_once_trusted(name, value, origin, bases)
    try:
        return Layer({key.attribute: key.read(value, bases)})
    except BadValue as error:
        # In TOML, a `disabled` written below `[rules]` belongs to that table.
        if author != "untrusted-project" and holds_restriction({name: value}):
            return unreadable_layer(f"{where} {error}", author, may_restrict=True)
        default = getattr(Settings(), key.attribute)
        return Layer({key.attribute: default}, (f"{where} {error}; using its default",))


def _faults_once_trusted(name: str, value: object, origin: str, bases: Bases) -> Layer:
    """A setting that waits for trust has no effect yet, but its author should hear of a slip."""
    trusted = _read_entry(name, value, origin=origin, author="trusted-project", bases=bases)
    return Layer({}, tuple(f"{each} (once the folder is trusted)" for each in trusted.problems))


def unreadable_layer(problem: str, author: Author, may_restrict: bool) -> Layer:
    """Settings that were not understood. If they may restrict, they are taken at their worst."""
    if may_restrict and author != "untrusted-project":
        joint = " Meanwhile," if problem.endswith("?") else ";"
        problem += f"{joint} every skill is denied until this is fixed"
        return Layer({"permissions": Permissions(deny=("*",), fault=problem)}, (problem,))
    return Layer({}, (problem,))


def with_restrictions(layer: Layer, outer: Layer) -> Layer:
    """`layer`, with what `outer` forbids and none of its other settings."""
    kept = {key: outer.values[key] for key in ("permissions", "disabled") if key in outer.values}
    return Layer(_merged([Layer(kept), layer]), layer.problems + outer.problems)


def merge(layers: Iterable[Layer]) -> Settings:
    return Settings(**_merged(layers))


def _merged(layers: Iterable[Layer]) -> dict[str, Any]:
    merged: dict[str, Any] = {}
    for layer in layers:
        for attribute, value in layer.values.items():
            earlier = merged.get(attribute)
            if earlier is None:
                merged[attribute] = value
            elif attribute == "permissions":
                merged[attribute] = _tighten(earlier, value)
            elif attribute in ("disabled", "overrides", "pinned"):
                merged[attribute] = earlier + value
            else:
                merged[attribute] = earlier | value if attribute == "rules" else value
    return merged


def _tighten(earlier: Permissions, later: Permissions) -> Permissions:
    defaults = [default for default in (earlier.default, later.default) if default]
    return Permissions(
        earlier.allow if later.allow is None else later.allow,
        earlier.ask + later.ask,
        earlier.deny + later.deny,
        max(defaults, key=_STRICTNESS.index, default=None),
        earlier.fault or later.fault,
    )


def _read_permissions(value: object, origin: str, author: Author) -> tuple[Permissions, list[str]]:
    try:
        given = table(value, _PERMISSION_KEYS)
    except BadValue as error:
        fault = f"{origin}: `permissions` {error}; every skill is denied until this is fixed"
        return Permissions(deny=("*",), fault=fault), [fault]

    read: dict[str, Any] = {}
    problems = []
    for key, rule in given.items():
        where = f"{origin}: `permissions.{key}`"
        if rule is None:
            continue
        if author != "user" and (key == "allow" or (key == "default" and rule == "allow")):
            problems.append(f"{where} is ignored, as a project cannot loosen a permission")
            continue
        try:
            read[key] = _READERS[key](rule)
        except BadValue as error:
            read[key], effect = _FAILED_CLOSED[key]
            problems.append(f"{where} {error}; {effect} until this is fixed")
            if key in ("deny", "default"):
                read["fault"] = problems[-1]
    return Permissions(**read), problems


_FAILED_CLOSED: Mapping[str, tuple[object, str]] = {
    "allow": ((), "it allows nothing"),
    "ask": (("*",), "every skill needs approval"),
    "deny": (("*",), "every skill is denied"),
    "default": ("deny", "unmatched skills are denied"),
}


def _read_default(value: object) -> object:
    if value in _STRICTNESS:
        return value
    raise BadValue(f"must be {series(_STRICTNESS, 'or')}")


_READERS: Mapping[str, Callable[[object], object]] = {
    "allow": names,
    "ask": restricted_names,
    "deny": restricted_names,
    "default": _read_default,
}
