"""Skills' files as resources. A read counts as the model's, since hosts let models make them."""

from collections.abc import Mapping
from typing import Any

from mcp import MCPError, types
from mcp.server import ServerRequestContext

from skills_ls.index.snapshot import Skill, Snapshot
from skills_ls.mcp.consent import NotApproved, refusal, with_consent
from skills_ls.mcp.cursors import require_no_cursor
from skills_ls.mcp.session import Session
from skills_ls.mcp.uris import parse_uri, uri_of
from skills_ls.runtime.catalog import offered
from skills_ls.spec.limits import SKILL_FILE
from skills_ls.text.escape import printable
from skills_ls.text.words import collapse


def with_files(snapshot: Snapshot) -> list[Skill]:
    """The skills that the model may invoke, by name. A command has no folder of its own."""
    skills = (skill for skill in offered(snapshot) if skill.placement.root.kind == "skill")
    return sorted(skills, key=lambda skill: skill.name)


def resources_of(snapshot: Snapshot) -> list[types.Resource]:
    return [
        types.Resource(
            uri=uri_of(skill.name, SKILL_FILE),
            name=skill.name.rpartition(":")[2],  # the Skills extension wants the frontmatter's
            title=skill.name,
            description=printable(collapse(skill.summary.description or "")),
            mime_type="text/markdown",
        )
        for skill in with_files(snapshot)
    ]


async def list_resources(
    session: Session, _: object, params: types.PaginatedRequestParams | None
) -> types.ListResourcesResult:
    require_no_cursor(params)
    listed = await session.run(lambda workspace: resources_of(workspace.snapshot))
    return types.ListResourcesResult(resources=listed)


async def list_templates(
    _: object, params: types.PaginatedRequestParams | None
) -> types.ListResourceTemplatesResult:
    require_no_cursor(params)
    template = types.ResourceTemplate(
        uri_template="skill://{name}/{+path}",
        name="skill-file",
        description="A file in a skill's directory.",
    )
    return types.ListResourceTemplatesResult(resource_templates=[template])


async def read_resource(
    session: Session, context: ServerRequestContext, params: types.ReadResourceRequestParams
) -> types.ReadResourceResult | types.InputRequiredResult:
    name, path = parse_uri(params.uri)
    given = {"name": name, "path": path}
    try:
        answer = await with_consent(session, context, params, "read_skill_resource", given)
    except NotApproved as error:
        raise MCPError(types.INVALID_PARAMS, str(error)) from error
    if isinstance(answer, types.InputRequiredResult):
        return answer
    if answer["isError"]:
        raise refusal(answer["result"]["error"])
    return types.ReadResourceResult(contents=[contents_of(answer["result"], params.uri)])


def contents_of(
    answer: Mapping[str, Any], uri: str
) -> types.TextResourceContents | types.BlobResourceContents:
    kind = answer["mimeType"]
    if "text" in answer:
        return types.TextResourceContents(uri=uri, mime_type=kind, text=answer["text"])
    return types.BlobResourceContents(uri=uri, mime_type=kind, blob=answer["base64"])
