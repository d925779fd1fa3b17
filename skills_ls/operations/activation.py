"""The operations on one skill's content: `activate` and `readResource`."""

import base64
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass
from typing import Annotated

from skills_ls.index.snapshot import Skill
from skills_ls.operations.hosting import HostRequest
from skills_ls.operations.opening import bare_name, open_served, split_invocation
from skills_ls.operations.request import About, InvalidParams
from skills_ls.operations.results import (
    ActivateResult,
    Context,
    Error,
    PermissionMessage,
    ResourceResult,
)
from skills_ls.runtime.access import Invoker, Refusal
from skills_ls.runtime.payload import Payload
from skills_ls.runtime.wrapper import pointer
from skills_ls.text.escape import well_formed, xml_text
from skills_ls.text.media import media_type
from skills_ls.workspace.state import Workspace

_NAME = About("the skill's name", for_model=True)
_APPROVED = About("the digest that the user approved", "DIGEST")

ShellOutputs = Annotated[Mapping[str, str] | None, About("the output of each of `shellCommands`")]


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
        name, arguments, invoker = self.invocation()
        try:
            opened = open_served(workspace, self.reach, name, invoker)
        except Refusal as refusal:
            return {
                "status": "error",
                "success": False,
                "commandName": name,
                "error": error_of(refusal),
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
        # Any message can hold a digest, so being in `loaded` approves nothing.
        if invoker == "model" and opened.needs_approval and self.approved not in digests:
            return {**result, "prompt": opened.question()}

        is_loaded = payload.digest in self.loaded
        whole = payload.wrapper + payload.trailer
        content = pointer(name, payload.digest) + payload.trailer if is_loaded else whole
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

    def invocation(self) -> tuple[str, str, Invoker]:
        if self.input is None:
            if self.name is None:
                raise InvalidParams("`name` is required")
            return bare_name(self.name), (self.arguments or "").strip(), self.invoked_by or "model"
        for key, value in (("name", self.name), ("arguments", self.arguments)):
            if value is not None:
                raise InvalidParams(f"`{key}` cannot be given with `input`")
        if self.invoked_by == "model":
            raise InvalidParams("`invokedBy` must be `user` with `input`")
        return *split_invocation(self.input), "user"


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
            opened = open_served(workspace, self.reach, name, self.invoked_by)
            if opened.permission == "ask" and self.invoked_by == "model":
                payload = opened.payload()
                if self.approved != payload.digest:
                    return {
                        **result,
                        "status": "needs-approval",
                        "prompt": opened.question(),
                        "digest": payload.digest,
                        "context": _context(opened.skill, payload),
                    }
            return resource_result(name, self.path, opened.resource(self.path))
        except Refusal as refusal:
            return {**result, "error": error_of(refusal)}


def resource_result(name: str, path: str, data: bytes) -> ResourceResult:
    result: ResourceResult = {"status": "ok", "success": True, "commandName": name}
    with suppress(UnicodeDecodeError):
        if b"\0" not in data:
            return {**result, "mimeType": media_type(path, is_text=True), "text": data.decode()}
    encoded = base64.b64encode(data).decode()
    return {**result, "mimeType": media_type(path, is_text=False), "base64": encoded}


def error_of(refusal: Refusal) -> Error:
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


def _shown_message(name: str, arguments: str) -> str:
    lines = [
        f'<command-message>The "{xml_text(name)}" skill is loading</command-message>',
        f"<command-name>{xml_text(name)}</command-name>",
    ]
    if arguments:
        shown = "\n".join(map(xml_text, arguments.splitlines()))
        lines.append(f"<command-args>{shown}</command-args>")
    return "\n".join(lines)
