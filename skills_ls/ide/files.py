"""What editing features may ask about other files. Open buffers lie over the disk."""

import os
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple, Protocol

from skills_ls.index.checked import CheckedFile, CheckedSkill
from skills_ls.index.lookups import Lookups
from skills_ls.index.snapshot import Skill, Snapshot
from skills_ls.spec.file_names import is_markdown
from skills_ls.text.edits import Move, Span

SCRIPT_SUFFIXES = (".sh", ".bash", ".zsh", ".ps1", ".py", ".rb", ".js", ".mjs", ".cjs", ".ts")
SEARCHED_SUFFIXES = (".md", ".json", ".yaml", *SCRIPT_SUFFIXES)

# Manifests, hooks, servers, an assistant's settings and Codex's metadata. Other data is no
# concern of a skill's, and may be huge.
_DATA_FILE = re.compile(
    r"/(?:plugin|\w*marketplace|gemini-extension|\.?mcp|\.lsp|monitors|[^/]*hooks|hooks/[^/]*"
    r"|\.claude/settings(?:\.local)?)\.json\Z|/agents/openai\.yaml\Z"
)


def is_searched(path: str) -> bool:
    """Whether references and renames look into the file, wherever it lies."""
    is_data = path.endswith(SEARCHED_SUFFIXES) and _DATA_FILE.search(path.replace(os.sep, "/"))
    return is_markdown(path) or bool(is_data)


def is_page(file: CheckedFile) -> bool:
    """Whether it is Markdown for a model: a skill, a command, an agent, or a page in a skill."""
    return isinstance(file, CheckedSkill) or (file.kind == "bundled" and is_markdown(file.path))


def is_script(path: str) -> bool:
    folder, name = os.path.split(path)
    is_program = "." not in name and os.path.basename(folder) in ("scripts", "hooks", "bin")
    return is_program or name.endswith(SCRIPT_SUFFIXES)


class Files(Protocol):
    def text(self, path: str) -> str | None:
        """None if it is missing, too large or not UTF-8."""

    def exists(self, path: str) -> bool: ...

    def real_path(self, path: str) -> str: ...

    def entries(self, folder: str) -> Iterable[str]:
        """The names directly in a folder. That of a folder ends in a slash."""

    def searched_files(self) -> Iterable[str]:
        """The real path of each file that `is_searched`, in the workspace and the user's skills."""

    def scripts(self) -> Iterable[str]:
        """Those in a skill, in a plugin or under `.claude`. A project's source is not read."""

    def lookups(self, snapshot: Snapshot) -> Lookups:
        """The same view of the disk, as rules have it."""

    def as_saved(self, skill: Skill) -> CheckedSkill: ...

    def moved_files(self, move: Move) -> list[Move]:
        """One for each file that the move takes along."""

    def no_longer_ignored(self, move: Move, files: Sequence[Move]) -> str | None:
        """A sentence on one of the moved `files` that git would start to see."""

    def saved_name(self, identity: str) -> str | None:
        """The name that a skill has on disk."""

    def agents(self) -> Iterable[str]:
        """The names of the project's and the user's own subagents."""


class Location(NamedTuple):
    path: str
    span: Span = Span(0, 0)
