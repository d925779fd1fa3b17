"""Where skills are looked for, and the routes by which one is reached."""

import os
from typing import Literal, NamedTuple

from skills_ls.assistants import PROJECT_ROOTS
from skills_ls.assistants.model import Area, Place
from skills_ls.index.summary import Kind, Summary, clean_name
from skills_ls.text.paths import is_within, lineage

Scope = Literal["project", "user", "extra", "plugin", "builtin", "library"]
"""Strongest first."""

_AREAS: dict[Scope, Area] = {"project": "project", "user": "user", "plugin": "plugin"}


class Root(NamedTuple):
    """A folder that is searched for skills; for commands, it may be a single file."""

    path: str
    scope: Scope
    label: str = ""
    """Its usual name, such as `.claude/skills`."""
    kind: Kind = "skill"
    folder: str | None = None
    """The workspace folder that it belongs to; None if it serves them all."""
    level: int = 0
    """How far above the workspace folder it lies."""
    trusted: bool = True
    plugin: str = ""
    plugin_root: str = ""
    command_name: str = ""
    """What a manifest calls the one command that this root is."""
    left_by: tuple[tuple[str, str], ...] = ()
    """As in a `Place`."""

    @property
    def base(self) -> str:
        """The folder that holds it under its label."""
        return list(lineage(self.path))[self.label.count("/") + 1]


class Placement(NamedTuple):
    """One route to a skill file."""

    path: str
    """As met below the root, links unresolved."""
    directory: str
    """The real path of the folder that holds the file."""
    root: Root
    linked_folder: bool = False
    linked_file: bool = False
    inside_skill: bool = False

    @property
    def location(self) -> str:
        return self.directory + os.sep + os.path.basename(self.path)

    @property
    def folder_name(self) -> str:
        return os.path.basename(os.path.dirname(self.path))

    def name_for(self, summary: Summary) -> str:
        """The name that a skill with this header has when served from here."""
        if self.root.command_name and self.path == self.root.path:
            name = clean_name(self.root.command_name)
        elif self.root.kind == "command":
            below = self.path[len(self.root.path) + 1 :] or os.path.basename(self.path)
            name = clean_name(os.path.splitext(below)[0].replace(os.sep, ":"))
        else:
            name = summary.name or clean_name(self.folder_name)
        prefix = f"{clean_name(self.root.plugin)}:" if self.root.plugin else ""
        return prefix + (name.removeprefix(prefix) if self.root.kind == "skill" else name)

    def place(self) -> Place:
        """This route as the assistants' profiles take it."""
        root = self.root
        folder, file_name = os.path.split(self.path)
        links = self.linked_folder, self.linked_file, self.inside_skill
        if root.scope in _AREAS:
            folders = tuple(filter(None, folder[len(root.path) :].split(os.sep)))
            if root.scope == "plugin":
                folders = folders or (self.folder_name,)
            area = _AREAS[root.scope]
            return Place(area, root.label, folders, file_name, root.level, *links, root.left_by)
        # A root deeper in the workspace, or in another one, still tells whom the skill is for.
        slashed = folder.replace(os.sep, "/")
        start, label = max((slashed.rfind(f"/{label}/"), label) for label in PROJECT_ROOTS)
        if start < 0 or root.scope != "library":
            is_below = root.folder is not None and is_within(folder, root.folder)
            top, *below = folder[len(root.folder or "") + 1 :].split(os.sep) if is_below else [""]
            folders = tuple(below) or (self.folder_name,)
            return Place("elsewhere", top if below else "", folders, file_name, 0, *links)
        folders = tuple(slashed[start + len(label) + 2 :].split("/"))
        base = folder[:start]
        is_below = root.folder is not None and is_within(base, root.folder)
        level = -base[len(root.folder or "") :].count(os.sep) if is_below else 0
        return Place("project", label, folders, file_name, level, *links)


class Found(NamedTuple):
    """A skill file and every route to it, strongest first."""

    identity: str
    """Its real path."""
    summary: Summary
    placements: tuple[Placement, ...]
