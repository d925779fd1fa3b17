"""Works out the settings, the trust and the roots of a workspace. Cheap enough to poll."""

import os
import tomllib
from collections.abc import Callable, Iterator, Mapping
from functools import reduce

from skills_ls.assistants import PROFILES
from skills_ls.config.keys import Bases
from skills_ls.config.layers import (
    Author,
    Layer,
    merge,
    read_layer,
    unreadable_layer,
    with_restrictions,
)
from skills_ls.config.restrictions import text_holds_restriction
from skills_ls.config.settings import Settings
from skills_ls.disk.boundary import leaves
from skills_ls.disk.environment import Environment
from skills_ls.disk.files import explain, read_text
from skills_ls.disk.inputs import Inputs
from skills_ls.disk.plugins import SETTINGS_FILES, Project, plugin_roots
from skills_ls.disk.repository import project_lineage
from skills_ls.disk.sources import source_roots
from skills_ls.disk.trust import TrustListError, read_trusted
from skills_ls.index.boundary import Boundary, skipped
from skills_ls.index.placement import Root
from skills_ls.index.snapshot import Plan
from skills_ls.spec.roots import SERVED_PROJECT_ROOTS, SERVED_USER_ROOTS
from skills_ls.text.paths import is_within, lineage, relative

PROJECT_FILE = "skills-ls.toml"

_COMMANDS = ".claude/commands"
_USER_FOLDERS = {label.partition("/")[0] for p in PROFILES.values() for label in p.search.user}
_BUILTIN = os.path.join(os.path.dirname(os.path.dirname(__file__)), "builtin")


def make_plan(inputs: Inputs, environment: Environment) -> Plan:
    def host_layers(folder: str) -> list[Layer]:
        bases = Bases(environment.home, folder)
        return [read_layer(given, origin, "user", bases) for origin, given in inputs.settings]

    def user_layer(folder: str) -> Layer:
        path = os.path.join(environment.config_folder, "config.toml")
        return _file_layer(path, "user", Bases(environment.home, folder, environment.config_folder))

    first = inputs.folders[0] if inputs.folders else ""
    user, host = user_layer(first), host_layers(first)
    problems = [problem for layer in (user, *host) for problem in layer.problems]
    trusted = list(map(os.path.realpath, merge([user, *host]).trusted_folders))
    try:
        trusted += read_trusted(environment)
    except TrustListError as error:
        problems.append(str(error))

    def is_trusted(folder: str) -> bool:
        return inputs.trust_all or any(is_within(folder, granted) for granted in trusted)

    projects = {
        folder: _project_layer(folder, is_trusted, environment, inputs.boundary)
        for folder in inputs.folders
    }
    problems += (problem for layer in projects.values() for problem in layer.problems)
    settings = merge([user, *reversed(projects.values()), *host])
    folders = {
        folder: merge([user_layer(folder), layer, *host_layers(folder)])
        for folder, layer in projects.items()
    }

    with_plugins = (_project(folder, is_trusted, inputs.boundary) for folder in folders)
    source_problems: list[str] = []
    project_roots = _project_roots(folders, inputs.files, is_trusted, environment)
    roots = [
        *sorted(project_roots, key=lambda root: root.level),
        *_user_roots(settings, environment),
        *_path_roots(settings, inputs.folders, is_trusted, problems),
        *source_roots(settings.sources, environment, source_problems),
        *plugin_roots(with_plugins, environment, problems),
    ]
    if settings.builtin_skills:
        roots.append(Root(_BUILTIN, "builtin"))
    owner_of = Plan(folders=folders).folder_of
    for path in inputs.folders if inputs.library is None else inputs.library:
        roots.append(Root(path, "library", folder=owner_of(path), trusted=False))
    return Plan(
        roots=tuple(dict.fromkeys(roots)),
        settings=settings,
        folders=folders,
        problems=tuple(dict.fromkeys(problems)),
        source_problems=tuple(dict.fromkeys(source_problems)),
        boundary=inputs.boundary,
        user_folders={
            name: found for name in _USER_FOLDERS if (found := environment.user_path(name))
        },
    )


