"""The operations on one skill's content: `activate` and `readResource`."""

import base64
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import partial
from typing import Annotated, Any, NamedTuple

from skills_ls.config.settings import Permission
from skills_ls.disk.bundles import hash_scripts, list_bundle, read_resource
from skills_ls.disk.files import explain, read_saved
from skills_ls.index.bundle import Bundle
from skills_ls.index.snapshot import Skill
from skills_ls.index.summary import clean_name
from skills_ls.operations.hosting import HostRequest
from skills_ls.operations.request import About, InvalidParams
from skills_ls.operations.results import (
    ActivateResult,
    Context,
    Error,
    PermissionMessage,
    ResourceResult,
)
from skills_ls.runtime.access import Code, Invoker, Refusal, foreign_paths, resolve
from skills_ls.runtime.approval import approval_prompt, needs_approval
from skills_ls.runtime.payload import Payload, render
from skills_ls.syntax.document import Document
from skills_ls.text.escape import printable, well_formed, xml_attribute, xml_text
from skills_ls.text.media import media_type
from skills_ls.text.words import shorten
from skills_ls.workspace.state import Workspace

_ATTEMPTS = 3
_NAME = About("the skill's name", for_model=True)
_APPROVED = About("the digest that the user approved", "DIGEST")

ShellOutputs = Annotated[Mapping[str, str] | None, About("the output of each of `shellCommands`")]


class Opened(NamedTuple):
    """A skill that the caller may have, and the very text that this was judged by."""

    skill: Skill
    document: Document
    permission: Permission
    project: str | None
    foreign: frozenset[str]
    """The paths in its folder that belong to other skills, which have their own permissions."""

    def bundle(self) -> Bundle:
        placement = self.skill.placement
        if placement.root.kind == "command":
            return Bundle(placement.directory)
        return list_bundle(placement.directory, foreign=self.foreign)

    def question(self, payload: Payload) -> str:
        """What to ask the user: the payload's grants, then all else that the skill can do."""
        from skills_ls.audit.auditor import Auditor  # slow to import
        from skills_ls.audit.results import in_brief  # slow to import

        audited = Auditor().audit(self.skill.placement.location, self.foreign)
        powers = in_brief(audited, without=("tools", "shell-on-load"))
        caveat = ["Its instructions may ask for more."] if powers else []
        return " ".join([approval_prompt(self.skill, payload), *powers, *caveat])

    def payload(self, arguments: str = "", outputs: Mapping[str, str] | None = None) -> Payload:
        bundle = self.bundle()
        rendered = partial(
            render, self.skill, self.document, bundle, arguments=arguments, project=self.project
        )
        payload = rendered(outputs=outputs)
        # An approval is given to a digest, so that must change when a script does.
        if needs_approval(self.permission, "model", payload) and (scripts := hash_scripts(bundle)):
            return rendered(outputs=outputs, scripts=scripts)
        return payload


@dataclass(frozen=True)
class Activate(HostRequest[ActivateResult]):
    """A skill's payload. Take only `name` and `arguments` from a model."""

    name: Annotated[str | None, _NAME] = None
    arguments: Annotated[
        str | None, About("its arguments, if any", "TEXT", flag="--arguments", for_model=True)
    ] = None
    _: KW_ONLY
    input: Annotated[str | None, About("a typed `/name args`, in place of NAME", "LINE")] = None
    invoked_by: Annotated[Invoker | None, About("who asks (default: model)")] = None
    loaded: Annotated[Sequence[str], About("a copy in the conversation", "DIGEST")] = ()
    approved: Annotated[str | None, _APPROVED] = None
    shell_outputs: ShellOutputs = None

    def run(self, workspace: Workspace) -> ActivateResult:
        name, arguments, invoker = self._invocation()
        try:
            opened = open_served(workspace, self, name, invoker)
        except Refusal as refusal:
            return {
                "status": "error",
                "success": False,
                "commandName": name,
                "error": _error(refusal),
            }

        skill, payload = opened.skill, opened.payload(arguments)
        result: ActivateResult = {
            "status": "needs-approval",
            "success": False,
            "commandName": name,
            "digest": payload.digest,
            "context": _context(skill, payload),
        }
        # The user approves before the commands are run, and so a digest without their outputs.
        digests = {payload.digest}
        if self.shell_outputs:
            payload = opened.payload(arguments, self.shell_outputs)
            digests.add(payload.digest)
        # A loaded copy was approved when it was loaded.
        is_approved = not digests.isdisjoint([self.approved, *self.loaded])
        if needs_approval(opened.permission, invoker, payload) and not is_approved:
            return {**result, "prompt": opened.question(payload)}

        is_loaded = payload.digest in self.loaded
        whole = payload.wrapper + payload.trailer
        content = _pointer(name, payload) if is_loaded else whole
        return {
            **result,
            "status": "already-loaded" if is_loaded else "activated",
            "success": True,
            "digest": payload.digest,
            "content": content,
            "size": len(content),
            "source": skill.summary.source,
            "messages": [
                {"role": "user", "content": _shown_message(name, arguments), "isMeta": False},
                {"role": "user", "content": content, "isMeta": True},
            ],
            "permissionMessage": _permission_message(payload),
            "resources": payload.resources,
            "shellCommands": payload.shell_commands,
            # A subagent has not seen the conversation, so a pointer would be of no use to it.
            "delegation": {"agent": payload.agent, "prompt": whole} if payload.agent else None,
        }

    def _invocation(self) -> tuple[str, str, Invoker]:
        if self.input is None:
            if self.name is None:
                raise InvalidParams("`name` is required")
            return bare_name(self.name), (self.arguments or "").strip(), self.invoked_by or "model"
        for key, value in (("name", self.name), ("arguments", self.arguments)):
            if value is not None:
                raise InvalidParams(f"`{key}` cannot be given with `input`")
        if self.invoked_by == "model":
            raise InvalidParams("`invokedBy` must be `user` with `input`")
        name, arguments = [*self.input.strip().split(maxsplit=1), "", ""][:2]
        return bare_name(name.removeprefix("$")), arguments, "user"


