"""Walks the saved files of a skill, and of the plugin around it, for their powers."""

import errno
import os
import re
from collections.abc import Collection, Iterable
from contextlib import suppress

from skills_ls.assistants.sidecar import SIDECAR
from skills_ls.audit.content import Content, is_script, powers_of_file
from skills_ls.audit.declared import powers_of_sidecar, powers_of_skill_file
from skills_ls.audit.plugin_powers import PluginFinder, PluginPowers
from skills_ls.audit.powers import Power, in_order
from skills_ls.audit.results import ListedPower, SkillAudit
from skills_ls.disk.boundary import leaves
from skills_ls.disk.bundles import list_bundle
from skills_ls.disk.cancelling import stop_if_cancelled
from skills_ls.disk.files import read_bytes, read_document
from skills_ls.index.boundary import Boundary
from skills_ls.index.resolver import Resolver
from skills_ls.index.snapshot import Snapshot
from skills_ls.index.summary import clean_name
from skills_ls.spec.limits import FILE_BYTES, is_skill_file
from skills_ls.syntax.references import find_rooted_paths
from skills_ls.syntax.secrets import find_secrets, redacted
from skills_ls.text.escape import well_formed
from skills_ls.text.guard import guarded
from skills_ls.text.paths import is_on_drive_of, is_within, relative

_START_BYTES = 8000


class Auditor:
    """Lives for one audit, so that skills of one plugin share the reading of it."""

    def __init__(self, snapshot: Snapshot | None = None) -> None:
        self._snapshot = snapshot or Snapshot()
        self._plugins = PluginFinder()

    def audit(self, path: str, foreign: Collection[str] = ()) -> SkillAudit:
        """Of a skill's, a command's or an agent's file, or of a plugin's folder with a last slash.

        `foreign` are the real paths of other skills in its folder, which are left out.
        """
        stop_if_cancelled()
        folder, file_name = os.path.split(path)
        folder = os.path.realpath(folder)
        location = os.path.join(folder, file_name)
        reading = _Reading(folder, self._snapshot.plan.boundary)
        name = reading.read_skill_file(location) if file_name else None
        if is_skill_file(file_name):
            reading.read_bundle(file_name, foreign)
        elif file_name:
            name = name or os.path.splitext(file_name)[0]
        for plugin in self._plugins.around(folder):
            reading.read_plugin(plugin)
        skill = self._snapshot.at(os.path.realpath(location))
        return {
            "name": skill.name if skill else clean_name(name or os.path.basename(folder)),
            "location": well_formed(location),
            "powers": [_listed(power) for power in in_order(reading.powers)],
            "unread": sorted(map(well_formed, reading.unread)),
        }


