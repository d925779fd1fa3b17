"""The user's home directory and the folders that variables can move."""

import os
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import NamedTuple

import platformdirs

_RELOCATED = {
    ".claude": "CLAUDE_CONFIG_DIR",
    ".codex": "CODEX_HOME",
    ".config": "XDG_CONFIG_HOME",
    ".copilot": "COPILOT_HOME",
    ".gemini": "GEMINI_CLI_HOME",
}
# Once its own folder has moved, Copilot CLI 1.0.102 no longer reads `~/.agents/skills` (measured),
# and neither does Gemini CLI 0.72.0 (`homedir` in its source).
_LEAVE_SHARED_ROOT = {"copilot-cli": ".copilot", "gemini-cli": ".gemini"}
_NOWHERE = os.path.join(os.devnull, "skills-ls")


class Environment(NamedTuple):
    home: str | None
    """None in a sandbox that has no home directory."""
    config_folder: str
    data_folder: str
    variables: Mapping[str, str]

    @classmethod
    def current(cls) -> "Environment":
        variables = dict(os.environ)
        home = os.path.expanduser("~")
        return cls(
            os.path.realpath(home) if os.path.isabs(home) else None,
            _absolute(variables.get("SKILLS_LS_CONFIG_DIR")) or _own(platformdirs.user_config_dir),
            _absolute(variables.get("SKILLS_LS_DATA_DIR")) or _own(platformdirs.user_data_dir),
            variables,
        )

    @classmethod
    def without_home(cls) -> "Environment":
        """For a product that embeds skills-ls, and wants none of its user's skills or settings."""
        return cls(None, _NOWHERE, _NOWHERE, {})

    def user_path(self, label: str) -> str | None:
        """Where a path such as `.claude/skills` in the home directory really is."""
        first, *rest = label.split("/")
        moved = _absolute(self.variables.get(_RELOCATED.get(first, "")))
        if moved and first == ".gemini":  # its variable stands for the home, and not for the folder
            moved = os.path.join(moved, first)
        base = moved or (self.home and os.path.join(self.home, first))
        return os.path.join(base, *rest) if base else None

    def left_by(self, label: str) -> tuple[tuple[str, str], ...]:
        """The assistants, by id, that a variable keeps from this user root, each with its name."""
        if label != ".agents/skills":
            return ()
        return tuple(
            (assistant, _RELOCATED[folder])
            for assistant, folder in _LEAVE_SHARED_ROOT.items()
            if self._has_moved(folder)
        )

    def _has_moved(self, folder: str) -> bool:
        path = self.user_path(folder)
        if not (path and self.home):
            return False
        return os.path.realpath(path) != os.path.realpath(os.path.join(self.home, folder))

    def plugins_folder(self) -> str | None:
        """Where Claude Code installs plugins."""
        moved = _absolute(self.variables.get("CLAUDE_CODE_PLUGIN_CACHE_DIR"))
        return moved or self.user_path(".claude/plugins")


def _absolute(path: str | None) -> str | None:
    return os.path.abspath(os.path.expanduser(path)) if path else None


def _own(locate: Callable[..., str]) -> str:
    """Without a home, platformdirs raises or gives a path that would lie in the workspace."""
    with suppress(RuntimeError):
        if os.path.isabs(folder := locate("skills-ls", appauthor=False)):
            return folder
    return _NOWHERE
