"""What editing features may ask about other files. Open buffers lie over the disk."""

from collections.abc import Iterable
from typing import NamedTuple, Protocol

from skills_ls.text.edits import Span

INSTRUCTION_FILES = ("AGENTS.md", "CLAUDE.md", "CLAUDE.local.md", "GEMINI.md")
SEARCHED_SUFFIXES = (".md", ".json", ".yaml")


class Files(Protocol):
    def text(self, path: str) -> str | None:
        """None if it is missing, too large or not UTF-8."""

    def exists(self, path: str) -> bool: ...

    def real_path(self, path: str) -> str: ...

    def markdown_files(self) -> Iterable[str]:
        """The real path of every Markdown file in the workspace and in the user's skills."""

    def agents(self) -> Iterable[str]:
        """The names of the project's and the user's own subagents."""


class Location(NamedTuple):
    path: str
    span: Span = Span(0, 0)
