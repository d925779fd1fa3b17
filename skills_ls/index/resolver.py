"""What a path in a file leads to. Findings, navigation, rename and audit all ask here.

`syntax/references.py` finds each path with its span. A caller brings the folders around the file
and its own view of the disk, and decides what a missing target is worth.
"""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple
from unicodedata import normalize

from skills_ls.assistants import PROJECT_ROOTS
from skills_ls.index.bundle import Bundle
from skills_ls.index.placement import Placement
from skills_ls.spec.limits import is_skill_file
from skills_ls.spec.manifests import manifest_root
from skills_ls.syntax.references import Origin, PathReference
from skills_ls.text.paths import is_on_drive_of, is_within, relative
from skills_ls.text.words import composed

# A plain `skills` folder is as likely to be published, and is then read in other projects.
_OWN_ROOTS = (
    *(root for root in PROJECT_ROOTS if root[0] == "."),
    ".claude/commands",
    ".claude/agents",
)
_ANY_OWN_ROOT = "|".join(re.escape(os.path.normpath(root)) for root in _OWN_ROOTS)
_IN_PROJECT_ROOT = re.compile(rf"(?s)(.+)[/\\](?:{_ANY_OWN_ROOT})[/\\].+")

State = Literal["found", "other-case", "missing"]
_Found = tuple[str, State]


class Target(NamedTuple):
    path: str
    """Absolute and, unless it is missing, as spelt on disk."""
    state: State
    origin: Origin
    base: str
    """The folder that the written path starts from."""


@dataclass(frozen=True, kw_only=True)
class Resolver:
    """For the paths in one file."""

    file: str
    exists: Callable[[str], bool]
    skill: str | None = None
    """The folder of the skill that holds the file."""
    plugin: str | None = None
    projects: tuple[str, ...] = ()
    is_projects_own: bool = False
    """The file is read only where it lies, by a model that works in the project."""
    bundle: Bundle | None = None
    """The skill's files. With them, letter case counts on every system."""
    _found: dict[tuple[str, str], _Found | None] = field(default_factory=dict, init=False)
    """Several rules ask for each path, and from folders that are often one and the same."""

    def resolve(self, reference: PathReference) -> Target | None:
        """The first target that is there, or else the likeliest. None if it starts nowhere."""
        likeliest = None
        for target in self.targets(reference):
            if target.state != "missing":
                return target
            likeliest = likeliest or target
        return likeliest

    def targets(self, reference: PathReference) -> Iterator[Target]:
        """All that the reference may mean, the likeliest first."""
        if not reference.path:
            yield Target(self.file, "found", "file", os.path.dirname(self.file))
            return
        for origin in self._origins(reference):
            yield from self._from(origin, reference.path)

    def find(self, origin: Origin, path: str) -> Target | None:
        """What `path` would lead to if it started there."""
        return next((each for each in self._from(origin, path) if each.state == "found"), None)

    def _origins(self, reference: PathReference) -> tuple[Origin, ...]:
        if reference.origin == "plugin" and not self.plugin:
            return ("skill",)  # as in the hook of a skill that has no plugin
        if reference.origin:
            return (reference.origin,)
        if reference.is_link:  # a model also finds a link that was written from the skill's folder
            return ("file", "skill", "project") if self.is_projects_own else ("file", "skill")
        if self.file.endswith(".json"):
            return "file", "plugin" if self.plugin else "project"
        return "file", "skill", "project", "plugin"

    def _folders(self, origin: Origin) -> tuple[str | None, ...]:
        match origin:
            case "file":
                is_json = self.file.endswith(".json")
                return (manifest_root(self.file) if is_json else os.path.dirname(self.file),)
            case "skill":
                return (self.skill,)
            case "plugin":
                return (self.plugin,)
            case "project":
                return self.projects

    def _from(self, origin: Origin, written: str) -> Iterator[Target]:
        for base in filter(None, self._folders(origin)):
            if (base, written) not in self._found:
                self._found[base, written] = self._look_for(base, written)
            if found := self._found[base, written]:
                yield Target(*found, origin, base)

    def _look_for(self, base: str, written: str) -> _Found | None:
        path = os.path.normpath(os.path.join(base, written))
        if not is_on_drive_of(path, base):
            return None
        return self._in_bundle(path) or self._on_disk(base, written)

    def _in_bundle(self, path: str) -> _Found | None:
        """None if the list of the skill's files cannot tell."""
        bundle = self.bundle
        if bundle is None or not is_within(path, bundle.directory):
            return None
        own = composed(relative(path, bundle.directory))
        if spelt := bundle.find(own):
            return bundle.absolute(spelt), "found"
        if spelt := bundle.find_any_case(own):
            return bundle.absolute(spelt), "other-case"
        is_known = bundle.knows(own) and not is_skill_file(own)
        return (path, "missing") if is_known else None

    def _on_disk(self, base: str, written: str) -> _Found:
        for spelling in dict.fromkeys([written, normalize("NFD", written)]):
            if self.exists(path := os.path.normpath(os.path.join(base, spelling))):
                return path, "found"
        return os.path.normpath(os.path.join(base, written)), "missing"


def claude_project(path: str) -> str | None:
    """The folder that holds the file's `.claude`. It may be the user's home."""
    project, found, _ = path.rpartition(f"{os.sep}.claude{os.sep}")
    return project if found else None


def home_project(path: str, routes: Sequence[Placement]) -> str | None:
    """The project that keeps the file for its own use, in a folder such as `.claude/skills`.

    `routes` lead to the file's skill. Without any, the file's own path decides.
    """
    own = (route.path for route in routes if route.root.scope in ("project", "library"))
    found = (_IN_PROJECT_ROOT.fullmatch(each) for each in (own if routes else [path]))
    return next((each[1] for each in found if each), None)


def projects_of(
    path: str, workspace_folder: str | None, home: str | None = None
) -> tuple[str, ...]:
    """In a monorepo, a package with a `.claude` of its own is a project too, and the nearer one."""
    if workspace_folder is None:
        return (home,) if home else ()
    package = home or claude_project(path)
    if package and package != workspace_folder and is_within(package, workspace_folder):
        return package, workspace_folder
    return (workspace_folder,)
