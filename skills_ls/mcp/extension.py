"""The Skills extension: manifests from which a host loads skills by itself.

Its methods cannot ask the user anything, so a skill under an explicit `ask` is not served here.
"""

import hashlib
import posixpath
from contextlib import suppress
from typing import Any

from mcp import MCPError, types

from skills_ls.disk.bundles import list_bundle, read_resource
from skills_ls.disk.files import explain
from skills_ls.index.bundle import Bundle
from skills_ls.mcp.resources import with_files
from skills_ls.mcp.session import Session
from skills_ls.mcp.uris import parse_uri, uri_of
from skills_ls.runtime.access import Refusal
from skills_ls.service.activation import Opened, open_skill
from skills_ls.service.params import Params
from skills_ls.service.workspace import Workspace
from skills_ls.spec.limits import DESCRIPTION_LENGTH, SKILL_FILE
from skills_ls.spec.names import is_valid_name
from skills_ls.syntax.nodes import Mapping
from skills_ls.syntax.values import to_json
from skills_ls.text.escape import printable
from skills_ls.text.media import media_type
from skills_ls.text.words import composed

IDENTIFIER = "io.modelcontextprotocol/skills"

# The extension's own limits for one skill.
_MOST_FILES = 512
_MOST_BYTES = 16 << 20

_PAGE = 100
_NEVER_CACHED = {"resultType": "complete", "ttlMs": 0, "cacheScope": "private"}

Json = dict[str, Any]


class UriParams(types.RequestParams):
    uri: str


async def list_skills(session: Session, _: object, params: types.PaginatedRequestParams) -> Json:
    return await session.run(_page, params.cursor or "") | _NEVER_CACHED


async def get_skill(session: Session, _: object, params: UriParams) -> Json:
    name, path = parse_uri(params.uri)
    if path != SKILL_FILE:
        raise MCPError(types.INVALID_PARAMS, f"The URI must be that of a skill's {SKILL_FILE}.")
    return {"skill": await session.run(_entry, name), **_NEVER_CACHED}


async def read_directory(session: Session, _: object, params: UriParams) -> Json:
    children = await session.run(_children, *parse_uri(params.uri))
    return {"resultType": "complete", "resources": children}


def _page(workspace: Workspace, after: str) -> Json:
    """The cursor is the last name given, so a change between pages skips and repeats nothing."""
    entries: list[Json] = []
    for name in (skill.name for skill in with_files(workspace.snapshot) if skill.name > after):
        if len(entries) == _PAGE:
            return {"skills": entries, "nextCursor": after}
        with suppress(MCPError):  # `skills/get` gives the reason
            entries.append(_entry(workspace, name))
        after = name
    return {"skills": entries}


def _entry(workspace: Workspace, name: str) -> Json:
    opened = _open(workspace, name)
    name, frontmatter = opened.skill.name, _frontmatter(opened)
    bundle = list_bundle(opened.skill.placement.directory)
    paths = _files(bundle)
    if len(paths) > _MOST_FILES or not bundle.complete:
        raise _not_served(name, f"it has more than {_MOST_FILES} files")
    manifest, total = [], 0
    for path in paths:
        try:
            data = read_resource(bundle.directory, path)
        except OSError as error:
            raise _not_served(name, f"{path} cannot be read ({explain(error)})") from error
        if (total := total + len(data)) > _MOST_BYTES:
            raise _not_served(name, f"its files are larger than {_MOST_BYTES >> 20} MiB together")
        digest = f"sha256:{hashlib.sha256(data).hexdigest()}"
        manifest.append({"uri": uri_of(name, path), "digest": digest, "size": len(data)})
    return {"uri": uri_of(name, SKILL_FILE), "frontmatter": frontmatter, "resources": manifest}


def _children(workspace: Workspace, name: str, folder: str) -> list[Json]:
    skill = _open(workspace, name).skill
    bundle = list_bundle(skill.placement.directory)
    folders = [path for path in bundle.folders if path not in bundle.unentered]
    if folder and (folder := bundle.find(composed(folder)) or "/") not in folders:
        raise MCPError(types.INVALID_PARAMS, "The URI is not that of a directory in the skill.")
    kinds = dict.fromkeys(folders, "inode/directory")
    kinds |= {path: media_type(path, is_text=False) for path in _files(bundle)}
    return [
        {
            "uri": uri_of(skill.name, path),
            "name": printable(posixpath.basename(path)),
            "mimeType": kind,
        }
        for path, kind in sorted(kinds.items())
        if posixpath.dirname(path) == folder
    ]


def _open(workspace: Workspace, name: str) -> Opened:
    try:
        opened = open_skill(workspace, Params(None, ()), composed(name), "model")
    except Refusal as refusal:
        raise MCPError(types.INVALID_PARAMS, printable(refusal.message)) from refusal
    if opened.skill.placement.root.kind == "command":
        raise _not_served(name, "it is a command, which has no folder")
    if opened.permission == "ask":
        raise _not_served(name, "it needs the user's approval, which activate_skill asks for")
    return opened


def _frontmatter(opened: Opened) -> Json:
    """As written, since a host parses the file itself and refuses any difference."""
    name, parsed = opened.skill.name, opened.document.frontmatter
    is_first = parsed and parsed.fences.opening.start <= opened.document.has_bom
    fields = to_json(parsed.strict) if parsed and isinstance(parsed.strict, Mapping) else None
    if not is_first or not isinstance(fields, dict):
        raise _not_served(name, "it does not begin with valid YAML frontmatter")
    if fields.get("name") != (own := name.rpartition(":")[2]) or not is_valid_name(own):
        raise _not_served(name, "its `name` does not meet the Agent Skills specification")
    description = fields.get("description")
    if not isinstance(description, str) or len(description) > DESCRIPTION_LENGTH:
        raise _not_served(name, "its `description` does not meet the Agent Skills specification")
    return fields


def _files(bundle: Bundle) -> list[str]:
    return [SKILL_FILE, *(path for path in bundle.files if path not in bundle.leaving)]


def _not_served(name: str, why: str) -> MCPError:
    message = f'The Skills extension does not serve "{name}": {why}.'
    return MCPError(types.INVALID_PARAMS, printable(message))