class _Reading:
    def __init__(self, folder: str, boundary: Boundary) -> None:
        self._folder, self._boundary = folder, boundary
        self._text = ""
        self._is_command = self._has_bundle = False
        self.powers: list[Power] = []
        self.unread: set[str] = set()

    def read_skill_file(self, location: str) -> str | None:
        """Returns the name that it declares."""
        file_name = os.path.basename(location)
        self._is_command = not is_skill_file(file_name)
        if leaves(self._boundary, location):
            self.unread.add(file_name)
            return None
        document = read_document(location)
        self._text = document.text
        # An assistant with another parser may find more in a broken header than we do.
        if document.fault or (document.frontmatter and document.frontmatter.error):
            self.unread.add(file_name)
        self._add(file_name, powers_of_skill_file(document))
        self._read(file_name)
        return document.field("name")

    def read_bundle(self, file_name: str, foreign: Collection[str]) -> None:
        bundle = list_bundle(self._folder, file_name, foreign)
        self._has_bundle = True
        self.unread.update(f"{folder or '.'}/" for folder in bundle.unentered)
        if not bundle.complete:
            self.unread.add("./")
        for path in bundle.files:
            if path in bundle.leaving and not self._may_follow(path):
                self.unread.add(path)
                continue
            self._read(path)
            if path == SIDECAR:
                sidecar = read_document(os.path.join(self._folder, path))
                self._add(path, powers_of_sidecar(sidecar))

    def read_plugin(self, plugin: PluginPowers) -> None:
        """With the files of the plugin that its hooks and the skill name."""
        mentions = [self._text]
        if not self._is_command:  # its skills, or its own entry, have these
            self.powers += (p._replace(path=relative(p.path, self._folder)) for p in plugin.powers)
            self.unread.update(relative(path, self._folder) for path in plugin.unread)
            mentions += (power.detail for power in plugin.powers)
        mentioned = " ".join(mentions)
        resolver = Resolver(file=self._folder, exists=os.path.isfile, plugin=plugin.root)
        rooted = (found for found in find_rooted_paths(mentioned) if found.origin == "plugin")
        targets = (resolver.find("plugin", found.path) for found in rooted)
        paths = list(dict.fromkeys(target.path for target in targets if target))
        seen = set(paths)
        for path in paths:
            is_file = is_on_drive_of(path, plugin.root) and os.path.isfile(path)
            if (self._has_bundle and is_within(path, self._folder)) or not is_file:
                continue
            if is_within(os.path.realpath(path), plugin.root):
                self._read(relative(path, self._folder))
                named = sorted(_named_beside(os.path.realpath(path), mentioned) - seen)
                seen.update(named)
                paths += filter(_is_script, named)
            else:
                self.unread.add(relative(path, self._folder))

    def _may_follow(self, path: str) -> bool:
        """A link out of the skill is followed only within the paths of a command line."""
        is_bounded = self._boundary.given is not None
        return is_bounded and not leaves(self._boundary, os.path.join(self._folder, path))

    def _read(self, path: str) -> None:
        # No `..` leads out of a folder that is not there, as a new skill's in an older copy is not.
        file = os.path.normpath(os.path.join(self._folder, path))
        content = Content([], is_whole=False)
        with guarded(f"auditing {path}"):
            content = _content_of(file, path)
        self._add(path, content.powers)
        if not content.is_whole:
            self.unread.add(path)

    def _add(self, path: str, powers: Iterable[Power]) -> None:
        self.powers += (power._replace(path=path) for power in powers)


def _named_beside(script: str, command: str) -> set[str]:
    """The files in its folder that it or its command names, as `run.sh start` or `import lib`."""
    if not _is_script(script):
        return set()
    words = set(re.findall(r"[\w-]+", f"{command} {read_document(script).text}"))
    with suppress(OSError), os.scandir(os.path.dirname(script)) as entries:
        return {entry.path for entry in entries if entry.name.partition(".")[0] in words}
    return set()


def _is_script(path: str) -> bool:
    """A link or a file that cannot be read counts, so that it is read or listed as unread."""
    try:
        return os.path.islink(path) or is_script(path, read_bytes(path, FILE_BYTES))
    except OSError:
        return os.path.isfile(path)


def _content_of(file: str, path: str) -> Content:
    try:
        try:
            return powers_of_file(path, read_bytes(file, FILE_BYTES))
        except OSError as error:
            if error.errno != errno.EFBIG:
                raise
        with open(file, "rb") as large:  # its start still tells whether it is code
            return powers_of_file(path, large.read(_START_BYTES))._replace(is_whole=False)
    except OSError:
        return powers_of_file(path, b"")._replace(is_whole=False)


def _listed(power: Power) -> ListedPower:
    # A password is masked, but no code that stands in its place.
    detail = re.sub(r"(?<=://)[^\s/@$`;|&()<>]+@", "***@", power.detail)
    if secrets := find_secrets(detail):
        detail = redacted(detail, secrets)
    listed: ListedPower = {
        "kind": power.kind,
        "detail": well_formed(detail),
        "path": well_formed(power.path),
        "line": power.line,
    }
    if power.kind == "tools":
        listed["unrestricted"] = power.is_unrestricted
    if power.is_comment:
        listed["comment"] = True
    return listed
