"""The Skills extension: manifests from which a host loads skills by itself.

Its methods cannot ask the user anything, so a skill under an explicit `ask` is not served here.
"""

import hashlib
import posixpath
from contextlib import suppress

from mcp import MCPError, types
from mcp.extensions.skills import types as wire
from mcp.extensions.skills.client import SkillVerificationError, verify_file
from mcp.extensions.skills.server import Skills
from pydantic import ValidationError

from skills_ls.disk.bundles import read_resource
from skills_ls.disk.files import explain
from skills_ls.index.bundle import Bundle
from skills_ls.mcp.cursors import cursor_after, name_before, require_no_cursor
from skills_ls.mcp.resources import with_files
from skills_ls.mcp.session import Session
from skills_ls.mcp.uris import parse_uri, uri_of
from skills_ls.operations.hosting import Reach
from skills_ls.operations.opening import Opened, open_served
from skills_ls.runtime.access import Refusal
from skills_ls.spec.limits import SKILL_FILE
from skills_ls.syntax.values import to_json
from skills_ls.text.escape import printable
from skills_ls.text.media import media_type
from skills_ls.text.words import collapse, composed
from skills_ls.workspace.state import Workspace

_PAGE = 200


def skills_extension(session: Session) -> Skills:
    return Skills(
        list_skills=lambda _, params: session.run(_list_skills, name_before(params.cursor)),
        get_skill=lambda _, params: session.run(_get_skill, params.uri),
        read_directory=lambda _, params: session.run(_read_directory, params),
    )


def _list_skills(workspace: Workspace, after: str) -> wire.ListSkillsResult:
    """The cursor is the last name given, so a change between pages skips and repeats nothing."""
    entries: list[wire.Skill] = []
    for name in [skill.name for skill in with_files(workspace.snapshot) if skill.name > after]:
        if len(entries) == _PAGE:
            return wire.ListSkillsResult(skills=entries, next_cursor=cursor_after(after))
        with suppress(MCPError):  # `skills/get` gives the reason
            entries.append(_entry(_open(workspace, name)))
        after = name
    return wire.ListSkillsResult(skills=entries)


def _get_skill(workspace: Workspace, uri: str) -> wire.GetSkillResult:
    entry = _entry(_open(workspace, parse_uri(uri)[0]))
    if entry.uri != uri:
        raise MCPError(types.INVALID_PARAMS, f"That skill's URI is {entry.uri}.")
    return wire.GetSkillResult(skill=entry)


def _read_directory(
    workspace: Workspace, params: wire.ReadResourceDirectoryRequestParams
) -> wire.ReadResourceDirectoryResult:
    require_no_cursor(params)
    name, written = parse_uri(uri := params.uri)
    bundle = _open(workspace, name).bundle
    folder = bundle.find(composed(written)) if written else ""
    kinds: dict[str, str | None] = {
        path: "inode/directory" for path in bundle.folders if path not in bundle.unentered
    }
    if folder != "" and folder not in kinds:
        raise MCPError(types.INVALID_PARAMS, "The URI is not that of a directory in the skill.")
    kinds |= {path: _type_by_name(path) for path in _files(bundle)}
    children = [
        types.Resource(
            uri=f"{uri}/{uri_of(name, path).rpartition('/')[2]}",
            name=printable(posixpath.basename(path)),
            mime_type=kind,
        )
        for path, kind in sorted(kinds.items())
        if posixpath.dirname(path) == folder
    ]
    return wire.ReadResourceDirectoryResult(resources=children)


def _type_by_name(path: str) -> str | None:
    """None where only the content can tell, so that a listing never contradicts a read."""
    kind = media_type(path, is_text=True)
    return kind if kind == media_type(path, is_text=False) else None


def _open(workspace: Workspace, name: str) -> Opened:
    try:
        opened = open_served(workspace, Reach(), composed(name), "model")
    except Refusal as refusal:
        raise MCPError(types.INVALID_PARAMS, printable(refusal.message)) from refusal
    if opened.skill.placement.root.kind == "command":
        raise _not_served(name, "it is a command, which has no folder")
    if opened.permission == "ask":
        raise _not_served(name, "it needs the user's approval, which activate_skill asks for")
    return opened


def _entry(opened: Opened) -> wire.Skill:
    """Put through a host's own checks, which allow none of the leniency of our loading."""
    name, document = opened.skill.name, opened.document
    written = document.frontmatter.entries if document.frontmatter else ()
    try:
        entry = wire.Skill(
            uri=uri_of(name, SKILL_FILE),
            frontmatter={field.name: to_json(field.value) for field in written},
            resources=_manifest(name, opened.bundle),
        )
        verify_file(entry, SKILL_FILE, document.text.encode())
    except ValidationError as error:
        raise _not_served(name, error.errors()[0]["msg"].removeprefix("Value error, ")) from error
    except SkillVerificationError as error:
        raise _not_served(name, collapse(str(error))) from error
    return entry


def _manifest(name: str, bundle: Bundle) -> list[wire.SkillResource]:
    paths = _files(bundle)
    if len(paths) > wire.MAX_RESOURCES_PER_SKILL or not bundle.complete:
        raise _not_served(name, f"it has more than {wire.MAX_RESOURCES_PER_SKILL} files")
    manifest, total = [], 0
    for path in paths:
        try:
            data = read_resource(bundle.directory, path)
        except OSError as error:
            raise _not_served(name, f"{path} cannot be read ({explain(error)})") from error
        if (total := total + len(data)) > wire.MAX_TOTAL_SIZE:
            raise _not_served(name, f"its files come to more than {wire.MAX_TOTAL_SIZE >> 20} MiB")
        digest = f"sha256:{hashlib.sha256(data).hexdigest()}"
        manifest.append(wire.SkillResource(uri=uri_of(name, path), digest=digest, size=len(data)))
    return manifest


def _files(bundle: Bundle) -> list[str]:
    return [SKILL_FILE, *(path for path in bundle.files if path not in bundle.leaving)]


def _not_served(name: str, why: str) -> MCPError:
    message = f'The Skills extension does not serve "{name}": {why}.'
    return MCPError(types.INVALID_PARAMS, printable(message))
