"""Validating one layer of settings, and merging layers. Restrictions only ever add up."""

from collections.abc import Iterable, Mapping
from typing import Any, Literal, NamedTuple, get_args

from skills_ls.config.keys import KEYS, BadValue, Bases, names, table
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
_ALL_KEYS = (*KEYS, "permissions", "version")


class Layer(NamedTuple):
    values: Mapping[str, Any]
    """By `Settings` attribute."""
    problems: tuple[str, ...] = ()


def read_layer(given: object, origin: str, author: Author, bases: Bases) -> Layer:
    """Validate what `origin` (a path, or words such as "the editor's settings") sets."""
    try:
        entries = table({} if given is None else given)
    except BadValue:
        return Layer({}, (f"{origin}: settings must be a table; these were ignored",))
    values: dict[str, Any] = {}
    problems = []
    for name, value in entries.items():
        key = KEYS.get(name)
        if value is None or name == "$schema":
            continue
        if name == "permissions":
            if author != "untrusted-project":
                values[name], faults = _read_permissions(value, origin, author)
                problems += faults
        elif name == "version":
            if value != FORMAT_VERSION:
                problems.append(f"{origin}: `version` must be {FORMAT_VERSION} in this release")
        elif key is None:
            near = nearest(str(name), _ALL_KEYS, limit=1, cutoff=0.75)
            hint = f"; did you mean `{near[0]}`?" if near else ""
            problems.append(f"{origin}: `{name}` is not a setting{hint}")
            if near == ["permissions"] and author != "untrusted-project":
                values["permissions"] = Permissions(deny=("*",), fault=problems[-1])
        elif key.reach in _REACH[author]:
            try:
                values[key.attribute] = key.read(value, bases)
            except BadValue as error:
                problems.append(f"{origin}: `{name}` {error}; using its default")
                values[key.attribute] = getattr(Settings(), key.attribute)
        elif key.reach == "user":
            problems.append(f"{origin}: `{name}` is ignored, as only your own settings may set it")
    return Layer(values, tuple(problems))


def unreadable_layer(problem: str, author: Author, may_restrict: bool) -> Layer:
    """A file that did not parse. If it may hold restrictions, they are taken at their worst."""
    if may_restrict and author != "untrusted-project":
        problem += "; every skill is denied until this is fixed"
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
            elif attribute in ("disabled", "overrides"):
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
        given = table(value, ("allow", "ask", "deny", "default"))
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
            read[key] = _read_default(rule) if key == "default" else names(rule)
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
