"""Where a skill came from, as far as a plugin, a source or an installer's lock file says."""

import json
import os
from functools import cache

from skills_ls.assistants.switches import setting
from skills_ls.config.settings import Source
from skills_ls.disk.boundary import leaves
from skills_ls.disk.credentials import without_credentials
from skills_ls.disk.environment import Environment
from skills_ls.disk.files import explain, read_text
from skills_ls.disk.sources import describe, folder_of
from skills_ls.index.snapshot import Plan, Skill
from skills_ls.text.paths import is_within


def source_of(path: str, plan: Plan, environment: Environment) -> Source | None:
    """The synced source whose copy holds this real path."""
    for source in plan.settings.sources:
        if is_within(path, os.path.realpath(folder_of(source, environment))):
            return source
    return None


class Origins:
    """Reads each lock file once. They are those of the `skills` installer 1.7.4."""

    def __init__(self, plan: Plan, environment: Environment) -> None:
        self._plan, self._environment = plan, environment
        self._entries = cache(self._read_entries)
        self.warnings: list[str] = []
        """On the lock files that were asked for, and could not be read."""

    def of(self, skill: Skill) -> str | None:
        root = skill.placement.root
        if root.plugin:
            return f"plugin {root.plugin}"
        if source := source_of(skill.identity, self._plan, self._environment):
            return describe(source)
        lock = self._users_lock() if root.scope == "user" else None
        if root.scope == "project":
            lock = os.path.join(root.base, "skills-lock.json")
        entries = self._entries(lock) if lock else None
        entry = setting(entries, skill.placement.folder_name) or setting(entries, skill.name)
        # What `gh skill install` writes into a skill's own metadata.
        metadata = json.loads(skill.summary.metadata)
        address = setting(entry, "source") or setting(metadata, "github-repo")
        return without_credentials(address) if isinstance(address, str) else None

    def _users_lock(self) -> str | None:
        if state := self._environment.variables.get("XDG_STATE_HOME"):
            return os.path.join(state, "skills", ".skill-lock.json")
        return self._environment.user_path(".agents/.skill-lock.json")

    def _read_entries(self, lock: str) -> object:
        try:
            if leaves(self._plan.boundary, lock):
                return None
            return setting(json.loads(read_text(lock)), "skills")
        except (FileNotFoundError, NotADirectoryError):
            return None
        except (OSError, ValueError, RecursionError) as error:
            why = explain(error) if isinstance(error, OSError) else f"it is not JSON ({error})"
            self.warnings.append(f"{lock} cannot be read, so origins are missing: {why}")
            return None