def _project_layer(
    folder: str, is_trusted: Callable[[str], bool], environment: Environment, boundary: Boundary
) -> Layer:
    """The nearest file, under the restrictions of those above it."""
    layers = []
    for base in project_lineage(folder):
        path = os.path.join(base, PROJECT_FILE)
        if leaves(boundary, path):
            layers.append(Layer({}, (skipped(path),)))
        elif os.path.lexists(path):
            trusted = _trust_reaches(folder, base, path, is_trusted)
            author: Author = "trusted-project" if trusted else "untrusted-project"
            layers.append(_file_layer(path, author, Bases(environment.home, base)))
    return reduce(with_restrictions, layers) if layers else Layer({})


def _project(folder: str, is_trusted: Callable[[str], bool], boundary: Boundary) -> Project:
    bases = project_lineage(folder)
    files = [
        path
        for base in reversed(bases)
        for name in SETTINGS_FILES
        if os.path.lexists(path := os.path.join(base, ".claude", name))
        and _trust_reaches(folder, base, path, is_trusted)
        and not leaves(boundary, path)
    ]
    return Project(folder, bases, files)


def _file_layer(path: str, author: Author, bases: Bases) -> Layer:
    text = None
    try:
        text = read_text(path)
        return read_layer(tomllib.loads(text), path, author, bases)
    except (FileNotFoundError, NotADirectoryError):
        return Layer({})
    except (OSError, ValueError, RecursionError) as error:
        if text is None and not os.path.lexists(path):  # a home that we may not even enter
            return Layer({})
        may_restrict = text is None or text_holds_restriction(text)
        return unreadable_layer(f"{path} cannot be read ({explain(error)})", author, may_restrict)


def _trust_reaches(folder: str, base: str, path: str, is_trusted: Callable[[str], bool]) -> bool:
    """Trust in `folder` extends to `path`, in its parent `base`, only if that is the user's own."""
    if is_trusted(base):
        return True
    steps = (step for step in lineage(path) if is_within(step, base))
    return is_trusted(folder) and all(map(_is_own, steps))


def _is_own(path: str) -> bool:
    try:
        return not hasattr(os, "geteuid") or os.lstat(path).st_uid == os.geteuid()
    except OSError:
        return False


def _labels(settings: Settings, usual: tuple[str, ...]) -> Iterator[str]:
    own = [f".{settings.client}/skills"] if settings.client else []
    yield from dict.fromkeys([*own, *usual, _COMMANDS])


def _project_roots(
    folders: Mapping[str, Settings],
    files: tuple[str, ...],
    is_trusted: Callable[[str], bool],
    environment: Environment,
) -> Iterator[Root]:
    for folder, settings in folders.items():
        below = {base for file in files for base in lineage(file) if is_within(base, folder)}
        nested = [(-len(relative(b, folder).split("/")), b) for b in sorted(below - {folder})]
        for level, base in (*nested, *enumerate(project_lineage(folder))):
            for label in _labels(settings, SERVED_PROJECT_ROOTS):
                path = os.path.join(base, *label.split("/"))
                is_users = base == environment.home and label in _labels(
                    settings, SERVED_USER_ROOTS
                )
                if not is_users and os.path.lexists(path):
                    trusted = _trust_reaches(folder, base, path, is_trusted)
                    root = Root(path, "project", label, folder=folder, level=level, trusted=trusted)
                    yield _with_kind(root)


def _user_roots(settings: Settings, environment: Environment) -> Iterator[Root]:
    for label in _labels(settings, SERVED_USER_ROOTS):
        if (path := environment.user_path(label)) and os.path.lexists(path):
            yield _with_kind(Root(path, "user", label, left_by=environment.left_by(label)))


def _with_kind(root: Root) -> Root:
    return root._replace(kind="command") if root.label == _COMMANDS else root


def _path_roots(
    settings: Settings,
    folders: tuple[str, ...],
    is_trusted: Callable[[str], bool],
    problems: list[str],
) -> Iterator[Root]:
    for path in settings.paths:
        if not os.path.isabs(path):
            for folder in folders:
                if os.path.isdir(joined := os.path.normpath(os.path.join(folder, path))):
                    yield Root(joined, "extra", folder=folder, trusted=is_trusted(folder))
        elif os.path.isdir(path):
            yield Root(path, "extra")
        else:
            problems.append(f"`paths`: {path} is not a folder")