@dataclass(frozen=True)
class ReadResource(HostRequest[ResourceResult]):
    """One of a skill's bundled files."""

    name: Annotated[str, _NAME]
    path: Annotated[str, About("relative to the skill's directory", for_model=True)]
    _: KW_ONLY
    invoked_by: Annotated[Invoker, About("who asks")] = "model"
    approved: Annotated[str | None, _APPROVED] = None

    def run(self, workspace: Workspace) -> ResourceResult:
        name = bare_name(self.name)
        result: ResourceResult = {"status": "error", "success": False, "commandName": name}
        try:
            opened = open_served(workspace, self, name, self.invoked_by)
            if opened.permission == "ask" and self.invoked_by == "model":
                payload = opened.payload()
                if self.approved != payload.digest:
                    return {
                        **result,
                        "status": "needs-approval",
                        "prompt": opened.question(payload),
                        "digest": payload.digest,
                        "context": _context(opened.skill, payload),
                    }
            data = _resource(opened, self.path)
        except Refusal as refusal:
            return {**result, "error": _error(refusal)}
        result = {**result, "status": "ok", "success": True}
        try:
            if b"\0" not in data:
                return {
                    **result,
                    "mimeType": media_type(self.path, is_text=True),
                    "text": data.decode(),
                }
        except UnicodeDecodeError:
            pass
        encoded = base64.b64encode(data).decode()
        return {**result, "mimeType": media_type(self.path, is_text=False), "base64": encoded}


def open_served(
    workspace: Workspace, request: HostRequest[Any], name: str, invoker: Invoker
) -> Opened:
    """Resolve the name against what is on disk now. Raises Refusal."""
    cause = "keeps changing on disk"
    for attempt in range(_ATTEMPTS):
        view = request.served(workspace)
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


def _resource(opened: Opened, path: str) -> bytes:
    placement = opened.skill.placement
    try:
        if placement.root.kind == "command":
            raise OSError(0, "A command has no bundled files")
        return read_resource(placement.directory, path, opened.foreign)
    except OSError as error:
        message = f'"{shorten(printable(path), 200)}" cannot be read: {explain(error)}.'
        raise Refusal(Code.BAD_PATH, message) from error


def _error(refusal: Refusal) -> Error:
    message, suggestions = well_formed(refusal.message), list(refusal.suggestions)
    return {"code": int(refusal.code), "message": message, "suggestions": suggestions}


def _context(skill: Skill, payload: Payload) -> Context:
    return {
        "allowedTools": payload.allowed_tools,
        "disallowedTools": payload.disallowed_tools,
        "model": payload.model,
        "effort": payload.effort,
        "hooks": payload.hooks,
        "readPaths": [well_formed(skill.placement.directory)],
    }


def _permission_message(payload: Payload) -> PermissionMessage | None:
    if not (payload.allowed_tools or payload.model):
        return None
    return {
        "type": "command_permissions",
        "allowedTools": payload.allowed_tools,
        "model": payload.model,
    }


def _pointer(name: str, payload: Payload) -> str:
    return (
        f'The skill "{xml_attribute(name)}" is already in this conversation, with the digest '
        f"{payload.digest}. Follow that copy.{payload.trailer}"
    )


def _shown_message(name: str, arguments: str) -> str:
    lines = [
        f'<command-message>The "{xml_text(name)}" skill is loading</command-message>',
        f"<command-name>{xml_text(name)}</command-name>",
    ]
    if arguments:
        shown = "\n".join(map(xml_text, arguments.splitlines()))
        lines.append(f"<command-args>{shown}</command-args>")
    return "\n".join(lines)
