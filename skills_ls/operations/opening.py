"""From a name to the skill that a caller may have, as it is on the disk now."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from skills_ls.config.settings import Permission
from skills_ls.disk.bundles import hash_scripts, list_bundle, read_resource
from skills_ls.disk.files import explain, read_saved
from skills_ls.index.bundle import Bundle
from skills_ls.index.snapshot import Skill
from skills_ls.index.summary import clean_name, fingerprint
from skills_ls.operations.hosting import Reach
from skills_ls.runtime.access import Code, Invoker, Refusal, foreign_paths, resolve
from skills_ls.runtime.approval import approval_prompt, needs_approval
from skills_ls.runtime.payload import Payload, render
from skills_ls.syntax.document import Document
from skills_ls.text.escape import printable, well_formed
from skills_ls.text.words import shorten
from skills_ls.workspace.state import Workspace

_ATTEMPTS = 3


@dataclass(frozen=True)
class Opened:
    """A skill that the caller may have, and the very text that this was judged by."""

    skill: Skill
    document: Document
    permission: Permission
    project: str | None
    foreign: frozenset[str]
    """The paths in its folder that belong to other skills, which have their own permissions."""

    @property
    def needs_approval(self) -> bool:
        """For the model to load it."""
        return needs_approval(self.permission, self.skill)

    @property
    def has_bundle(self) -> bool:
        return self.skill.placement.root.kind == "skill"

    @property
    def working_folder(self) -> str:
        return well_formed(self.project or self.skill.placement.directory)

    @cached_property
    def bundle(self) -> Bundle:
        directory = self.skill.placement.directory
        return (
            list_bundle(directory, foreign=self.foreign) if self.has_bundle else Bundle(directory)
        )

    @cached_property
    def version(self) -> str:
        """Changes with all that an approval covers, whatever the arguments."""
        covered = (self.skill.identity, self.skill.summary.source, self._scripts)
        return fingerprint(os.fsencode(" ".join(covered)))[:24]

    @cached_property
    def _scripts(self) -> str:
        """An approval must end when a script changes."""
        return hash_scripts(self.bundle) if self.needs_approval else ""

    def payload(
        self, arguments: str | None = "", outputs: Mapping[str, str] | None = None
    ) -> Payload:
        """With None for `arguments`, their placeholders stay."""
        return render(
            self.skill,
            self.document,
            self.bundle,
            arguments=arguments,
            project=self.project,
            scripts=self._scripts,
            outputs=outputs,
        )

    def question(self) -> str:
        """What to ask the user: the payload's grants, then all else that the skill can do."""
        # Slow to import, and most activations ask nothing.
        from skills_ls.audit.auditor import Auditor
        from skills_ls.audit.results import in_brief

        audited = Auditor().audit(self.skill.placement.location, self.foreign)
        powers = in_brief(audited, without=("tools", "shell-on-load"))
        caveat = ["Its instructions may ask for more."] if powers else []
        return " ".join([approval_prompt(self.skill, self.payload()), *powers, *caveat])

    def resource(self, path: str) -> bytes:
        """Raises Refusal."""
        try:
            if not self.has_bundle:
                raise OSError(0, "A command has no bundled files")
            return read_resource(self.skill.placement.directory, path, self.foreign)
        except OSError as error:
            message = f'"{shorten(printable(path), 200)}" cannot be read: {explain(error)}.'
            raise Refusal(Code.BAD_PATH, message) from error


def open_served(workspace: Workspace, reach: Reach, name: str, invoker: Invoker) -> Opened:
    """Resolve the name against what is on disk now. Raises Refusal."""
    cause = "keeps changing on disk"
    for attempt in range(_ATTEMPTS):
        view = reach.served(workspace)
        try:
            skill = resolve(view, name, invoker)
        except Refusal:
            if attempt:
                raise
            workspace.refresh()  # the index may lag the disk by a moment
            continue
        document, source = read_saved(skill.placement.location)
        if source == skill.summary.source:
            project = skill.placement.root.folder or next(iter(view.plan.folders), None)
            permission = view.plan.settings.permissions.of(name)
            return Opened(skill, document, permission, project, foreign_paths(view, skill))
        workspace.refresh()
        if document.fault:  # as when another program holds the file, which no refresh sees
            cause = f"cannot be loaded: {document.fault.message}"
    raise Refusal(Code.CANNOT_LOAD, f'The skill "{name}" {cause}.')


def bare_name(name: str) -> str:
    return clean_name(name.strip().removeprefix("/"))


def split_invocation(line: str) -> tuple[str, str]:
    """The name and the arguments in `/name args` or `$name args`."""
    name, arguments = [*line.strip().split(maxsplit=1), "", ""][:2]
    return bare_name(name.removeprefix("$")), arguments
